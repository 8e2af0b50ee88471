"""How much one draft, and one person, can hold."""

from django.db.models import Sum

from accounts.models import User
from reader.drafts.models import Draft, DraftFile, DraftSource, DraftVersion
from wherefrom.errors import Refusal

MB = 1_000_000
MAX_SENTENCES = 5000
MAX_FILE_BYTES = 50 * MB
MAX_PASTED_CHARACTERS = 1_000_000
MAX_SOURCE_FILES = 1000
MAX_UPLOAD_BYTES = 500 * MB
MAX_SOURCES = 20_000
MAX_SOURCE_BYTES = 50 * MB
MAX_DATASET_SENTENCES = 500_000
MAX_CITATIONS = 20
MAX_REASON = 2000
MAX_DRAFTS = 500
MAX_WAITING = 5
QUOTA_BYTES = 1000 * MB


def used_bytes(owner: User) -> int:
    """The person's draft files, the text of their sources, and their versions."""
    drafts = owner.drafts.all()
    return sum(
        model.objects.filter(draft__in=drafts).aggregate(size=Sum("size", default=0))["size"]
        for model in (DraftFile, DraftSource, DraftVersion)
    )


def check_quota(owner: User | None, more: int) -> None:
    if owner and (used := used_bytes(owner)) + more > QUOTA_BYTES:
        raise Refusal(
            f"The drafts of {owner} hold {used / MB:,.0f} MB, and this would pass the "
            f"{QUOTA_BYTES / MB:,.0f} MB that one person can keep. Delete a draft first."
        )


def check_sentences(count: int) -> None:
    if count > MAX_SENTENCES:
        raise Refusal(f"A draft holds up to {MAX_SENTENCES:,} sentences, not {count:,}. Split it in parts.")


def check_sources(draft: Draft, count: int, size: int) -> None:
    """`count` more documents of `size` bytes must fit."""
    if draft.sources.count() + count > MAX_SOURCES:
        raise Refusal(f"A draft holds up to {MAX_SOURCES:,} documents. Add fewer, or remove some.")
    if draft.sources.aggregate(size=Sum("size", default=0))["size"] + size > MAX_SOURCE_BYTES:
        raise Refusal(f"A draft's sources hold up to {MAX_SOURCE_BYTES / MB:,.0f} MB of text. Add fewer.")
    check_quota(draft.owner, size)

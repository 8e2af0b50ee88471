"""Renaming and deleting a draft, and changing its checker or its sources."""

from accounts.models import User
from corpus.actions import typed_date
from corpus.importing.uploads import Upload, remove_upload, save_upload
from jobs.actions import cancel_job
from jobs.models import ACTIVE
from jobs.tasks import delete_in_background
from reader.drafts import checking, limits
from reader.drafts.changes import locked
from reader.drafts.limits import MB
from reader.drafts.models import TITLE_LENGTH, Draft
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts import choices
from wherefrom.text.characters import check_text

CHECKERS = {
    "careful": "Careful",
    "quick": "Quick: three times as fast, and less accurate",
    "multilingual": "For a draft or sources in other languages than English",
}


def rename_draft(draft: Draft, title: str) -> None:
    with locked(draft):
        draft.title = tidy_title(title) or draft.title


def change_checker(draft: Draft, name: str) -> None:
    wanted = checker_settings(name)
    with locked(draft):
        if wanted["model"] != draft.checker.get("model"):
            draft.checker = wanted
            checking.check_again(draft)
            # These would read as the sources' doing.
            draft.sentences.update(earlier="")


def delete_draft(draft: Draft) -> None:
    """It vanishes at once. A job purges it with its sources, versions and vectors."""
    delete_in_background([draft])
    for job in checking.draft_jobs(draft).filter(state__in=ACTIVE):
        cancel_job(job)
    checking.draft_jobs(draft).exclude(ended_at=None).delete()


def add_sources(draft: Draft, by: User, sources: Upload) -> None:
    if not sources.files:
        raise Refusal("Choose the files to add.")
    if (
        checking.draft_jobs(draft).filter(task=checking.INTAKE, state__in=ACTIVE).count()
        >= limits.MAX_WAITING
    ):
        raise Refusal("Earlier files are still being read. Add these when that is done.")
    upload = save_sources(by, sources)
    try:
        with locked(draft):
            draft.notice = ""
            checking.start_intake(draft, upload)
    except BaseException:
        remove_upload(upload)
        raise


def remove_source(draft: Draft, source: int) -> None:
    with locked(draft):
        if draft.sources.filter(pk=source).only("pk").delete()[0]:
            draft.notice = ""
            checking.check_again(draft)


def date_source(draft: Draft, source: int, typed: str) -> None:
    date = typed_date(typed)
    with locked(draft):
        if draft.sources.filter(pk=source).exclude(date=date).update(date=date):
            draft.notice = ""
            checking.check_again(draft)


def save_sources(owner: User, sources: Upload) -> str:
    if len(sources.files) > limits.MAX_SOURCE_FILES:
        raise Refusal(f"One upload takes {limits.MAX_SOURCE_FILES:,} files. Zip them, or add them in parts.")
    if sum(file.size or 0 for file in sources.files) > limits.MAX_UPLOAD_BYTES:
        raise Refusal(f"One upload takes {limits.MAX_UPLOAD_BYTES // MB} MB of sources. Add them in parts.")
    limits.check_quota(owner, 0)
    return save_upload(sources)


def checker_settings(name: str) -> dict[str, str]:
    model = choices.MULTILINGUAL_MODEL if name == "multilingual" else ""
    return choices.verdict_settings(model=model, fast=name == "quick")


def tidy_title(title: str) -> str:
    return " ".join(check_text(title, "The title").split())[:TITLE_LENGTH]

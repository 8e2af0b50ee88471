"""Starting the automatic verdicts of a study's items."""

from django.db.models import QuerySet

from annotate.models import Item, Study
from attribution.models import Verifier
from attribution.verdicts.verifiers import digest_of
from jobs.actions import start_job
from jobs.models import Job
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.choices import VerdictOptions

TASK = "annotate.verdicts.tasks"
ITEMS_A_STEP = 16


def unchecked_items(study: int) -> QuerySet[Item]:
    """Check items stand in no arm, so they need no verdict."""
    return Item.objects.filter(study=study, expected_support="", automatic_verdict=None)


def verifiers_of(study: Study) -> QuerySet[Verifier]:
    return Verifier.objects.filter(pk__in=study.items.values("automatic_verdict__verifier"))


def start_item_verdicts(study: Study, options: VerdictOptions, *, allow_folder: bool = False) -> Job:
    """Give a verdict to each item that lacks one. A study keeps its first judge."""
    settings = options.settings(allow_folder=allow_folder)
    if other := verifiers_of(study).exclude(request=digest_of(settings)).first():
        # Trying models until an estimate looks right would make its interval too narrow.
        raise Refusal(
            f"The items of {study} have verdicts by {other}, and a study keeps its first judge. "
            "Ask for the same one to check the items that lack a verdict."
        )
    ids = list(unchecked_items(study.pk).order_by("pk").values_list("pk", flat=True))
    return start_job(
        TASK,
        f"Check the items of {study}",
        {"study": study.pk, "settings": settings, "newest": max(ids, default=0)},
        [[some[0], some[-1]] for some in chunks(ids, ITEMS_A_STEP)],
        queue="gpu",
        next_label="See the study",
        next_url=study.get_absolute_url(),
    )

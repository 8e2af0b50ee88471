"""The studies that keep an import, a document or a summary in its dataset."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q

from annotate.models import Placement, Study
from attribution.removal import going_assessments
from corpus.removal import Removal
from summaries.removal import going_summaries, going_systems


def studies_using(removal: Removal) -> Iterator[str]:
    """Those with an item made from it. One that is being created may be about to have such an item."""
    cited = going_assessments(removal).filter(run=OuterRef("arm__run"), summary_sentence=OuterRef("sentence"))
    uses = Q(sentence__summary__in=going_summaries(removal)) | Exists(cited)
    for study in Study.with_hidden.filter(dataset=removal.dataset_id):
        if (
            not study.published
            or study.arms.filter(system__in=going_systems(removal)).exists()
            or Placement.objects.filter(uses, arm__study=study).exists()
        ):
            yield f"study “{study}”" if study.published else "a study that is being created or deleted"


USERS = [studies_using]

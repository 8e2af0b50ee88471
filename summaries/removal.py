"""What becomes of summaries when something is taken out of their dataset."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from corpus.models import Import, Retrieval
from corpus.removal import Removal, hand_over
from summaries.models import Score, Summary, System

# Added to a deleted summary's id, this gives it a number that no other needs.
FREED = 10**9


def going_summaries(removal: Removal) -> QuerySet[Summary]:
    """Those chosen, those of topics that go, and those made from an extract of a document that goes."""
    quoting = Summary.extract.through.objects.filter(sentence__in=removal.sentences).values("summary")
    chosen = Q(pk__in=removal.rows(Summary)) | Q(retrieval__in=removal.rows(Retrieval))
    return Summary.with_hidden.filter(
        chosen | Q(topic__in=removal.topics) | Q(pk__in=quoting),
        system__dataset=removal.dataset_id,
    )


def going_systems(removal: Removal) -> QuerySet[System]:
    staying = Summary.with_hidden.filter(system=OuterRef("pk"), imported__published=True)
    return removal.rows(System).filter(~Exists(staying.exclude(pk__in=going_summaries(removal))))


def clear_summaries(removal: Removal, unseen: Import) -> None:
    going = going_summaries(removal)
    # A score against a reference that is replaced would pass for current.
    references = going.filter(system=OuterRef("reference"), topic=OuterRef("summary__topic"))
    Score.objects.filter(Exists(references), reference__dataset=removal.dataset_id).delete()
    systems = list(going_systems(removal))
    going.exclude(system__in=systems).update(imported=unseen, number=FREED + F("pk"))
    for system in systems:
        system.hide()
    hand_over(removal.rows(System), Summary.with_hidden.filter(imported__published=True), "system")


CLEANERS = [clear_summaries]

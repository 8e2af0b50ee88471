"""What becomes of citations when something is taken out of their dataset."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from attribution.models import MARKERS, PASSAGES, Assessment, AutomaticVerdict, Citation, Ground, Run
from common.db import dependents, purge
from corpus.models import Import
from corpus.removal import Removal
from summaries.models import Summary
from summaries.removal import FREED, going_summaries
from wherefrom.chunks import chunks


def going_assessments(removal: Removal) -> QuerySet[Assessment]:
    """A statement that loses one citation loses all of that run's, so that resuming the run finds others."""
    citing = Citation.objects.filter(
        run=OuterRef("run"), summary_sentence=OuterRef("summary_sentence"), source__in=removal.sentences
    )
    return Assessment.objects.filter(
        Q(summary_sentence__summary__in=going_summaries(removal)) | Exists(citing),
        run__dataset=removal.dataset_id,
    )


def clear_citations(removal: Removal, unseen: Import) -> None:
    ids = list(going_assessments(removal).values_list("pk", flat=True))
    for some in chunks(ids, 5000):
        going = Assessment.objects.filter(pk__in=some)
        own = going.filter(run=OuterRef("run"), summary_sentence=OuterRef("summary_sentence"))
        purge(Citation.objects.filter(Exists(own), summary_sentence__in=going.values("summary_sentence")))
        purge(going)


def clear_verdicts(removal: Removal, unseen: Import) -> None:
    """A verdict may quote a document that goes. The topic's others stop counting by themselves."""
    resting = Ground.objects.filter(source__in=removal.sentences).values_list("verdict", flat=True)
    for some in chunks(set(resting), 5000):
        purge(AutomaticVerdict.objects.filter(pk__in=some))


def clear_answer_runs(removal: Removal, unseen: Import) -> None:
    """They go with the last answer. A hidden answer that does not go is being imported, and needs them."""
    answers = Summary.with_hidden.filter(system__dataset=removal.dataset_id, number__lt=FREED).exclude(
        retrieval=None
    )
    if not answers.exclude(pk__in=going_summaries(removal)).exists():
        for run in Run.objects.filter(dataset=removal.dataset_id, method__in=(MARKERS, PASSAGES)):
            if not dependents(run):
                run.hide()


CLEANERS = [clear_answer_runs, clear_citations, clear_verdicts]

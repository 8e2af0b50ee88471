"""What a run holds and what it still lacks."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from attribution import recipes
from attribution.models import Assessment, Run
from common.errors import Refusal
from summaries.models import Method, Summary, SummarySentence


def check_name_is_free(dataset: int, name: str, method: str, settings: recipes.Settings) -> Run | None:
    """Return the run to resume, if there is one. A run that was made another way is refused."""
    run = Run.objects.filter(dataset=dataset, name=name).first()
    if run is None:
        return None
    if run.method != method:
        changes = [f"method: {run.method}, not {method}"]
    elif not (changes := recipes.differences(run.settings, settings)):
        return run
    raise Refusal(
        f"The run {name} was made with other settings ({'; '.join(changes)}). "
        f"Give this one another name, such as --name {name}-2."
    )


def open_sentences(dataset: int, run: Run | None, systems: Sequence[int] = ()) -> QuerySet[SummarySentence]:
    """Summary sentences that the run has not reached. Pasted ones count only if their system is named."""
    summaries = Summary.objects.filter(system__dataset=dataset)
    chosen = Q(system__in=systems) if systems else ~Q(system__method=Method.PASTED)
    sentences = SummarySentence.objects.filter(summary__in=summaries.filter(chosen))
    if run is None:
        return sentences
    return sentences.filter(~Exists(Assessment.objects.filter(run=run, summary_sentence=OuterRef("pk"))))

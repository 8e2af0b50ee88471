"""The comparison that `wherefrom compare` gives, from the scores that are stored for a dataset's answers."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef

from attribution.answers.stored import answers_in, load_answers
from attribution.models import StoredScore, Verifier
from attribution.verdicts.current import dataset_digests
from corpus.models import Dataset, Document
from corpus.sources import SourceSet
from wherefrom.answers.scores import AnswerCounts, AnswerScore, ScoredAnswer
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.choices import VerdictOptions
from wherefrom.text.counts import counted, listing

if TYPE_CHECKING:
    from wherefrom.answers.comparison import SystemComparison

MAX_NOTES = 5


@dataclass(frozen=True)
class DatasetComparison:
    """Only a system whose answers are all scored is compared, since the first few are no fair sample."""

    comparison: "SystemComparison | None"
    baseline: str
    # How many answers of each system have no current score.
    waiting: dict[str, int]
    verifier: Verifier | None


def last_verifier(dataset: Dataset) -> Verifier | None:
    """The judge that scored an answer last. Scores by another one are not mixed with its."""
    scores = StoredScore.objects.filter(summary__in=answers_in(dataset)).order_by("-pk")
    return Verifier.objects.filter(pk__in=list(scores.values_list("verifier", flat=True)[:1])).first()


def last_options(dataset: Dataset) -> VerdictOptions:
    """What asks for the last judge again, in the plainest way."""
    if (used := last_verifier(dataset)) is None:
        return VerdictOptions()
    for options in (VerdictOptions(), VerdictOptions(fast=True)):
        if options.settings().items() <= used.settings.items():
            return options
    return VerdictOptions(judge=used.settings["judge"], model=used.settings["model"])


def current_scores(dataset: Dataset, request: str) -> dict[int, tuple[AnswerCounts, list[str]]]:
    """By answer, its counts and the reasons why statements went unchecked."""
    digests = dataset_digests(dataset)
    scores = StoredScore.objects.filter(summary__in=answers_in(dataset), verifier__request=request)
    rows = scores.values_list("summary", "summary__topic", "summary__retrieval", "sources", "counts", "notes")
    return {
        pk: (AnswerCounts(*counts), notes)
        for pk, topic, retrieval, sources, counts, notes in rows.iterator(2000)
        if sources == digests[SourceSet(topic, retrieval)]
    }


def compare_dataset(dataset: Dataset, baseline: str = "", *, examples: bool = False) -> DatasetComparison:
    """The baseline is by default the system imported first. `examples` loads what a report quotes."""
    # NumPy takes a while to load, and most pages compare nothing.
    from wherefrom.answers.comparison import CountedAnswer, compare_scores

    verifier = last_verifier(dataset)
    scores = current_scores(dataset, verifier.request) if verifier else {}
    answers = list(answers_in(dataset).order_by("system_id", "pk").values_list("system__name", "topic", "pk"))
    names = list(dict.fromkeys(system for system, _, _ in answers))
    if baseline and baseline not in names:
        raise Refusal(f"{dataset} has no answers by “{baseline}”. It has: {listing(names, 10) or 'none'}.")
    waiting = Counter(system for system, _, pk in answers if pk not in scores)
    ready = sorted((name for name in names if name not in waiting), key=lambda name: name != baseline)
    if not ready or verifier is None or baseline in waiting:
        return DatasetComparison(None, baseline, dict(waiting), verifier)
    systems: dict[str, list[CountedAnswer]] = {name: [] for name in ready}
    causes = Counter[str]()
    for system, topic, pk in answers:
        if system in systems:
            systems[system].append(CountedAnswer(str(topic), scores[pk][0], pk))
            causes.update(scores[pk][1])
    notes = _passage_notes(dataset)
    notes += [f"{counted(count, 'statement')}: {cause}" for cause, count in causes.most_common(MAX_NOTES)]
    notes += _line_notes(dataset)
    notes += [
        f"{name} is left out: {counted(n, 'answer is', 'answers are')} not scored."
        for name, n in waiting.items()
    ]
    found = compare_scores(
        systems, look_up=_scored if examples else None, settings=verifier.settings, notes=notes
    )
    return DatasetComparison(found, ready[0], dict(waiting), verifier)


def finished_comparison(
    dataset: Dataset, baseline: str = "", *, examples: bool = False
) -> "SystemComparison":
    found = compare_dataset(dataset, baseline, examples=examples)
    if found.comparison is None:
        raise Refusal(
            f"The answers of {dataset} are not scored yet."
            if found.waiting
            else f"{dataset} holds no answers."
        )
    return found.comparison


def _passage_notes(dataset: Dataset) -> list[str]:
    bare = answers_in(dataset).exclude(Exists(Document.objects.filter(retrieval=OuterRef("retrieval"))))
    lacking = Counter(bare.order_by("system_id").values_list("system__name", flat=True))
    return [f"{name}: {counted(n, 'answer')} came with no passage." for name, n in lacking.items()]


def _line_notes(dataset: Dataset) -> list[str]:
    cut = answers_in(dataset).filter(details__cut_lines__gt=0).order_by("system_id")
    lines = Counter[str]()
    for name, count in cut.values_list("system__name", "details__cut_lines"):
        lines[name] += count
    return [
        f"{name}: left out {counted(n, 'line')} that listed sources or held reasoning."
        for name, n in lines.items()
    ]


def _scored(pk: int) -> ScoredAnswer:
    stored = StoredScore.objects.select_related("summary__topic").filter(summary=pk).first()
    if stored is None or not (answers := load_answers([stored.summary])):
        raise Refusal("An answer has just been deleted or scored anew. Try again.")
    score = AnswerScore.from_json(stored.score)
    return ScoredAnswer(stored.summary.topic.question, answers[0].cited, answers[0].passages, score)

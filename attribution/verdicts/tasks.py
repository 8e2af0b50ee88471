"""The job that checks summaries, one in each step."""

from functools import lru_cache
from typing import TYPE_CHECKING, TypedDict

from django.db import transaction

from attribution.models import AutomaticVerdict, Ground, Verifier
from attribution.verdicts.current import count_verdicts, set_digest
from attribution.verdicts.verifiers import digest_of, open_checker
from corpus.models import Dataset
from corpus.sources import SourceSet
from jobs.steps import Report
from summaries.models import Summary, SummarySentence
from wherefrom.evidence.verdicts.records import PROBLEMS, Claim, Origin, Ruling
from wherefrom.text.counts import counted
from wherefrom.text.sentences import spans_of

if TYPE_CHECKING:
    from wherefrom.evidence.verdicts.checker import Checker
    from wherefrom.evidence.verdicts.searching import Shelf


class VerdictParams(TypedDict):
    dataset: int
    settings: dict[str, str]


def step(params: VerdictParams, pk: int, report: Report) -> None:
    summary = Summary.objects.select_related("topic", "system").filter(pk=pk).first()
    if summary is None:
        return
    # Taken before the sources are read, so that a change in between leaves the verdicts to be made again.
    sources = set_digest(summary.source_set)
    done = AutomaticVerdict.objects.filter(sources=sources, verifier__request=digest_of(params["settings"]))
    known = set(done.filter(summary_sentence__summary=summary).values_list("summary_sentence", flat=True))
    waiting = {sentence: claim for sentence, claim in _claims(summary).items() if sentence not in known}
    if not waiting:
        return
    message = f"Checking {summary.system} on {summary.topic}"
    report(0, message)
    checker, verifier = open_checker(params["settings"])
    rulings = checker.check(waiting.values(), _shelf(checker, summary.source_set, sources))
    for count, (sentence, ruling) in enumerate(zip(waiting, rulings, strict=True), 1):
        store_verdict(sentence, ruling, verifier, sources)
        report(count / len(waiting), message)
    # These verdicts would not count, and may have replaced those of a job that saw the change.
    if set_digest(summary.source_set) != sources:
        step(params, pk, report)


def finish(params: VerdictParams) -> str:
    found = count_verdicts(Dataset.objects.get(pk=params["dataset"]))
    counts = {name: sum(system.counts[name] for system in found.systems) for name in ("supported", *PROBLEMS)}
    listing = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items() if count)
    rest = f" Still to check: {counted(found.waiting, 'sentence')}." if found.waiting else ""
    return f"Automatic verdicts: {listing or 'no sentence could be checked'}.{rest}"


def _claims(summary: Summary) -> dict[int, Claim]:
    from wherefrom.evidence.verdicts.claims import claims_of

    kinds = {summary.text[start:end]: kind for start, end, kind in spans_of(summary.text)}
    sentences = list(summary.sentences.order_by("number"))
    # What is no statement is passed over as a blank line would be.
    texts = ((s.text, kinds.get(s.text, "prose") if s.is_statement else "blank") for s in sentences)
    return {s.pk: claim for s, claim in zip(sentences, claims_of(texts, summary.topic.question), strict=True)}


@lru_cache(maxsize=1)
def _shelf(checker: "Checker", source_set: SourceSet, digest: str) -> "Shelf":
    """A topic's summaries follow one another, so its sources are indexed once."""
    documents = source_set.documents().values_list("pk", "title", "date")
    return checker.prepare(source_set.sources(), {pk: Origin(title, date) for pk, title, date in documents})


@transaction.atomic
def store_verdict(sentence: int, ruling: Ruling, verifier: Verifier, sources: str) -> None:
    # The lock keeps two jobs that meet in a sentence from mixing their grounds.
    if not SummarySentence.objects.select_for_update(no_key=True).filter(pk=sentence):
        return
    AutomaticVerdict.objects.filter(summary_sentence=sentence).delete()
    start, end = ruling.unsupported or (None, None)
    verdict = AutomaticVerdict.objects.create(
        summary_sentence_id=sentence,
        verifier=verifier,
        verdict=ruling.verdict,
        score=ruling.score,
        sources=sources,
        unsupported_start=start,
        unsupported_end=end,
        note=ruling.note,
    )
    grounds = [Ground(verdict=verdict, source_id=one.source.id, conflicts=False) for one in ruling.citations]
    for conflict in ruling.conflicts:
        ground = Ground(verdict=verdict, source_id=conflict.source.id, conflicts=True, reason=conflict.reason)
        if conflict.part:
            (ground.start, ground.end), ground.replacement = conflict.part, conflict.replacement
        grounds.append(ground)
    Ground.objects.bulk_create(grounds)

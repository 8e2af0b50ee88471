"""The job that scores a dataset's answers, a few in each step. Each is stored as soon as it is known."""

from contextlib import closing
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.db import transaction

from attribution.answers.comparing import compare_dataset
from attribution.answers.stored import StoredAnswer, load_answers
from attribution.models import StoredScore, Verifier
from attribution.verdicts.current import source_digests
from attribution.verdicts.tasks import VerdictParams, store_verdict
from attribution.verdicts.verifiers import digest_of, open_checker
from corpus.models import Dataset, Document
from jobs.steps import Report
from summaries.models import Summary
from wherefrom.answers.cache import VerdictCache
from wherefrom.answers.scores import AnswerScore
from wherefrom.evidence.verdicts.records import Ruling
from wherefrom.text.sources import Source


def step(params: VerdictParams, ids: list[int], report: Report) -> None:
    from wherefrom.answers.scoring import score_answer

    summaries = list(Summary.objects.filter(pk__in=ids).select_related("topic").order_by("topic_id", "pk"))
    # Taken before the passages are read, so that a change in between leaves the scores to be made again.
    digests = source_digests(Document.objects.filter(retrieval__in=[one.retrieval_id for one in summaries]))
    stored = StoredScore.objects.filter(summary__in=ids, verifier__request=digest_of(params["settings"]))
    known = dict(stored.values_list("summary", "sources"))
    if not (
        answers := load_answers([one for one in summaries if known.get(one.pk) != digests[one.source_set]])
    ):
        return
    report(0, "Scoring answers")
    checker, verifier = open_checker(params["settings"])
    with closing(VerdictCache(settings.HOME / "vectors", checker.settings)) as cache:

        def score(answer: StoredAnswer) -> AnswerScore:
            return score_answer(checker, answer.summary.topic.question, answer.cited, answer.passages, cache)

        scores: Any = checker.in_order(score, answers)
        # The threads end before the cache that they use is closed.
        with closing(scores):
            for done, (answer, found) in enumerate(zip(answers, scores, strict=True), 1):
                _store(answer, found, verifier, digests[answer.summary.source_set])
                report(done / len(answers), "Scoring answers")


def finish(params: VerdictParams) -> str:
    from wherefrom.answers.wording import AUTOMATIC, finding_in_parts

    found = compare_dataset(Dataset.objects.get(pk=params["dataset"])).comparison
    if found is None:
        return "Some answers came or changed meanwhile, and are still to be scored."
    return " ".join([*(parts[0] for parts in finding_in_parts(found)[:3]), AUTOMATIC])


@transaction.atomic
def _store(answer: StoredAnswer, score: AnswerScore, verifier: Verifier, sources: str) -> None:
    """The rulings become the sentences' automatic verdicts too, which the reader and the exports show."""
    summary = answer.summary
    if not Summary.objects.select_for_update(of=["self"], no_key=True).filter(pk=summary.pk).values("pk"):
        return
    StoredScore.objects.filter(summary=summary).delete()
    notes = [one.ruling.note for one in score.sentences if one.ruling.note]
    StoredScore.objects.create(
        summary=summary,
        verifier=verifier,
        sources=sources,
        counts=score.counts,
        notes=notes,
        score=score.to_json(),
    )
    places = {document: place for place, document in enumerate(answer.documents)}
    stored = {(places[one.document_id], one.number): one for one in summary.source_set.sources()}
    sentences = summary.sentences.order_by("number").values_list("pk", flat=True)
    for pk, one in zip(sentences, score.sentences, strict=True):
        store_verdict(pk, _on_stored(one.ruling, stored), verifier, sources)


def _on_stored(ruling: Ruling, stored: dict[tuple[int, int], Source]) -> Ruling:
    """A ruling knows a source by its passage's place and its own. A later splitter may count otherwise."""

    def same(source: Source) -> Source | None:
        found = stored.get((source.document_id, source.number))
        return found if found and found.text == source.text else None

    return replace(
        ruling,
        citations=tuple(replace(one, source=own) for one in ruling.citations if (own := same(one.source))),
        conflicts=tuple(replace(one, source=own) for one in ruling.conflicts if (own := same(one.source))),
    )

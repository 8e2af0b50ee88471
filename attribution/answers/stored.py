"""What is kept of an answer beside its rows, so that it is scored as it would be from its file."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from django.db.models import QuerySet

from corpus.models import Dataset, Document
from summaries.models import Summary, listed_systems
from wherefrom.answers.records import CitedSentence, CitedText, RetrievedPassage, SystemAnswer
from wherefrom.text.blocks import Kind


class AnswerDetails(TypedDict):
    """The `details` of an answer's summary."""

    # The start, end, kind, cited passages and bad markers of each.
    sentences: list[tuple[int, int, Kind, Sequence[int], Sequence[str]]]
    # The id of each, and whether it has text. Only those that do are stored as documents.
    passages: list[tuple[str, bool]]
    # How many lines were left out because they listed sources or held reasoning.
    cut_lines: int


class StoredAnswer(NamedTuple):
    summary: Summary
    cited: CitedText
    passages: tuple[RetrievedPassage, ...]
    # The document of each passage.
    documents: list[int | None]


def answers_in(dataset: Dataset) -> QuerySet[Summary]:
    return Summary.objects.filter(system__in=listed_systems().filter(dataset=dataset)).exclude(retrieval=None)


def answer_digest(answer: SystemAnswer) -> str:
    passages = [(one.text, one.id, one.title, one.url, one.date) for one in answer.passages]
    return hashlib.sha256(repr((answer.text, passages, list(map(tuple, answer.given)))).encode()).hexdigest()


def details_of(answer: SystemAnswer, cited: CitedText) -> AnswerDetails:
    return {
        "sentences": [(one.start, one.end, one.kind, one.cited, one.bad) for one in cited.sentences],
        "passages": [(one.id, bool(one.text.strip())) for one in answer.passages],
        "cut_lines": cited.left_out,
    }


def load_answers(summaries: Sequence[Summary]) -> list[StoredAnswer]:
    documents = defaultdict(list)
    # An answer that is being deleted must not be read with some of its passages missing.
    for document in Document.with_hidden.filter(retrieval__in=[s.retrieval_id for s in summaries]).order_by(
        "pk"
    ):
        documents[document.retrieval_id].append(document)
    found = (_rebuilt(summary, documents[summary.retrieval_id]) for summary in summaries)
    return [answer for answer in found if answer]


def _rebuilt(summary: Summary, documents: list[Document]) -> StoredAnswer | None:
    details: AnswerDetails = summary.details
    if len(documents) != sum(has_text for _, has_text in details["passages"]):
        return None
    remaining = iter(documents)
    placed = [(name, next(remaining) if has_text else None) for name, has_text in details["passages"]]
    passages = tuple(
        RetrievedPassage(one.text, name, one.title, one.url, one.date) if one else RetrievedPassage("", name)
        for name, one in placed
    )
    sentences = tuple(
        CitedSentence(summary.text[start:end], start, end, kind, tuple(cited), tuple(bad))
        for start, end, kind, cited, bad in details["sentences"]
    )
    return StoredAnswer(
        summary, CitedText(summary.text, sentences), passages, [one.pk if one else None for _, one in placed]
    )

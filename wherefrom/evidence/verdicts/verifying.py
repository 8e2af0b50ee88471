"""`wherefrom.verify`: a text's sentences, each with a verdict on whether the sources say so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from wherefrom.errors import Refusal
from wherefrom.evidence.base import Ranked
from wherefrom.evidence.statements import Passage, Statement
from wherefrom.evidence.verdicts.choices import verdict_settings
from wherefrom.evidence.verdicts.claims import claims_of
from wherefrom.evidence.verdicts.records import Claim, Objection, Origin, Part, VerdictName
from wherefrom.reading.sources import Sources, documents_of
from wherefrom.text.characters import check_text
from wherefrom.text.sentences import Span, spans_of
from wherefrom.text.sources import SourceDocument, sources_of

if TYPE_CHECKING:
    from wherefrom.evidence.verdicts.checker import Checker


@dataclass(frozen=True)
class Conflict(Passage):
    """A source sentence that says otherwise. `replacement`, put in place of `part`, makes the two agree."""

    reason: str
    part: Part | None
    replacement: str

    @classmethod
    def raised_by(cls, objection: Objection, documents: Sequence[SourceDocument]) -> "Conflict":
        passage = vars(Passage.of(Ranked(objection.source, None, False), documents))
        return cls(**passage, reason=objection.reason, part=objection.part, replacement=objection.replacement)


@dataclass(frozen=True)
class CheckedStatement(Statement):
    """A statement with its automatic verdict. `score` is the probability that it is supported."""

    verdict: VerdictName
    score: float | None
    conflicts: list[Conflict]
    unsupported: Part | None
    note: str


def verify(
    text: str,
    sources: Sources,
    *,
    question: str = "",
    judge: str = "local",
    model: str = "",
    fast: bool = False,
    cache: str | PathLike[str] | None = None,
) -> list[CheckedStatement]:
    """Check each sentence of `text` against the sources. The first call downloads the models."""
    if not isinstance(text, str) or not isinstance(question, str):
        raise Refusal("The text to verify, and the question that it answers, are strings.")
    settings = verdict_settings(judge=judge, model=model, fast=fast)
    spans, documents = list(spans_of(check_text(text, "The text"))), documents_of(sources)
    if not spans:
        return []
    from wherefrom.evidence.verdicts.checker import Checker

    checker = Checker(settings, Path(cache) if cache else None)
    return list(checked_statements(checker, text, spans, documents, check_text(question, "The question")))


def checked_statements(
    checker: "Checker",
    text: str,
    spans: Sequence[Span],
    documents: Sequence[SourceDocument],
    question: str = "",
) -> Iterator[CheckedStatement]:
    """One for each span of the text, in order, each as soon as it is known."""
    claims = list(claims_of(((text[start:end], kind) for start, end, kind in spans), question))
    return checked_claims(checker, claims, [(start, end) for start, end, _ in spans], documents)


def checked_claims(
    checker: "Checker",
    claims: Sequence[Claim],
    places: Sequence[tuple[int, int]],
    documents: Sequence[SourceDocument],
) -> Iterator[CheckedStatement]:
    """The same for claims that are cut already, each with its start and end."""
    origins = {place: Origin(document.title, document.date) for place, document in enumerate(documents)}
    rulings = checker.check(claims, checker.prepare(sources_of(documents), origins))
    for claim, (start, end), found in zip(claims, places, rulings, strict=True):
        citations = [Passage.of(Ranked(one.source, one.score, True), documents) for one in found.citations]
        conflicts = [Conflict.raised_by(objection, documents) for objection in found.conflicts]
        yield CheckedStatement(
            claim.text,
            start,
            end,
            citations,
            found.verdict,
            found.score,
            conflicts,
            found.unsupported,
            found.note,
        )

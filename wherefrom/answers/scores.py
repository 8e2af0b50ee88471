"""What is known of one answer once it is checked. Light enough for the web process."""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from wherefrom.answers.records import CitedText, RetrievedPassage
from wherefrom.evidence.verdicts.records import Objection, Part, Ruling, Support
from wherefrom.text.sources import Source


class AnswerCounts(NamedTuple):
    """All that a comparison needs of an answer. `statements` are the sentences that got a verdict."""

    statements: int
    supported: int
    partly_supported: int
    contradicted: int
    # Statements that their own citations support.
    backed: int
    # Of statements, bad ones included.
    citations: int
    earned: int
    # These two are of all sentences.
    markers: int
    bad: int
    # Sentences that say "I don't know", and those that the judge could not read.
    declined: int
    unchecked: int
    sentences: int
    words: int

    @property
    def is_refusal(self) -> bool:
        """An answer that is empty or claims nothing gives no more than one that declines."""
        return not self.statements and not self.unchecked


@dataclass(frozen=True)
class SentenceScore:
    """`ruling` is against all the answer's passages. Its sources are those of `sentences_of(passages)`."""

    ruling: Ruling
    declines: bool = False
    citations: int = 0
    bad: int = 0
    backed: bool = False
    # For each citation that earns its place, its place among the answer's passages.
    earned: tuple[int, ...] = ()


@dataclass(frozen=True)
class AnswerScore:
    sentences: tuple[SentenceScore, ...]
    words: int

    @property
    def counts(self) -> AnswerCounts:
        checked = [one for one in self.sentences if one.ruling.verdict != "not_checked"]
        verdicts = [one.ruling.verdict for one in checked]
        return AnswerCounts(
            statements=len(checked),
            supported=verdicts.count("supported"),
            partly_supported=verdicts.count("partly_supported"),
            contradicted=verdicts.count("contradicted") + verdicts.count("outdated"),
            backed=sum(one.backed for one in checked),
            citations=sum(one.citations for one in checked),
            earned=sum(len(one.earned) for one in checked),
            markers=sum(one.citations for one in self.sentences),
            bad=sum(one.bad for one in self.sentences),
            declined=sum(one.declines for one in self.sentences),
            unchecked=sum(
                one.ruling.verdict == "not_checked" and bool(one.ruling.note) for one in self.sentences
            ),
            sentences=len(self.sentences),
            words=self.words,
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "AnswerScore":
        sentences = (
            SentenceScore(**one | {"ruling": ruling_from_json(one["ruling"]), "earned": tuple(one["earned"])})
            for one in stored["sentences"]
        )
        return cls(tuple(sentences), stored["words"])


class ScoredAnswer(NamedTuple):
    """An answer as the report shows it."""

    question: str
    text: CitedText
    passages: tuple[RetrievedPassage, ...]
    score: AnswerScore


def ruling_from_json(stored: dict[str, Any]) -> Ruling:
    """The inverse of `asdict`."""

    def part(span: list[int] | None) -> Part | None:
        return Part(*span) if span else None

    citations = tuple(Support(Source(*one["source"]), one["score"]) for one in stored["citations"])
    conflicts = tuple(
        Objection(**one | {"source": Source(*one["source"]), "part": part(one["part"])})
        for one in stored["conflicts"]
    )
    unsupported = part(stored["unsupported"])
    return replace(Ruling(**stored), citations=citations, conflicts=conflicts, unsupported=unsupported)

"""A summary's sentences with their citations, warnings and verdicts. Page, API and exports all show these."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from attribution.models import Run
from corpus.models import Document, Sentence
from reader.excerpts import Passage, read_passages
from reader.layout import BULLET
from reader.verdicts import Verdict, sentence_verdicts
from summaries.models import Summary
from wherefrom.evidence.support import Term, unsupported_terms


class Reference(NamedTuple):
    """A source sentence that a run ranked. Only a cited one has a footnote, numbered by its first use."""

    rank: int
    score: float | None
    footnote: int | None
    document: Document
    passage: Passage


@dataclass
class Statement:
    number: int
    text: str
    references: list[Reference] = field(default_factory=list)
    weak: bool = False
    summac: float | None = None
    unsupported: list[Term] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def cited(self) -> list[Reference]:
        return [reference for reference in self.references if reference.footnote]

    @property
    def uncited(self) -> list[Reference]:
        return [reference for reference in self.references if not reference.footnote]

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The text in pieces, each with whether it is a number or name that no cited source has."""
        bullet = BULLET.match(self.text)
        at = bullet.end() if bullet else 0
        for term in self.unsupported:
            yield self.text[at : term.start], False
            yield term.text, True
            at = term.end
        yield self.text[at:], False


def read_statements(summary: Summary | None, run: Run | None) -> list[Statement]:
    if summary is None:
        return []
    sentences = summary.sentences.order_by("number")
    statements = {s.pk: Statement(s.number, s.text) for s in sentences if s.text.strip()}
    if run is not None:
        references, verdicts = _references(summary, run), sentence_verdicts(summary, run)
        for assessment in run.assessments.filter(summary_sentence__summary=summary):
            pk = assessment.summary_sentence_id
            if statement := statements.get(pk):
                statement.references, statement.verdicts = references[pk], verdicts[pk]
                statement.weak, statement.summac = assessment.weak, assessment.summac
                sources = [reference.passage.text for reference in statement.cited]
                statement.unsupported = unsupported_terms(statement.text, sources)
    return list(statements.values())


def footnotes(statements: list[Statement]) -> list[Reference]:
    """Each cited sentence once, in the order of the numbers."""
    return list({r.footnote: r for statement in statements for r in statement.cited}.values())


def _references(summary: Summary, run: Run) -> dict[int, list[Reference]]:
    ranked = run.citations.filter(summary_sentence__summary=summary).order_by(
        "summary_sentence__number", "rank"
    )
    citations = list(ranked)
    sources = Sentence.with_hidden.filter(pk__in=[citation.source_id for citation in citations])
    passages = {passage.id: passage for passage in read_passages(sources)}
    documents = (
        Document.objects.defer("text").filter(pk__in={p.document_id for p in passages.values()}).in_bulk()
    )
    numbers: dict[int, int] = {}
    references = defaultdict(list)
    for citation in citations:
        passage = passages[citation.source_id]
        footnote = numbers.setdefault(passage.id, len(numbers) + 1) if citation.cited else None
        references[citation.summary_sentence_id].append(
            Reference(citation.rank, citation.score, footnote, documents[passage.document_id], passage)
        )
    return references

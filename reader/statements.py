"""A summary's sentences with their citations and verdicts. Page, API and exports all show these."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from attribution.models import AutomaticVerdict, Citation, Run
from attribution.verdicts.current import current_verdicts
from corpus.models import Document, Sentence
from corpus.sources import document_texts
from reader.excerpts import DocumentSentence, read_passages
from reader.layout import BULLET
from reader.verdicts import Verdict, sentence_verdicts
from summaries.models import Summary
from wherefrom.evidence.support import Term, unsupported_terms
from wherefrom.evidence.verdicts.records import PROBLEMS, Part


class Reference(NamedTuple):
    """A source sentence that a run ranked. Only a cited one has a footnote, numbered by its first use."""

    rank: int
    score: float | None
    footnote: int | None
    document: Document
    passage: DocumentSentence
    # The passage is all of the document.
    whole: bool = False


class QuotedSentence(NamedTuple):
    """A source sentence that an automatic verdict rests on. A conflict has a reason."""

    document: Document
    passage: DocumentSentence
    reason: str
    part: Part | None
    replacement: str


@dataclass
class SummaryStatement:
    number: int
    text: str
    references: list[Reference] = field(default_factory=list)
    weak: bool = False
    summac: float | None = None
    # What analysts said.
    verdicts: list[Verdict] = field(default_factory=list)
    automatic: AutomaticVerdict | None = None
    supports: list[QuotedSentence] = field(default_factory=list)
    conflicts: list[QuotedSentence] = field(default_factory=list)

    @property
    def cited(self) -> list[Reference]:
        return [reference for reference in self.references if reference.footnote]

    @property
    def uncited(self) -> list[Reference]:
        shown = {quotation.passage.id for quotation in self.supports + self.conflicts}
        return [r for r in self.references if not r.footnote and r.passage.id not in shown]

    @property
    def further_support(self) -> list[QuotedSentence]:
        cited = {reference.passage.id for reference in self.cited}
        whole = {reference.document.pk for reference in self.cited if reference.whole}
        return [q for q in self.supports if q.passage.id not in cited and q.document.pk not in whole]

    @property
    def passages(self) -> list[tuple[Document, DocumentSentence]]:
        """Every source sentence that the statement leads to."""
        linked: list[Reference | QuotedSentence] = [*self.references, *self.supports, *self.conflicts]
        return [(each.document, each.passage) for each in linked]

    @property
    def unfound_terms(self) -> list[Term]:
        sources = [reference.passage.text for reference in self.cited]
        return unsupported_terms(self.text, sources) if self.weak or self.references else []

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The text in pieces, each with whether the sources lack it or say otherwise."""
        bullet = BULLET.match(self.text)
        at = bullet.end() if bullet else 0
        parts = {conflict.part for conflict in self.conflicts if conflict.part}
        if not parts and self.automatic and self.automatic.verdict == "partly_supported":
            parts = {self.automatic.unsupported} if self.automatic.unsupported else set()
        for start, end in sorted(parts):
            if start >= at:
                yield self.text[at:start], False
                yield self.text[start:end], True
                at = end
        yield self.text[at:], False


def read_statements(summary: Summary | None, run: Run | None) -> list[SummaryStatement]:
    if summary is None:
        return []
    sentences = summary.sentences.order_by("number")
    statements = {s.pk: SummaryStatement(s.number, s.text) for s in sentences if s.text.strip()}
    if run is None:
        return list(statements.values())
    ranked = run.citations.filter(summary_sentence__summary=summary)
    citations = list(ranked.order_by("summary_sentence__number", "rank"))
    automatic = current_verdicts(statements)
    grounds = [(pk, ground) for pk, verdict in automatic.items() for ground in verdict.grounds.all()]
    sources = _sources([citation.source_id for citation in citations] + [g.source_id for _, g in grounds])
    for pk, ground in grounds:
        if ground.source_id in sources:
            quotation = QuotedSentence(
                *sources[ground.source_id], ground.reason, ground.part, ground.replacement
            )
            (statements[pk].conflicts if ground.conflicts else statements[pk].supports).append(quotation)
    references, verdicts = _references(citations, sources, automatic), sentence_verdicts(summary, run)
    for pk, statement in statements.items():
        statement.references, statement.verdicts = references[pk], verdicts[pk]
        statement.automatic = automatic.get(pk)
    for assessment in run.assessments.filter(summary_sentence__summary=summary):
        if assessed := statements.get(assessment.summary_sentence_id):
            assessed.weak, assessed.summac = assessment.weak, assessment.summac
    return list(statements.values())


def footnotes(statements: list[SummaryStatement]) -> list[Reference]:
    """Each cited sentence once, in the order of the numbers."""
    return list({r.footnote: r for statement in statements for r in statement.cited}.values())


def count_problems(statements: list[SummaryStatement]) -> dict[str, int]:
    """How often each automatic verdict that needs a look was given, the gravest first."""
    counts = Counter(statement.automatic.verdict for statement in statements if statement.automatic)
    return {verdict: counts[verdict] for verdict in PROBLEMS if counts[verdict]}


def _sources(ids: Iterable[int]) -> dict[int, tuple[Document, DocumentSentence]]:
    passages = read_passages(Sentence.with_hidden.filter(pk__in=ids))
    documents = Document.objects.defer("text").in_bulk({passage.document_id for passage in passages})
    return {p.id: (documents[p.document_id], p) for p in passages if p.document_id in documents}


def _references(
    citations: list[Citation],
    sources: dict[int, tuple[Document, DocumentSentence]],
    automatic: dict[int, AutomaticVerdict],
) -> dict[int, list[Reference]]:
    numbers: dict[int, int] = {}
    references = defaultdict(list)
    texts = document_texts(
        sources[c.source_id][0].pk for c in citations if c.whole and c.source_id in sources
    )
    for citation in citations:
        sentence, source = citation.summary_sentence_id, citation.source_id
        if source in sources:
            cited = citation.cited and (citation.whole or _may_support(source, automatic.get(sentence)))
            footnote = numbers.setdefault(source, len(numbers) + 1) if cited else None
            document, passage = sources[source]
            if citation.whole:
                passage = passage._replace(text=texts[document.pk], kind="prose")
            references[sentence].append(
                Reference(citation.rank, citation.score, footnote, document, passage, citation.whole)
            )
    return references


def _may_support(source: int, automatic: AutomaticVerdict | None) -> bool:
    """A source that says otherwise is no footnote, whatever the run made of it.

    A refuted statement names only a few of those that do, and the run may have cited another.
    """
    if automatic is None:
        return True
    named = [ground.conflicts for ground in automatic.grounds.all() if ground.source_id == source]
    return not any(named) if named else automatic.verdict not in ("contradicted", "outdated")

"""A sentence's citations and conflicts, set in their documents and on the sources' timeline."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reader.dates import Period, moment
from reader.drafts.models import Draft
from reader.drafts.records import Entry, Quote, SourceFacts
from reader.drafts.sources import load_sources
from reader.excerpts import DocumentSentence, starts_line
from wherefrom.text.sources import SourceDocument

CONTEXT = 1
CITED, CONFLICT = "cited", "conflict"


class Exhibit(NamedTuple):
    """One document's part in a verdict. Each stretch is a run of sentences around some of the quotes."""

    source: SourceFacts
    citations: list[Quote]
    conflicts: list[Quote]
    stretches: list[list[DocumentSentence]]
    # False once the document has been removed, when only the quotes are left.
    is_there: bool

    @property
    def first(self) -> int:
        return [*self.conflicts, *self.citations][0].sentence

    @property
    def marks(self) -> dict[int, str]:
        return {q.sentence: CITED for q in self.citations} | {q.sentence: CONFLICT for q in self.conflicts}


class Dot(NamedTuple):
    at: float
    source: SourceFacts
    role: str


class Timeline(NamedTuple):
    period: Period
    dots: list[Dot]


def exhibits(draft: Draft, entry: Entry) -> list[Exhibit]:
    """Those with conflicts first, newest first, and then the others in the order of their citations."""
    quotes = defaultdict(list)
    for quote in [*sorted(entry.conflicts, key=lambda quote: quote.date, reverse=True), *entry.citations]:
        quotes[quote.source].append(quote)
    documents = load_sources(draft, quotes)
    return [
        Exhibit(
            SourceFacts(source, own[0].document, own[0].title, own[0].date, own[0].url),
            [quote for quote in entry.citations if quote.source == source],
            [quote for quote in entry.conflicts if quote.source == source],
            _stretches(documents.get(source), own),
            source in documents,
        )
        for source, own in quotes.items()
    ]


def passages(document: SourceDocument, numbers: Iterable[int]) -> list[DocumentSentence]:
    spans, text = document.sentences, document.text
    return [
        DocumentSentence(
            n, 0, n, spans[n].kind, text[spans[n].start : spans[n].end], starts_line(text, spans[n].start)
        )
        for n in numbers
    ]


def timeline(sources: Sequence[SourceFacts], shown: Sequence[Exhibit] = ()) -> Timeline | None:
    roles = {exhibit.source.id: CONFLICT if exhibit.conflicts else CITED for exhibit in shown}
    every = [*sources, *(exhibit.source for exhibit in shown)]
    dated = sorted({(when, source) for source in every if (when := moment(source.date))})
    if not dated or dated[0][0] == dated[-1][0]:
        return None
    (start, first), (end, last) = dated[0], dated[-1]
    period = Period(first.date, last.date, start, end)
    dots = (Dot(period.position(source.date) or 0, source, roles.get(source.id, "")) for _, source in dated)
    # One plain dot for each spot, and the marked ones on top.
    apart = {(dot.source.id if dot.role else round(dot.at)): dot for dot in dots}
    return Timeline(period, sorted(apart.values(), key=lambda dot: dot.role))


def _stretches(document: SourceDocument | None, quotes: Sequence[Quote]) -> list[list[DocumentSentence]]:
    if document is None:
        alone = sorted({(quote.sentence, quote.text) for quote in quotes})
        return [[DocumentSentence(number, 0, number, "prose", text, True)] for number, text in alone]
    around = {n for q in quotes for n in range(q.sentence - CONTEXT, q.sentence + CONTEXT + 1)}
    runs: list[list[int]] = []
    for number in sorted(n for n in around if 0 <= n < len(document.sentences)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return [passages(document, run) for run in runs]

"""The parts of a topic's documents that a page shows. The rest is left as gaps to open on request."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery

from corpus.models import Document, Sentence
from corpus.sources import cut_out
from wherefrom.chunks import chunks

# A topic with more documents than this shows only those that a citation points to.
FEW_DOCUMENTS = 60
# Documents are shown whole while each keeps within its share of these sentences.
PAGE_SENTENCES = 1200
CONTEXT = 4
STEP = 100


class DocumentSentence(NamedTuple):
    id: int
    document_id: int
    number: int
    kind: str
    text: str
    starts_line: bool


class Stretch(NamedTuple):
    """Sentences `start` to `stop - 1` of a document. One without passages is a gap."""

    start: int
    stop: int
    passages: Sequence[DocumentSentence] = ()

    @property
    def length(self) -> int:
        return self.stop - self.start

    @property
    def is_long(self) -> bool:
        return self.length > STEP


class Excerpt(NamedTuple):
    document: Document
    length: int
    stretches: list[Stretch]


def documents_by_date(documents: QuerySet[Document], containing: str = "") -> QuerySet[Document]:
    documents = documents.defer("text").order_by("date", "pk")
    return documents.filter(text__icontains=containing) if containing else documents


def read_passages(sentences: QuerySet[Sentence]) -> list[DocumentSentence]:
    return [
        DocumentSentence(
            source.id, source.document_id, source.number, source.kind, source.text, starts_line(text, start)
        )
        for source, start, _, text in cut_out(sentences)
    ]


def excerpts(documents: Sequence[Document], wanted: Iterable[DocumentSentence] = ()) -> list[Excerpt]:
    """Short documents whole; of long ones, what lies around the wanted passages, or else the opening."""
    numbers = defaultdict(list)
    for passage in wanted:
        numbers[passage.document_id].append(passage.number)
    lengths = _lengths(documents)
    share = max(PAGE_SENTENCES // max(len(documents), 3), 2 * CONTEXT)
    windows = {
        pk: [range(length)] if length <= share else _windows(numbers[pk] or [CONTEXT], length)
        for pk, length in lengths.items()
    }
    found = _read_windows(windows)
    return [
        Excerpt(d, lengths[d.pk], list(_stretches(windows[d.pk], found[d.pk], lengths[d.pk])))
        for d in documents
    ]


def open_gap(document: Document, start: int, stop: int, *, from_end: bool) -> Excerpt:
    """One step into a gap, and what is then left of it."""
    length = _lengths([document])[document.pk]
    gap = range(length)[start:stop]
    window = gap[-STEP:] if from_end else gap[:STEP]
    found = _read_windows({document.pk: [window]})[document.pk]
    return Excerpt(document, length, list(_stretches([window], found, gap.stop, gap.start)) if gap else [])


def starts_line(text: str, start: int) -> bool:
    before = text[max(start - 80, 0) : start]
    return "\n" in before[len(before.rstrip()) :]


def _lengths(documents: Sequence[Document]) -> dict[int, int]:
    last = Sentence.with_hidden.filter(document=OuterRef("pk")).order_by("-number").values("number")[:1]
    rows = Document.objects.filter(pk__in=[document.pk for document in documents])
    return {pk: 0 if number is None else number + 1 for pk, number in rows.values_list("pk", Subquery(last))}


def _windows(numbers: list[int], length: int) -> list[range]:
    """Ranges around the numbers. A gap of a few sentences takes more room than they would, so it closes."""
    windows: list[range] = []
    for number in sorted(numbers):
        start = number - CONTEXT if number > 2 * CONTEXT else 0
        stop = number + CONTEXT + 1 if number + 2 * CONTEXT + 1 < length else length
        if windows and start <= windows[-1].stop + CONTEXT:
            start = windows.pop().start
        windows.append(range(start, stop))
    return windows


def _read_windows(windows: Mapping[int, list[range]]) -> dict[int, dict[int, DocumentSentence]]:
    conditions = (
        Q(document=pk, number__gte=window.start, number__lt=window.stop)
        for pk, ranges in windows.items()
        for window in ranges
    )
    found: dict[int, dict[int, DocumentSentence]] = defaultdict(dict)
    # SQLite refuses an expression that is 1,000 deep.
    for chunk in chunks(conditions, 400):
        for passage in read_passages(Sentence.with_hidden.filter(Q(*chunk, _connector=Q.OR))):
            found[passage.document_id][passage.number] = passage
    return found


def _stretches(
    windows: list[range], found: dict[int, DocumentSentence], end: int, at: int = 0
) -> Iterator[Stretch]:
    for window in windows:
        if at < window.start:
            yield Stretch(at, window.start)
        if window:
            yield Stretch(window.start, window.stop, [found[number] for number in window])
        at = window.stop
    if at < end:
        yield Stretch(at, end)

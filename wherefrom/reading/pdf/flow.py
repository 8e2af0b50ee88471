"""The pages of a document as one text. What interrupts a sentence is moved out of it."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate, pairwise

from wherefrom.reading import markdown
from wherefrom.reading.pdf.columns import columns_of
from wherefrom.reading.pdf.geometry import PdfPage, WordRun, is_finished, main_size, merged, rows_of, runs_on
from wherefrom.reading.pdf.hyphens import LineJoiner
from wherefrom.reading.pdf.margins import mark_notes, remove_line_numbers, remove_running_lines
from wherefrom.reading.pdf.paragraphs import PageText, Typesetting, passages_of
from wherefrom.reading.pdf.tables import with_ruled_tables
from wherefrom.reading.texts import FileText
from wherefrom.text.blocks import UNFINISHED
from wherefrom.text.sentences import cut

# How many passages may stand between the halves of a sentence.
MOST_INTERRUPTIONS = 60
MASTHEAD_LINES = 8


def text_of(pages: list[PdfPage]) -> FileText:
    size = main_size(run for page in pages for run in page.runs)
    for page in pages:
        mark_notes(page, size)
        remove_line_numbers(page)
    edges = remove_running_lines(pages, size)
    columns = [list(columns_of(with_ruled_tables(page.runs, page.rules), page.rules)) for page in pages]
    every = [column for page in columns for column in page]
    usual = Typesetting(size, _leading(every, size), LineJoiner(run.text for runs in every for run in runs))
    passages: list[PageText] = []
    for number, page in enumerate(pages):
        passages += [_lone(line, number, size) for line in edges[number].lone if line.base > page.height / 2]
        for runs in columns[number]:
            for passage in passages_of(runs, page, number, usual):
                _add(passage, passages, usual)
        passages += [_lone(line, number, size) for line in edges[number].lone if line.base <= page.height / 2]
        for runs, is_in_margin in page.turned:
            for column in columns_of(runs, []):
                turned = passages_of(column, replace(page, rules=[]), number, usual)
                passages += [
                    replace(one, role="margin" if is_in_margin else one.role, size=0) for one in turned
                ]
    running = [line.text for line in edges[0].running] if pages else []
    stamps = [passage.text for passage in passages if passage.page == 0 and passage.role == "margin"]
    masthead = "\n".join([*running, *stamps][:MASTHEAD_LINES])
    return replace(_written(passages, len(pages), size), masthead=masthead)


def _lone(line: WordRun, page: int, size: float) -> PageText:
    return PageText(line.text, "margin" if line.size < 0.95 * size else "caption", page)


def _leading(columns: list[list[WordRun]], size: float) -> float:
    """Measured where a line runs on, since elsewhere the space may be a paragraph's."""
    drops = Counter(
        round((above.base - below.base) / size, 1)
        for runs in columns[:50]
        for above, below in pairwise(map(merged, rows_of(runs)))
        if above.size == below.size == size and runs_on(above.text, below.text)
    )
    return min(drops.most_common(1)[0][0], 3) if drops else 1.2


def _add(passage: PageText, passages: list[PageText], usual: Typesetting) -> None:
    start = _start_of(passage, passages, usual)
    if start is None:
        passages.append(passage)
        return
    if passage.page > _last_page(start) and passage.size > 0.95 * usual.size:
        start = _moved_to_page_end(start, passages)
    start.text = usual.joiner.ending(start.text, passage.text)
    if passage.page > _last_page(start):
        start.turns.append((len(start.text), passage.page))
    start.text += passage.text
    start.ends_full = passage.ends_full


def _start_of(passage: PageText, passages: list[PageText], usual: Typesetting) -> PageText | None:
    """The earlier passage whose last sentence this one finishes."""
    if passage.role != "text":
        return None
    # A capital or a figure may as well start something new, so then only notes and the like may lie between.
    is_certain, is_moved = passage.text.lstrip("(“‘")[:1].islower(), passage.heads_column
    for earlier in passages[: -MOST_INTERRUPTIONS - 1 : -1]:
        if _last_page(earlier) < passage.page - 2:
            break
        is_alike = abs(earlier.size / passage.size - 1) < 0.04
        if is_alike and (
            earlier.role == "text" or (earlier.role == "note" and passage.size < 0.95 * usual.size)
        ):
            is_open = not is_finished(earlier.text) or earlier.text.endswith(("e.g.", "i.e.", "et al."))
            is_cut = is_open and (earlier.ends_full or bool(UNFINISHED.search(earlier.text[-8:])))
            if is_certain and (is_cut or (is_open and is_moved and earlier is passages[-1])):
                return None if passage.starts_anew and passage.text[1:2] in ").(" else earlier
            if not is_certain:
                return earlier if is_cut and is_moved and not passage.starts_anew else None
        elif earlier.role == "heading" and not is_certain and earlier.size > 0.95 * passage.size:
            break
        is_moved = is_moved or not is_alike or earlier.role != "text"
    return None


def _last_page(passage: PageText) -> int:
    return passage.turns[-1][1] if passage.turns else passage.page


def _moved_to_page_end(passage: PageText, passages: list[PageText]) -> PageText:
    """Put the unfinished sentence after the notes of its page, so that each page is one stretch of text."""
    page = _last_page(passage)
    end = next(at for at in range(len(passages), 0, -1) if passages[at - 1].page <= page)
    if passages[end - 1] is passage:
        return passage
    begins = passage.turns[-1][0] if passage.turns else 0
    start = begins + cut(passage.text[begins:])[-1].start
    if start == begins:
        passages.insert(end, moved := replace(passage))
        passages.remove(passage)
        return moved
    passages.insert(end, moved := replace(passage, text=passage.text[start:], page=page, turns=[]))
    passage.text = passage.text[:start].rstrip()
    return moved


def _written(passages: list[PageText], pages: int, size: float) -> FileText:
    texts, boilerplate, length = [], [], 0
    # Where the text of each page ends.
    ends = [0] * pages
    for passage in passages:
        text = passage.text.replace("\xad", "-")
        if passage.role == "heading":
            text = markdown.heading(text, 1 if passage.size > 1.5 * size else 2)
        elif passage.role == "margin":
            boilerplate.append((length, length + len(text)))
        page = passage.page
        for offset, following in passage.turns:
            if passage.size > 0.95 * size:
                ends[page], page = length + offset, following
        texts.append(text)
        ends[page] = length = length + len(text) + 2
    whole = "\n\n".join(texts)
    starts = [min(end, len(whole)) for end in accumulate([0, *ends[:-1]], max)]
    return FileText(whole, boilerplate=tuple(boilerplate), pages=tuple(starts))

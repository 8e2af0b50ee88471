"""A file or a pasted text as a manuscript, and a manuscript as JSON."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from itertools import accumulate
from pathlib import PurePosixPath

from wherefrom.errors import Refusal
from wherefrom.reading import formats
from wherefrom.reading.archives import open_zip
from wherefrom.reading.decoding import decode
from wherefrom.reading.records import Corpus
from wherefrom.text.blocks import Kind, is_terminated
from wherefrom.text.characters import check_text
from wherefrom.text.kinds import LONGEST_HEADING
from wherefrom.text.sentences import spans_of
from wherefrom.writing.building import ONE_LINE
from wherefrom.writing.plain import plain_blocks
from wherefrom.writing.records import (
    Emphasis,
    Format,
    Inset,
    Manuscript,
    OriginalSentence,
    OwnNote,
    TablePlace,
    TextBlock,
)

MAX_BYTES = 100_000_000
MAX_CHARACTERS = 2_000_000
TEXT = {"", ".txt", ".text"}
SUFFIXES = sorted(formats.SUFFIXES)
MARKDOWN_SIGNS = re.compile(
    r"^#{1,6} \S|\*\*[^*\s][^*\n]{0,200}\*\*|\]\(https?://|^```|^\|? *:?-{3,}:? *\||^\[\^\w+\]:", re.MULTILINE
)
# A checker looks twice at a "heading", which may be a line that lacks its full stop. These are certain.
WHOLE: dict[str, Kind] = {"heading": "boilerplate", "row": "table", "contents": "boilerplate"}
# Tabs, bars and fences would make the cutter see a table or code inside a paragraph.
DISGUISE = str.maketrans("\t|`~", " /'-")


def read_manuscript(data: bytes, name: str) -> Manuscript:
    """The suffix of `name` gives the format. Text, and a name without a suffix, may be Markdown."""
    path = PurePosixPath(name)
    suffix = path.suffix.lower()
    if len(data) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 10**6} MB. Split it, or shrink its pictures.")
    if suffix == ".doc":
        raise Refusal(f"{name} is in Word's old format. Save it as .docx.")
    if suffix not in {*TEXT, *formats.SUFFIXES}:
        raise Refusal(f"{name} cannot be read as a draft. Use one of {', '.join(SUFFIXES)}.")
    if not data:
        raise Refusal(f"{name} is empty.")
    if data.startswith((b"%PDF-", b"{\\rtf")) or suffix not in {*TEXT, *formats.MARKDOWN, ".docx"}:
        text = next(formats.read_file(data, path, name, Corpus())).text.without_boilerplate
        _check_length(len(text), name)
        return _manuscript(name, "text", plain_blocks(text))
    if suffix == ".docx":
        return _word(data, name)
    return _typed(decode(data, name), name, suffix in formats.MARKDOWN)


def pasted_manuscript(text: str, name: str = "The text") -> Manuscript:
    """To hand it in, give `text.encode()` as the original."""
    return _typed(check_text(text, name), name, False)


def markdown_source(text: str) -> str:
    return re.sub("\r\n?", "\n", text)


def to_json(manuscript: Manuscript) -> str:
    return json.dumps(astuple(manuscript), ensure_ascii=False, separators=(",", ":"))


def from_json(stored: str) -> Manuscript:
    name, format, blocks, sentences, notes = json.loads(stored)
    return Manuscript(
        name,
        format,
        tuple(
            TextBlock(
                kind,
                text,
                level,
                marker,
                tuple(map(Emphasis._make, emphases)),
                tuple(map(Inset._make, insets)),
                place and TablePlace(place[0], place[1], place[2], tuple(place[3])),
            )
            for kind, text, level, marker, emphases, insets, place in blocks
        ),
        tuple(map(OriginalSentence._make, sentences)),
        tuple(map(OwnNote._make, notes)),
    )


def _word(data: bytes, name: str) -> Manuscript:
    from wherefrom.writing.word.blocks import WordDraft

    try:
        draft = WordDraft(data, name)
        # Every part is unpacked to hand the file back, so too much is refused before the work.
        if sum(member.file_size for member in open_zip(data, name).infolist()) > 3 * MAX_BYTES:
            raise Refusal(f"{name} unpacks to more than {3 * MAX_BYTES // 10**6} MB. Shrink its pictures.")
        return _manuscript(name, "docx", (one.block for one in draft.traced), draft.own_notes())
    except RecursionError:
        raise Refusal(f"{name}: its parts are nested too deep.") from None


def _typed(text: str, name: str, is_markdown: bool) -> Manuscript:
    _check_length(len(text), name)
    text = markdown_source(text.removeprefix("\ufeff"))
    if not is_markdown and not MARKDOWN_SIGNS.search(text):
        return _manuscript(name, "text", plain_blocks(text))
    from wherefrom.writing.markdown.blocks import MarkdownDraft
    from wherefrom.writing.markdown.earlier import without_earlier_check

    draft = MarkdownDraft(without_earlier_check(text))
    return _manuscript(name, "md", (one.block for one in draft.traced), (note for note, _ in draft.notes))


def _manuscript(
    name: str, format: Format, found: Iterable[TextBlock], notes: Iterable[OwnNote] = ()
) -> Manuscript:
    blocks = tuple(found)
    _check_length(sum(len(block.text) for block in blocks), name)
    sentences = tuple(sorted(_sentences(blocks), key=lambda one: (one.block, one.start)))
    if not sentences:
        raise Refusal(f"{name} holds no text.")
    return Manuscript(name, format, blocks, sentences, tuple(notes))


def _check_length(characters: int, name: str) -> None:
    if characters > MAX_CHARACTERS:
        raise Refusal(f"{name} holds more than {MAX_CHARACTERS:,} characters. Split it.")


def _sentences(blocks: Sequence[TextBlock]) -> Iterator[OriginalSentence]:
    """Prose is cut as one text, since a line without a full stop is told from a heading by its neighbours."""
    shown = []
    for place, block in enumerate(blocks):
        kind = "boilerplate" if _is_bold_heading(block) else WHOLE.get(block.kind)
        if kind or block.kind == "code":
            for line in re.finditer(r"(?s)\S(?:.*\S)?" if kind else r"\S(?:.*\S)?", block.text):
                if line[0].strip("| "):
                    yield OriginalSentence(line[0].translate(ONE_LINE), kind or "code", place, *line.span())
            shown.append(("# -", ""))
        else:
            shown.append(("- " if block.kind == "item" else "", block.text.translate(DISGUISE)))
    starts = [0, *accumulate(len(lead) + len(text) + 2 for lead, text in shown)]
    for start, end, kind in spans_of("\n\n".join(lead + text for lead, text in shown)):
        place = bisect_right(starts, start) - 1
        shift, text = starts[place] + len(shown[place][0]), blocks[place].text
        start, end = max(start - shift, 0), end - shift
        start += len(text[start:end]) - len(text[start:end].lstrip())
        if start < end and shown[place][1]:
            kind = "prose" if kind == "table" else kind
            yield OriginalSentence(text[start:end].translate(ONE_LINE), kind, place, start, end)


def _is_bold_heading(block: TextBlock) -> bool:
    text = block.text.strip()
    if block.kind != "paragraph" or len(text) > LONGEST_HEADING or is_terminated(text):
        return False
    return any(one.style == "bold" and one.end - one.start >= len(text.rstrip(":")) for one in block.emphases)

"""Cut a text into sentences: blocks first, then each block of prose by `sentencex`.

The spans are in order, never overlap, start and end on a visible character, and cover every
visible character of the text.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import sentencex

from wherefrom.text.blocks import CLOSERS, LIST_MARKER, NOTE_MARK, Block, Kind, find_blocks, is_terminated
from wherefrom.text.endings import item_starts, stops_after_abbreviations
from wherefrom.text.kinds import LINK_TARGET, is_boilerplate, is_code, is_heading
from wherefrom.text.languages import language_of

MAX_SENTENCE = 1000
# The library takes quadratic time on some scripts, so it sees a long block a window at a time.
WINDOW = 6000
LOOKAHEAD = 1000
EXTRACTABLE = ("prose", "list")

# The library keeps a quotation of any length in one piece, and ends a sentence at some line
# breaks, so it is shown a copy of equal length without either.
# One class comes first, so that the search can skip ahead. An apostrophe within a word stays.
HIDDEN = re.compile(r"[\"“”„«»*\n\r\t\xa0'‘’](?:(?<!['‘’])|(?<!\w.)|(?<!‘)(?!\w))")
# It also takes these words for abbreviations: Maine, number, article, Illinois, and the end of an address.
# And it takes a unit for an initial: "It rose 3 m. Boats came."
PLAIN_WORD = re.compile(
    r"\.(?= +[A-Z])(?:(?<= (?:me|no|mm)\.)|(?<= (?:may|art|arc|ill|fed|con|rep|min|etc)\.)"
    r"|(?<= (?:miss|reps)\.)|(?<=\.(?:gov|mil|int)\.)"
    r"|(?:(?<=\d [ghklmst]\.)|(?<=\d hr\.)|(?<=\d sec\.))(?= +[A-Z][a-z ]))"
)
# It cuts before each "(1)" and "(2)" within a sentence, and nowhere after them.
ENUMERATOR = re.compile(r" \(?(?:\d\d?|[a-z]|[ivx]{2,4})\)(?= )")
# Text copied from a page has its note marks as plain digits: "in one summer.12 It".
PLAIN_MARK = r"(?<=[a-z]{4}\.)\d{1,3}(?:[,–-]\d{1,3}){0,5}(?= [A-Z][a-z ])"
MARKED_STOP = re.compile(rf"([.!?…][\"”’')]?)(?=[^ a-zA-Z])(?:{NOTE_MARK.pattern}|{PLAIN_MARK})++")
TAIL = re.compile(
    rf"(?:{LINK_TARGET.pattern}|(?:{NOTE_MARK.pattern})(?:\([^()\s]{{1,500}}\))?|[{re.escape(CLOSERS)}]"
    rf"|{PLAIN_MARK}|[ \xa0\u202f]»(?!\w))*"
)
# iPhone, eBay, mRNA
SMALL_START = re.compile(r"[a-z]{1,3}[A-Z]")
# Many blocks are one sentence, and need no closer look. This finds . ! ? and all that is not plain English.
MAY_END = re.compile(r"[^\t-\r \"-\-/->@-~\xa0‘’“”–—]")
SPACE = re.compile(r"\s*")
SPEAKER = re.compile(r"(?:[A-Z][\w.]* ){1,3}(?:said|wrote|told \w+|[a-z]+ed)[.,]")
LAST_WORD = re.compile(r"(?<!\S)[^\W\d_]+\.$")
# What the library lacks: plural titles, titles in Arabic and Hindi, and German ordinals.
ABBREVIATION = re.compile(
    r"(?<!\S)(?:Govs|Reps|Sens|Gens|Drs|Profs|Messrs|Mme|[دأ]|डॉ|डा|प्रो|श्री|पं"
    r"|(?:[AaIi]m|[Zz]u[mr]|[Vv]om|[Bb]eim|[Dd]e[mnrs]|[Dd]as)\s\d{1,3})\.$"
)
TIME_AND_DAY = re.compile(r"[ap]\.m\.\s+(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,3}T|UTC)\b")
NUMBERING = re.compile(rf"(?:{LIST_MARKER.pattern})?(?:[*_]*(?:\d{{1,3}}(?:\.\d{{1,3}})*|[a-h])\.[*_)]*\s+)?")
UNSPACED_TERMINALS = "。！？"
PAUSES = [re.compile(pattern) for pattern in (r"\n", r"[;|]\s|；", r"[,:]\s|[，、]", r"\s")]


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


def cut(text: str) -> list[Span]:
    return list(spans_of(text))


def spans_of(text: str) -> Iterator[Span]:
    blocks = find_blocks(text)
    _refine_kinds(text, blocks)
    language = language_of(text)
    for block in blocks:
        prose = block.kind in EXTRACTABLE
        pieces = _sentences(text, block, language) if prose else [(block.start, block.end)]
        for piece in pieces:
            for start, end in _within_limit(text, *piece):
                furniture = prose and is_boilerplate(text[start:end])
                yield Span(start, end, "boilerplate" if furniture else block.kind)


def as_given(sentences: Sequence[str]) -> Iterator[Span]:
    """The spans of ready-cut sentences in their text, which holds one to a line."""
    start = 0
    for sentence in sentences:
        visible = sentence.strip()[:MAX_SENTENCE]
        kind: Kind = "blank" if not visible else "boilerplate" if is_boilerplate(visible) else "prose"
        yield Span(start, start + len(sentence), kind)
        start += len(sentence) + 1


def split(text: str) -> list[str]:
    return [text[start:end] for start, end, _ in spans_of(text)]


def _refine_kinds(text: str, blocks: list[Block]) -> None:
    punctuated = any(b.kind in EXTRACTABLE and is_terminated(b.last_line) for b in blocks)
    before_sentences = False
    for block in reversed(blocks):
        terminated = is_terminated(block.last_line)
        if block.kind in EXTRACTABLE and not terminated:
            content = text[block.start : block.end]
            if is_boilerplate(content[:MAX_SENTENCE]):
                continue
            if is_code(content):
                block.kind = "code"
            elif block.kind == "prose" and punctuated and is_heading(content, before_sentences):
                block.kind = "heading"
        before_sentences = terminated or block.kind != "prose"


def _sentences(text: str, block: Block, language: str) -> Iterator[tuple[int, int]]:
    whole = text[block.start : block.end]
    for start, end in pairwise([0, *item_starts(whole), len(whole)]):
        yield from _sentences_of_item(whole[start:end].rstrip(), block.start + start, language)


def _sentences_of_item(content: str, offset: int, language: str) -> Iterator[tuple[int, int]]:
    if not MAY_END.search(content, 0, len(content) - 1):
        yield offset, offset + len(content)
        return
    stops = _full_stops(content, _skip(NUMBERING, content, 0), language)
    start = 0
    for stop in sorted({*stops, *stops_after_abbreviations(content)}):
        end = _skip(TAIL, content, stop)
        following = _skip(SPACE, content, end)
        inside = start < stop and following < len(content) and not content[end - 1].isspace()
        if inside and _is_end(content, stop, end, following):
            yield offset + start, offset + end
            start = following
    yield offset + start, offset + len(content)


def _full_stops(content: str, position: int, language: str) -> Iterator[int]:
    """Where the library ends each sentence but the last."""
    while position < len(content):
        shown = _disguised(content[position : position + WINDOW + LOOKAHEAD])
        found = sentencex.get_sentence_boundaries(language, shown)[:-1]
        stops = [position + one["start_index"] + len(one["text"].rstrip()) for one in found]
        if position + len(shown) == len(content):
            yield from stops
            return
        stops = [stop for stop in stops if stop <= position + WINDOW]
        yield from stops
        position = max([position + WINDOW // 2, *stops])


def _disguised(text: str) -> str:
    text = LINK_TARGET.sub(lambda target: " " * len(target[0]), text)
    text = MARKED_STOP.sub(lambda marked: marked[1].ljust(len(marked[0])), text)
    text = HIDDEN.sub(" ", text)
    if ")" in text:
        text = ENUMERATOR.sub(lambda found: re.sub(r"\w", "_", found[0]), text)
    return PLAIN_WORD.sub("!", text)


def _is_end(content: str, stop: int, end: int, following: int) -> bool:
    """Overrule the library inside names such as `System.Net`, and before a continuation."""
    if following == end:
        return content[stop - 1] in UNSPACED_TERMINALS or _is_glued(content, end)
    if content[following] in ",;:.":
        return content[following + 1 : following + 2].isalpha()
    if content[stop - 1] in "?!" and end > stop and SPEAKER.match(content, following):
        return False
    if ABBREVIATION.search(content, max(0, stop - 9), stop) or TIME_AND_DAY.match(content, stop - 4):
        return False
    word = LAST_WORD.search(content, max(0, stop - 30), stop)
    if content[following].islower() and not SMALL_START.match(content, following):
        return word is not None and len(word[0]) > 4 and end == stop
    is_initial = word is not None and len(word[0]) == 2 and word[0].isupper()
    return not is_initial or content[stop - 2].isascii()


def _is_glued(content: str, at: int) -> bool:
    """Scraped paragraphs often lose the space between them: `it ended.The next`."""
    before, after = content[max(0, at - 25) : at], content[at : at + 25]
    return bool(re.search(r" [a-z]{2,}[.!?]”?$", before) and re.match(r"[A-Z][a-z]*,? ", after))


def _within_limit(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Break an over-long sentence at the strongest pause in the second half of each piece."""
    while end - start > MAX_SENTENCE:
        stop = limit = start + MAX_SENTENCE
        for pause in PAUSES:
            if found := list(pause.finditer(text, start + MAX_SENTENCE // 2, limit)):
                stop = found[-1].end()
                break
        yield start, start + len(text[start:stop].rstrip())
        start = _skip(SPACE, text, stop)
    yield start, end


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position

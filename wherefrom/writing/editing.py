"""A manuscript's sentences as they now stand, and the smallest changes that lead there."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.claims import claims_of
from wherefrom.evidence.verdicts.records import Claim
from wherefrom.text.characters import check_text
from wherefrom.text.sentences import split
from wherefrom.writing.building import cell_spans
from wherefrom.writing.records import (
    CurrentSentence,
    Emphasis,
    Inset,
    Manuscript,
    OriginalSentence,
    TextBlock,
)

MAX_EDIT = 5000
TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
# Words added after these take them on, as in a word processor. A link or a power ends where it did.
SPREADING = ("bold", "italic", "underline")
# XML has no way to write these.
CONTROL = re.compile("[\0-\x08\x0e-\x1f\ufffe\uffff]")


class Change(NamedTuple):
    """`text` takes the place of a stretch of a block's original text."""

    start: int
    end: int
    text: str


class Placed(NamedTuple):
    """A current sentence in its block's current text. `number` is its place among those given."""

    number: int
    start: int
    end: int


@dataclass(frozen=True)
class EditedBlock:
    """A block as it now reads. `dropped` lists the original's insets that went with a removed sentence."""

    original: TextBlock
    block: TextBlock
    changes: tuple[Change, ...]
    sentences: tuple[Placed, ...]
    dropped: frozenset[int] = frozenset()

    @property
    def is_removed(self) -> bool:
        return bool(self.changes) and not self.sentences and not self.block.insets


def unedited(manuscript: Manuscript) -> list[CurrentSentence]:
    return [CurrentSentence(number, one.text) for number, one in enumerate(manuscript.sentences)]


def reworded(manuscript: Manuscript, original: int, typed: str) -> list[str]:
    """The sentences that a person typed in place of one. None if they typed nothing."""
    if len(typed) > MAX_EDIT:
        raise Refusal(f"An edit holds at most {MAX_EDIT:,} characters.")
    text = re.sub(r"[^\S\xa0\u202f]+", " ", CONTROL.sub("", check_text(typed, "The sentence"))).strip()
    sentence = manuscript.sentences[original]
    kind = manuscript.blocks[sentence.block].kind
    if not text.strip("| " if kind == "row" else None):
        return []
    if kind == "row":
        return [_row(text, len(cell_spans(sentence.text)))]
    return [text] if kind in ("heading", "code", "contents") else split(text)


def claims_in(manuscript: Manuscript, sentences: Iterable[CurrentSentence]) -> list[Claim]:
    """One claim for each sentence, with the sentences before it or its table's head."""
    stream: list[tuple[str, str]] = []
    wanted, table = [], None
    for sentence in sentences:
        original = manuscript.sentences[sentence.original]
        block = manuscript.blocks[original.block]
        if block.kind == "heading":
            # Marked, so that it is context for what follows and is never taken for a statement.
            stream.append((f"# {sentence.text}", "heading"))
        else:
            if block.place and table not in (None, block.place.table):
                stream.append(("", "blank"))
            stream.append((sentence.text, original.kind))
        table = block.place.table if block.place else None
        wanted.append(len(stream) - 1)
    claims = list(claims_of(stream))
    return [claims[at] for at in wanted]


def edited_blocks(manuscript: Manuscript, sentences: Sequence[CurrentSentence]) -> list[EditedBlock]:
    """One for each block of the manuscript."""
    standing: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for place, sentence in enumerate(sentences):
        if text := CONTROL.sub("", sentence.text).strip():
            standing[sentence.original].append((place, text))
    slots: dict[int, list[tuple[OriginalSentence, list[tuple[int, str]]]]] = defaultdict(list)
    for number, original in enumerate(manuscript.sentences):
        slots[original.block].append((original, standing[number]))
    return list(_renumbered(_edited(block, slots[place]) for place, block in enumerate(manuscript.blocks)))


def _renumbered(blocks: Iterable[EditedBlock]) -> Iterator[EditedBlock]:
    """A numbered list closes the gap that a removed item leaves."""
    lists: dict[int, tuple[int, int]] = {}
    for edited in blocks:
        block = edited.block
        if found := re.search(r"\d{1,9}", block.marker):
            number, (last, removed) = int(found[0]), lists.get(block.level, (0, 0))
            removed *= number == last + 1
            lists[block.level] = number, removed + edited.is_removed
            marker = block.marker.replace(found[0], str(number - removed))
            edited = replace(edited, block=replace(block, marker=marker))
        yield edited


def _row(text: str, columns: int) -> str:
    cells = text.removeprefix("|").removesuffix("|").split("|")
    if len(cells) != columns:
        raise Refusal(f"This row has {columns} cells. Keep a | between each two, and add no others.")
    return "| " + " | ".join(cell.strip() for cell in cells) + " |"


def _edited(block: TextBlock, slots: Sequence[tuple[OriginalSentence, list[tuple[int, str]]]]) -> EditedBlock:
    changes: list[Change] = []
    placed: list[Placed] = []
    dropped: set[int] = set()
    last_kept = max((at for at, (_, texts) in enumerate(slots) if texts), default=-1)
    shift = 0
    for at, (old, texts) in enumerate(slots):
        if texts:
            own = list(_changes(block, old, " ".join(text for _, text in texts)))
            wording = applied(block.text, own, old.start, old.end)
            placed += _placed(wording, old.start + shift, texts)
        else:
            # The space after it goes too or, at the block's end, the space before it.
            start = slots[at - 1][0].end if at > last_kept and at else old.start
            own = [Change(start, slots[at + 1][0].start if at < last_kept else old.end, "")]
            dropped |= {
                n for n, inset in enumerate(block.insets) if block.kind == "row" or _belongs(inset, old)
            }
        changes += own
        shift += sum(len(text) - end + start for start, end, text in own)
    new = _changed(block, changes, dropped) if changes else block
    return EditedBlock(block, new, tuple(changes), tuple(placed), frozenset(dropped))


def applied(text: str, changes: Iterable[Change], start: int, end: int) -> str:
    pieces = []
    for change in changes:
        pieces += [text[start : change.start], change.text]
        start = change.end
    return "".join(pieces) + text[start:end]


def _belongs(inset: Inset, sentence: OriginalSentence) -> bool:
    """A note that stayed behind would seem to be the source of the sentence before."""
    return inset.kind == "note" and sentence.start < inset.at <= sentence.end


def _placed(wording: str, start: int, texts: Sequence[tuple[int, str]]) -> Iterator[Placed]:
    """The wording keeps the original's spaces, so sentences are found in it by their other characters."""
    if len(texts) == 1:
        yield Placed(texts[0][0], start, start + len(wording))
        return
    seen, count = [at for at, letter in enumerate(wording) if not letter.isspace()], 0
    for number, text in texts:
        first, count = count, count + len("".join(text.split()))
        yield Placed(number, start + seen[first], start + seen[count - 1] + 1)


def _changes(block: TextBlock, old: OriginalSentence, new: str) -> Iterator[Change]:
    if new == old.text:
        return
    if block.kind != "row":
        yield from _differences(old.text, new, old.start)
        return
    cells = cell_spans(old.text)
    new = _row(new, len(cells))
    for (start, end), (first, last) in zip(cells, cell_spans(new), strict=True):
        if old.text[start:end].strip() != new[first:last]:
            yield from _differences(old.text[start:end], new[first:last], old.start + start)


def _differences(old: str, new: str, shift: int) -> Iterator[Change]:
    """Word by word, so that what was kept keeps its formatting. One space is as good as another."""
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    starts = list(accumulate(map(len, before), initial=shift))
    one, other = ([" " if token.isspace() else token for token in tokens] for tokens in (before, after))
    for what, start, end, first, last in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        if what != "equal":
            yield Change(starts[start], starts[end], "".join(after[first:last]))


def model_letter(block: TextBlock, change: Change) -> int:
    """The original letter whose formatting new text takes: the first it replaces, or a neighbour."""
    if change.start < change.end or change.start == 0:
        return change.start
    before = change.start - 1
    ends_here = any(one.end == change.start and one.style not in SPREADING for one in block.emphases)
    opens = block.text[before].isspace() or ends_here
    at_cell_end = block.kind == "row" and block.text.startswith(" |", change.start)
    return change.start if opens and change.start < len(block.text) and not at_cell_end else before


def _changed(block: TextBlock, changes: Sequence[Change], dropped: set[int]) -> TextBlock:
    models: list[float] = []
    at = 0
    for change in changes:
        model = model_letter(block, change)
        models += [*range(at, change.start), *[model + 0.5 * (model < change.start)] * len(change.text)]
        at = change.end
    models += range(at, len(block.text))
    emphases = (
        Emphasis(
            bisect_left(models, start), bisect_left(models, end - 0.5 * (style not in SPREADING)), style, to
        )
        for start, end, style, to in block.emphases
    )
    insets = (
        inset._replace(at=_moved(inset.at, changes))
        for number, inset in enumerate(block.insets)
        if number not in dropped
    )
    return replace(
        block,
        text=applied(block.text, changes, 0, len(block.text)),
        emphases=_joined(one for one in emphases if one.start < one.end),
        insets=tuple(insets),
    )


def _joined(emphases: Iterable[Emphasis]) -> tuple[Emphasis, ...]:
    """Two alike become one when the words between them go."""
    ending: dict[tuple[int, str, str], Emphasis] = {}
    for one in emphases:
        before = ending.pop((one.start, one.style, one.target), one)
        ending[one.end, one.style, one.target] = one._replace(start=before.start)
    return tuple(ending.values())


def _moved(at: int, changes: Sequence[Change]) -> int:
    """An inset follows the words that replace those before it, and precedes words added at its place."""
    return at + sum(len(text) - (min(end, at) - start) for start, end, text in changes if start < at)

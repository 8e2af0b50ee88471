"""Where a statement follows a source sentence but for a word or two.

Among forty words that agree, the model overlooks the one that does not. Shown just that phrase, it sees it.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from wherefrom.evidence.verdicts.records import Part
from wherefrom.text.terms import is_number, term
from wherefrom.text.words import placed_tokens

# In words: the most that may differ, the fewest around them that must agree, and the most shown on a side.
LONGEST, LEAST_FRAME, SHOWN = 3, 3, 4
MOST_REWORDINGS = 3


class Rewording(NamedTuple):
    """The source has `original` where the statement has `part`. `said` and `stated` are the two phrases."""

    part: Part
    original: str
    said: str
    stated: str
    frame: int


def rewordings(statement: str, sources: Sequence[str]) -> list[Rewording]:
    """The best framed first, and one for each part."""
    everywhere = f" {' '.join(_stems(' '.join(sources)))} "
    found: list[Rewording] = []
    each = (one for source in sources for one in _against(statement, source, everywhere))
    for one in sorted(each, key=lambda one: -one.frame):
        if all(one.part.end <= other.part.start or other.part.end <= one.part.start for other in found):
            found.append(one)
    return found[:MOST_REWORDINGS]


def _against(statement: str, source: str, everywhere: str) -> Iterator[Rewording]:
    own, theirs = list(placed_tokens(statement)), list(placed_tokens(source))
    stems = _stems(statement)
    blocks = [(0, 0, 0), *SequenceMatcher(None, stems, _stems(source), autojunk=False).get_matching_blocks()]
    for (a, b, before), (end, their_end, after) in pairwise(blocks):
        start, their_start = a + before, b + before
        if not (0 < end - start <= LONGEST and 0 < their_end - their_start <= LONGEST):
            continue
        changed = [found for token in own[start:end] if (found := term(token[0]))]
        if before + after < LEAST_FRAME or not changed or any(map(is_number, changed)):
            continue
        # Another sentence may have the phrase just as the statement has it.
        if f" {' '.join(stems[max(start - 1, 0) : end + 1])} " in everywhere:
            continue
        part = Part(own[start].start(), own[end - 1].end())
        left = statement[own[start - min(before, SHOWN)].start() : part.start]
        right = statement[part.end : own[end - 1 + min(after, SHOWN)].end()]
        original = source[theirs[their_start].start() : theirs[their_end - 1].end()]
        stated = statement[part.start : part.end]
        yield Rewording(part, original, left + original + right, left + stated + right, before + after)


def _stems(text: str) -> list[str]:
    return [term(token[0]) or token[0].casefold() for token in placed_tokens(text)]

"""Right-to-left text. A PDF holds glyphs where they stand, so the order of reading has to be restored."""

import re
import unicodedata
from itertools import groupby
from operator import itemgetter

from wherefrom.reading.typography import Piece

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f4\u0620-\u064a\u066e-\u06d5\u06fa-\u08c9\ufb1d-\ufdff\ufe70-\ufefc]")
ALEFS = "اأإآٱ"
# Over one letter for each piece: R and L are words of each direction, N a number, S a sign of one, _ a space.
LEFT_TO_RIGHT_STRETCH = re.compile(r"L(?:[^R]*[LN])?|S?N(?:[.S]N)*S?")
RIGHT_TO_LEFT_STRETCH = re.compile(r"R(?:[^L]*R)?")
BRACKETS = {sign: pair for pair in ("()", "[]", "{}", "«»") for sign in pair}


def direction_of(text: str) -> str:
    kind = unicodedata.bidirectional(text[0])
    return {"R": "R", "AL": "R", "NSM": "R", "L": "L", "EN": "N", "AN": "N", "ET": "S", "WS": "_"}.get(
        kind, "."
    )


def is_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def spelled(glyphs: list[tuple[str, float]]) -> str:
    """One word from its letters and their places, as PDFium lists them.

    PDFium turns a word round letter by letter, and with it the letters that share one glyph, unless it took
    them from a presentation form. The only common one of those is lam with alef.
    """
    letters = [glyph for glyph in glyphs if not unicodedata.combining(glyph[0])] or glyphs[:1]
    shapes = {place: "".join(letter for letter, _ in same) for place, same in groupby(letters, itemgetter(1))}
    if len(shapes) == 1 and len(letters) > 3:
        return "".join(letter for letter, _ in glyphs)  # The file spells the word out itself.
    shapes = {place: s if s[0] == "ل" and s[-1] in ALEFS else s[::-1] for place, s in shapes.items()}
    for sign, place in (glyph for glyph in glyphs if glyph not in letters):
        shapes[min(shapes, key=lambda other: abs(other - place))] += sign
    return "".join(shapes[place] for place in sorted(shapes, reverse=True))


def in_reading_order(pieces: list[Piece]) -> list[Piece]:
    """From the pieces of a line as they stand from left to right, each of one direction."""
    if is_right_to_left("".join(piece.text for piece in pieces)):
        return _with_scripts_apart(_with_brackets_mended(_backwards(pieces)))
    for stretch in RIGHT_TO_LEFT_STRETCH.finditer(_directions(pieces)):
        pieces[stretch.start() : stretch.end()] = _backwards(pieces[stretch.start() : stretch.end()])
    return pieces


def _directions(pieces: list[Piece]) -> str:
    # Arabic shows the sign of 40% to the left of the number.
    kinds = [direction_of(piece.text) for piece in pieces]
    for at, piece in enumerate(pieces[:-1]):
        if piece.text in "%٪" and kinds[at + 1] == "N":
            kinds[at] = "."
    return "".join(kinds)


def _backwards(pieces: list[Piece]) -> list[Piece]:
    for stretch in LEFT_TO_RIGHT_STRETCH.finditer(_directions(pieces)):
        pieces[stretch.start() : stretch.end()] = pieces[stretch.start() : stretch.end()][::-1]
    return pieces[::-1]


def _with_brackets_mended(pieces: list[Piece]) -> list[Piece]:
    """Programs disagree on whether a mirrored bracket is named for its look, so its neighbours decide."""
    directions = f"_{_directions(pieces)}_"
    for at, piece in enumerate(pieces):
        before, after = directions[at] in "RLNS", directions[at + 2] in "RLNS"
        if piece.text in BRACKETS and before != after:
            pieces[at] = Piece(BRACKETS[piece.text][before], piece.position)
    return pieces


def _with_scripts_apart(pieces: list[Piece]) -> list[Piece]:
    """Word processors often draw the space after a Latin word on its other side."""
    for found in reversed(list(re.finditer("LR", _directions(pieces)))):
        pieces.insert(found.start() + 1, Piece(" "))
    return pieces

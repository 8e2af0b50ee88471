"""What position and font say, kept in plain text: 10⁶, H₂O, a note mark [1], a Symbol font’s − and ≥."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

Position = Literal["normal", "raised", "lowered", "note"]

RAISED = dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
LOWERED = dict(zip("0123456789+-−–=()aeoxhklmnpstij", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ", strict=True))
# 1st, 2e, 3º, Mme and ® mean the same on the line.
ENDING = re.compile(r"(?i:st|nd|rd|th)|e|er|re|ère|ème|nde?|me|lle|[oa]s?")
SIGNS = re.compile(r"[^\w+\-−–=()\[\]]+|[ºª⁰¹²³⁴-⁹]+|\[.*\]")
NOTE_NUMBERS = re.compile(r"\d{1,3}(?: ?[,–-] ?\d{1,3})+")
NOTE_LABEL = re.compile(r"\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})\)?")
PAUSE = tuple('.,;:!?"”’»%')

# The characters at codes 0x20 to 0x7E and 0xA0 to 0xFE of Adobe's Symbol encoding.
SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
SYMBOL_HIGH = (
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\ufffd⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
SYMBOL = dict(zip([*range(0x20, 0x7F), *range(0xA0, 0xFF)], SYMBOL_LOW + SYMBOL_HIGH, strict=True))
WINGDINGS = {
    **dict(zip(b"JKLlno\x9f\xa7\xa8\xd8\xfb\xfc\xfd\xfe", "☺😐☹●■□•▪☐➢✗✓☒☑", strict=True)),
    **dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea", "←→↑↓←→↑↓", strict=True)),
}
# Office stores a symbol font's characters in the private use area, this far above their codes.
PRIVATE = 0xF000
PRIVATE_CHARACTER = re.compile("[\uf020-\uf0ff]")


class Piece(NamedTuple):
    """Text in one position. A `note` is the label of a footnote or endnote."""

    text: str
    position: Position = "normal"


def line_of(pieces: Iterable[Piece]) -> str:
    written: list[str] = []
    for position, group in groupby((piece for piece in pieces if piece.text), lambda piece: piece.position):
        texts = [piece.text for piece in group]
        if position == "note":
            written += map(note_mark, texts)
        elif position == "raised":
            written.append(superscript("".join(texts), written[-1] if written else ""))
        else:
            written.append(subscript("".join(texts)) if position == "lowered" else "".join(texts))
    return "".join(written)


def superscript(text: str, before: str = "") -> str:
    """Raised text that follows `before`: 10⁶, 1st, x^(a+b), or a note mark where no power can stand."""
    core = text.strip()
    if not core or SIGNS.fullmatch(core):
        return text
    if NOTE_LABEL.fullmatch(core) and before.endswith(PAUSE):
        return text.replace(core, note_mark(core))
    if NOTE_NUMBERS.fullmatch(core) and not re.search(r"\b10$", before[-3:]):
        return text.replace(core, note_mark(core))
    if ENDING.fullmatch(core) and core != "a" and re.search(r"(?:\d|\b[MNn]|[IVX])$", before[-2:]):
        return text
    if core in ("TM", "SM"):
        return text.replace(core, "™" if core == "TM" else "℠")
    return text.replace(core, power(core))


def subscript(text: str) -> str:
    core = text.strip()
    return text.replace(core, index(core)) if core else text


def power(text: str) -> str:
    text = text.strip()
    return text if SIGNS.fullmatch(text) and text != "∞" else _shifted(text, RAISED, "^")


def index(text: str) -> str:
    text = text.strip()
    # Few letters have a lowered form, and a search would miss a word made of them.
    forms = {} if re.search("[a-z]{2}", text) else LOWERED
    return text if SIGNS.fullmatch(text) and text != "∞" else _shifted(text, forms, "_")


def note_mark(label: str) -> str:
    label = label.strip().strip("[]()")
    return f"[{label}]" if label else ""


def in_font(text: str, font: str) -> str:
    """What `font` shows for `text`. A private character in any other font is taken for one of Symbol."""
    name = font.lower().strip("\"' ")
    if re.fullmatch(r"(?:\w+\+)?symbol(?: ?mt)?", name):
        return "".join(SYMBOL.get(_code(character), character) for character in text)
    if name.startswith(("wingdings", "webdings")):
        known = WINGDINGS if name in ("wingdings", "wingdings-regular") else {}
        return "".join(c if c.isspace() or _code(c) > 0xFF else known.get(_code(c), "•") for c in text)
    if text.isascii():
        return text
    return PRIVATE_CHARACTER.sub(lambda found: SYMBOL.get(_code(found[0]), found[0]), text)


def _code(character: str) -> int:
    code = ord(character)
    return code - PRIVATE if PRIVATE <= code <= PRIVATE + 0xFF else code


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    if all(character in forms for character in text):
        return "".join(forms[character] for character in text)
    return sign + (text if len(text) == 1 else f"({text})")

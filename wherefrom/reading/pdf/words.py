"""The words that a person sees on a page, taken from PDFium. Calls are slow, so it is asked by the word."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, repeat
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from wherefrom.reading.pdf.directions import RIGHT_TO_LEFT, direction_of, spelled
from wherefrom.reading.pdf.drawings import Box, Drawing, Picture, drawing_of, joined_rules
from wherefrom.reading.pdf.geometry import Font, PdfPage, Rule, Word, runs_of
from wherefrom.reading.typography import PRIVATE_CHARACTER, in_font

# PDFium gives a hyphen at a line's end as a control character, with no break after it.
TOKEN = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
# A glyph that the font does not name comes as NUL, which the author cannot remove.
CONTROLS = dict.fromkeys(range(32), "\ufffd") | {2: "-", 0xFFFE: "-"} | dict.fromkeys((0x200B, 0xFEFF), "")
PRESENTATION_FORMS = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
# TeX draws an accent and its letter as two glyphs.
ACCENTS = dict(
    zip(
        "`´¨ˆ˜¯˘˙˚˝ˇ¸",
        "\u0300\u0301\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
# Rows of dots that lead the eye to a cell, and marks of direction.
NOT_TEXT = re.compile(r"(?:[.·…] ?){5,}|[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
DIGIT = re.compile(r"[0-9]")
BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx", re.IGNORECASE)
ITALIC = re.compile(r"ital|obli|cmti|-it$", re.IGNORECASE)
SMALLEST_LEGIBLE = 1.5
PALE = 235
MOST_AREAS = 50


class Pen(NamedTuple):
    """How one piece of text is drawn."""

    font: Font
    name: str
    # Anticlockwise, in degrees.
    angle: int
    is_pale: bool
    is_unpainted: bool


def read_page(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> PdfPage:
    drawing = drawing_of(page)
    reader = _WordReader(text, drawing)
    by_angle: dict[int, list[Word]] = defaultdict(list)
    for word, pen in _visible(list(reader.words()), page, drawing):
        by_angle[pen.angle].append(word)
    # Slanted text is a watermark or a stamp.
    angles = [angle for angle in by_angle if angle % 90 == 0] or list(by_angle)
    main = max(angles, key=lambda angle: sum(len(word.text) for word in by_angle[angle]), default=0)
    left, bottom, right, top = _turned(page.get_bbox(), main)
    words = by_angle[main] if main else _with_bullets(by_angle[main], drawing.dots[:MOST_AREAS])
    turned = [
        (runs_of(by_angle[angle]), _is_in_margin(by_angle[angle], angle, main, left, right))
        for angle in angles
        if angle != main
    ]
    for word in words:
        word.left, word.right, word.base = word.left - left, word.right - left, word.base - bottom
    rules = [rule._replace(height=rule.height - bottom) for rule in _rules(drawing, main)]
    rules = [Rule(rule.height, rule.left - left, rule.right - left) for rule in rules]
    return PdfPage(right - left, top - bottom, runs_of(words), rules, turned)


class _WordReader:
    def __init__(self, text: pypdfium2.PdfTextPage, drawing: Drawing) -> None:
        self.raw, self.drawing = text.raw, drawing
        codes = map(pdfium.FPDFText_GetUnicode, repeat(self.raw), range(text.count_chars()))
        self.text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
        self.text = NOT_TEXT.sub(lambda found: "\n" * len(found[0]), self.text)
        self.has_right_to_left = bool(RIGHT_TO_LEFT.search(self.text))
        self.pens: dict[bytes, Pen] = {}
        self.rules: dict[int, list[Rule]] = {}
        self.box, self.x, self.y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        self.edges = [ctypes.c_double() for _ in range(4)]
        self.accented: dict[int, str] = {}
        self.text = ACCENT.sub(self._place_accent, self.text)

    def _place_accent(self, accent: re.Match[str]) -> str:
        left, bottom, right, _ = self._ink(accent.start(), 0)
        for at in range(max(accent.start() - 100, 0), min(accent.end() + 5, len(self.text))):
            if self.text[at].isalpha() and self.text[at] not in ACCENTS:
                x0, y0, x1, y1 = self._ink(at, 0)
                if x0 < (left + right) / 2 < x1 and abs(bottom - y1) < 1.5 * (y1 - y0) > abs(bottom - y0) - 3:
                    self.accented[at] = self.text[at].replace("ı", "i") + ACCENTS[accent[0]]
                    return "\n"
        return accent[0]

    def words(self) -> Iterator[tuple[Word, Pen]]:
        found = [part for token in TOKEN.finditer(self.text) for part in self._parts(*token.span())]
        struck = self._strikes(found) if self.drawing.strokes else {}
        for start, end, word, pen in found:
            if rules := struck.get(start):
                yield from self._unstruck(start, end, pen, rules)
            elif word.text:
                yield word, pen

    def _parts(self, start: int, end: int) -> Iterator[tuple[int, int, Word, Pen]]:
        """A stretch without spaces, cut where its font, baseline or direction changes."""
        source = pdfium.FPDFText_GetTextObject
        first = bytes(source(self.raw, start))
        pen = self._pen(start, first)
        is_plain = not self.has_right_to_left and (
            end - start == 1 or first == bytes(source(self.raw, end - 1))
        )
        if is_plain and not any(
            self._shift(digit.start(), pen) for digit in DIGIT.finditer(self.text, start, end)
        ):
            yield start, end, self._word(start, end, pen), pen
            return
        for (pen, shift, *_), same in groupby(range(start, end), self._manner):
            places = list(same)
            word = self._word(places[0], places[-1] + 1, pen)
            if shift:
                word.base += shift * pen.font.size
                word.font = pen.font._replace(size=round(0.7 * pen.font.size, 1))
            yield places[0], places[-1] + 1, word, pen

    def _shift(self, at: int, pen: Pen) -> float:
        """Many fonts have raised and lowered digits of their own, which only their ink gives away."""
        if self.text[at] in "-−+" and DIGIT.match(self.text, at + 1):
            return self._shift(at + 1, pen)
        if not DIGIT.match(self.text, at):
            return 0
        base = self._origin(at, pen.angle)[1]
        bottom, top = ((y - base) / pen.font.size for y in self._ink(at, pen.angle)[1::2])
        return 0.35 if bottom > 0.2 else -0.15 if bottom < -0.05 and 0.05 < top < 0.36 else 0

    def _manner(self, at: int) -> tuple[Pen, float, int, str | int]:
        at -= "\udc00" <= self.text[at] <= "\udfff" and at > 0
        pen = self._pen(at, bytes(pdfium.FPDFText_GetTextObject(self.raw, at)))
        direction = direction_of(self.text[at]) if self.has_right_to_left else "L"
        if direction == "R":
            return pen, 0, 0, direction
        base = round(self._origin(at, pen.angle)[1])
        return pen, self._shift(at, pen), base, at if direction in ".S" else direction

    def _word(self, start: int, end: int, pen: Pen) -> Word:
        text = self.text[start:end]
        if self.accented:
            text = "".join(self.accented.get(at, self.text[at]) for at in range(start, end))
        left, base = self._origin(start, pen.angle)
        if self.has_right_to_left:
            spans = [(self._origin(at, pen.angle)[0], self._end(at, pen.angle)) for at in range(start, end)]
            left, right = min(span[0] for span in spans), max(span[1] for span in spans)
            if direction_of(text) == "R":
                text = spelled([(self.text[at], self._place(at, pen.angle)) for at in range(start, end)])
            beside = [at for at in (start - 1, end) if self.text[at : at + 1] in (" ", "\xa0")]
            ahead = (left - self._origin(at, pen.angle)[0] for at in beside)
            spaced = text[0].isalpha() and any(1 < distance < 0.45 * pen.font.size for distance in ahead)
        else:
            spaced = self.text[start - 1] in " \xa0" and not (self.accented and self._is_beside_accent(start))
            right = max(left, self._end(end - 1, pen.angle))
        if not (text.isascii() and text.isprintable()) or "`" in text:
            text = _plain(text, pen.name)
        return Word(text, left, right, base, pen.font, spaced)

    def _place(self, at: int, angle: int) -> float:
        """The middle of a glyph's ink. A vowel sign has no width, and may start anywhere."""
        return sum(self._ink(at, angle)[::2]) / 2

    def _ink(self, at: int, angle: int) -> Box:
        left, right, bottom, top = self.edges
        pdfium.FPDFText_GetCharBox(self.raw, at, left, right, bottom, top)
        return _turned((left.value, bottom.value, right.value, top.value), angle)

    def _is_beside_accent(self, start: int) -> bool:
        """PDFium invents a space where the pen jumps back to put an accent on a letter."""
        is_near = self.text[start - 2] == "\n" or any(
            at in self.accented for at in range(start - 3, start + 1)
        )
        return is_near and bool(pdfium.FPDFText_IsGenerated(self.raw, start - 1))

    def _origin(self, at: int, angle: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self.raw, at, self.x, self.y)
        return _turned_point(self.x.value, self.y.value, angle) if angle else (self.x.value, self.y.value)

    def _end(self, at: int, angle: int) -> float:
        pdfium.FPDFText_GetLooseCharBox(self.raw, at, box := self.box)
        return _turned((box.left, box.bottom, box.right, box.top), angle)[2] if angle else float(box.right)

    def _pen(self, at: int, source: bytes) -> Pen:
        if source not in self.pens:
            pdfium.FPDFText_GetMatrix(self.raw, at, m := pdfium.FS_MATRIX())
            size = pdfium.FPDFText_GetFontSize(self.raw, at)
            pdfium.FPDFText_GetFontInfo(self.raw, at, name := ctypes.create_string_buffer(200), 200, None)
            red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
            pdfium.FPDFText_GetFillColor(self.raw, at, red, green, blue, alpha)
            mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self.raw, at))
            is_pale = min(red.value, green.value, blue.value) > PALE or alpha.value < 255 - PALE
            self.pens[source] = _pen(size, (m.a, m.b, m.c, m.d), name.value, is_pale, mode)
        return self.pens[source]

    def _strikes(self, found: list[tuple[int, int, Word, Pen]]) -> dict[int, list[Rule]]:
        """The rules through each word. One that reaches past the text is a chart's or a form's line."""
        crossed: dict[Rule, list[tuple[int, Word]]] = defaultdict(list)
        for start, _, word, pen in found:
            if pen.angle not in self.rules:
                self.rules[pen.angle] = sorted(_rules(self.drawing, pen.angle))
            rules, size = self.rules[pen.angle], pen.font.size
            low, high = (bisect_left(rules, (word.base + share * size,)) for share in (0.15, 0.5))
            for rule in rules[low:high]:
                if rule.left < word.right and word.left < rule.right:
                    crossed[rule].append((start, word))
        struck = defaultdict(list)
        for rule, words in crossed.items():
            covered = sum(word.right - word.left + 0.6 * word.font.size for _, word in words)
            if covered > 0.9 * (rule.right - rule.left):
                for start, _ in words:
                    struck[start].append(rule)
        return struck

    def _unstruck(self, start: int, end: int, pen: Pen, rules: list[Rule]) -> Iterator[tuple[Word, Pen]]:
        def is_struck(at: int) -> bool:
            middle = (self._origin(at, pen.angle)[0] + self._end(at, pen.angle)) / 2
            return any(rule.left < middle < rule.right for rule in rules)

        for struck, same in groupby(range(start, end), is_struck):
            places = list(same)
            word = self._word(places[0], places[-1] + 1, pen)
            if struck:
                word.text = ""
            yield word, pen


@cache
def _pen(size: float, matrix: Box, raw_name: bytes, is_pale: bool, mode: int) -> Pen:
    a, b, c, d = (size * entry for entry in matrix)
    height = abs(a * d - b * c) / (math.hypot(a, b) or 1)
    angle = round(math.degrees(math.atan2(b, a)))
    # The text layer of a scan follows the slight slant of the paper.
    square = 90 * round(angle / 90)
    angle = (square if abs(angle - square) < 6 else angle) % 360
    name = raw_name.decode(errors="replace").rpartition("+")[2]
    bold = bool(BOLD.search(name)) or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    font = Font(max(round(height, 1), 0.1), bold, bool(ITALIC.search(name)))
    return Pen(font, name, angle, is_pale, mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)


def _plain(text: str, font: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(CONTROLS)
    text = PRIVATE_CHARACTER.sub(lambda found: in_font(found[0], font), text)
    text = PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    if "rupee" in font.lower():  # Fonts made before Unicode had the sign put it in the place of this one.
        text = text.replace("`", "₹")
    return unicodedata.normalize("NFC", text)


def _visible(
    words: list[tuple[Word, Pen]], page: pypdfium2.PdfPage, drawing: Drawing
) -> list[tuple[Word, Pen]]:
    """A word that may be hidden is looked for in a picture of the page. It leaves a gap in its line."""
    if drawing.has_picture and all(pen.is_unpainted for _, pen in words):
        return words  # The text layer of a scan.
    left, bottom, right, top = page.get_bbox()
    areas = drawing.areas if len(drawing.areas) <= MOST_AREAS else [(left, bottom, right, top)]
    kept, suspects = [], []
    for word, pen in words:
        size = pen.font.size
        box = (word.left, word.base - 0.1 * size, word.right, word.base + 0.7 * size)
        x0, y0, x1, y1 = box = _turned(box, -pen.angle) if pen.angle else box
        if size < SMALLEST_LEGIBLE or x1 < left or x0 > right or y1 < bottom or y0 > top:
            continue
        kept.append((word, pen))
        if pen.is_unpainted and not drawing.has_picture:
            word.text = ""
        elif (
            pen.is_pale
            or pen.is_unpainted
            or any(a < x1 and x0 < c and b < y1 and y0 < d for a, b, c, d in areas)
        ):
            suspects.append((word, pen, box))
    if suspects:
        picture = Picture(page)
        blank = [(word, pen) for word, pen, box in suspects if picture.is_blank(box)]
        # Where hardly anything shows, it is a font that is missing from this machine.
        for word, pen in blank:
            if pen.is_pale or len(blank) < 0.8 * len(kept):
                word.text = ""
    return kept


def _with_bullets(words: list[Word], dots: list[Box]) -> list[Word]:
    """Browsers draw the bullets of a list as shapes."""
    for left, bottom, right, top in dots:
        level = [word for word in words if 0.1 < ((bottom + top) / 2 - word.base) / word.font.size < 0.6]
        near = [
            word for word in level if left - 3 * word.font.size < word.right < right + 30 * word.font.size
        ]
        first = min(near, key=lambda word: word.left, default=None)
        if first and 0 < first.left - right < 1.5 * first.font.size:
            words.insert(words.index(first), Word("•", left, right, first.base, first.font, spaced=True))
    return words


def _rules(drawing: Drawing, angle: int) -> list[Rule]:
    boxes = (_turned(box, angle) for box in drawing.strokes)
    return joined_rules([Rule((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in boxes if x1 - x0 > y1 - y0])


def _is_in_margin(words: list[Word], angle: int, main: int, left: float, right: float) -> bool:
    margin = 0.1 * (right - left)
    places = (_turned_point(word.left, word.base, main - angle)[0] for word in words)
    return all(not left + margin < x < right - margin for x in places)


def _turned_point(x: float, y: float, angle: int) -> tuple[float, float]:
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return round(x * cosine + y * sine, 3), round(y * cosine - x * sine, 3)


def _turned(box: Box, angle: int) -> Box:
    if not angle:
        return box
    xs, ys = zip(*(_turned_point(x, y, angle) for x in box[::2] for y in box[1::2]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)

"""What is drawn on a page besides text, and which words it hides."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from wherefrom.reading.pdf.geometry import Rule

# Left, bottom, right, top.
Box = tuple[float, float, float, float]

THICKEST_RULE = 3
DEEPEST_FORM = 8
MOST_PIXELS = 2000
# Of 255 shades of grey.
LEAST_CONTRAST = 10


@dataclass
class Drawing:
    # Lines without height or width, to speak of.
    strokes: list[Box] = field(default_factory=list)
    # Filled shapes and pictures, which may cover a word or share its colour.
    areas: list[Box] = field(default_factory=list)
    # Small discs and squares, which may be the bullets of a list.
    dots: list[Box] = field(default_factory=list)
    has_picture: bool = False


def drawing_of(page: pypdfium2.PdfPage) -> Drawing:
    drawing = Drawing()
    shapes = (pdfium.FPDFPage_GetObject(page.raw, at) for at in range(pdfium.FPDFPage_CountObjects(page.raw)))
    _add_shapes(drawing, shapes, pypdfium2.PdfMatrix(), 0)
    drawing.strokes += _struck_by_annotations(page)
    return drawing


def joined_rules(rules: list[Rule]) -> list[Rule]:
    """A table's border is often drawn cell by cell."""
    joined: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.height), rule.left)):
        if joined and round(joined[-1].height) == round(rule.height) and rule.left < joined[-1].right + 3:
            joined[-1] = joined[-1]._replace(right=max(rule.right, joined[-1].right))
        else:
            joined.append(rule)
    return joined


class Picture:
    """The page as it is shown, in grey."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.left, bottom, right, self.top = page.get_bbox()
        self.scale = min(1, MOST_PIXELS / max(right - self.left, self.top - bottom, 1))
        upright = -page.get_rotation() % 360
        bitmap = page.render(self.scale, upright, grayscale=True, draw_annots=False, may_draw_forms=False)
        self.pixels, self.stride = bytes(bitmap.buffer), bitmap.stride
        self.width, self.height = bitmap.width, bitmap.height
        bitmap.close()

    def is_blank(self, box: Box) -> bool:
        left, right = (min(max(round((x - self.left) * self.scale), 0), self.width) for x in box[::2])
        bottom, top = (min(max(round((self.top - y) * self.scale), 0), self.height) for y in box[1::2])
        if right - left < 2 or bottom - top < 2:
            return False
        darkest, lightest = 255, 0
        for start in range(top * self.stride, bottom * self.stride, self.stride):
            row = self.pixels[start + left : start + right]
            darkest, lightest = min(darkest, min(row)), max(lightest, max(row))
            if lightest - darkest >= LEAST_CONTRAST:
                return False
        return True


def _add_shapes(drawing: Drawing, shapes: Iterator[Any], matrix: pypdfium2.PdfMatrix, depth: int) -> None:
    edges = [ctypes.c_float() for _ in range(4)]
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for shape in shapes:
        kind = pdfium.FPDFPageObj_GetType(shape)
        if kind == pdfium.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
            pdfium.FPDFPageObj_GetMatrix(shape, own := pdfium.FS_MATRIX())
            inner = (
                pdfium.FPDFFormObj_GetObject(shape, n) for n in range(pdfium.FPDFFormObj_CountObjects(shape))
            )
            _add_shapes(drawing, inner, pypdfium2.PdfMatrix.from_raw(own).multiply(matrix), depth + 1)
        elif kind != pdfium.FPDF_PAGEOBJ_TEXT and pdfium.FPDFPageObj_GetBounds(shape, *edges):
            box = left, bottom, right, top = matrix.on_rect(*(edge.value for edge in edges))
            drawing.has_picture |= kind == pdfium.FPDF_PAGEOBJ_IMAGE
            if 2 < right - left < 7 and abs(right - left - (top - bottom)) < 0.6:
                drawing.dots.append(box)
            elif min(right - left, top - bottom) <= THICKEST_RULE:
                drawing.strokes.append(box)
            elif not pdfium.FPDFPath_GetDrawMode(shape, fill, stroke) or fill.value:
                drawing.areas.append(box)
            elif pdfium.FPDFPath_CountSegments(shape) in (4, 5):
                drawing.strokes += [(left, bottom, right, bottom), (left, top, right, top)]


def _struck_by_annotations(page: pypdfium2.PdfPage) -> Iterator[Box]:
    for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, at)
        if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_STRIKEOUT:
            for number in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
                pdfium.FPDFAnnot_GetAttachmentPoints(annotation, number, corners := pdfium.FS_QUADPOINTSF())
                xs, middle = (corners.x1, corners.x2, corners.x3), (corners.y1 + corners.y3) / 2
                yield min(xs), middle, max(xs), middle
        pdfium.FPDFPage_CloseAnnot(annotation)

"""Excel workbooks. `python_calamine` gives the values, and the XML is consulted where a look changes one."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from wherefrom.errors import Refusal
from wherefrom.reading.archives import open_zip, read_member
from wherefrom.reading.formats.packages import Package, attribute, children, number
from wherefrom.reading.typography import Piece, Position, in_font, line_of
from wherefrom.reading.workbooks.cells import Merge, Sheet, adds_meaning, as_text, shown_number, with_merges
from wherefrom.reading.workbooks.sizes import check_size, column_number

# Those of Excel's own formats that add meaning and are the same in every country.
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
POSITIONS: dict[str, Position] = {"superscript": "raised", "subscript": "lowered"}
TELLING_FONT = re.compile(rb"""strike(?! val="(?:0|false)")|su(?:per|b)script|val="(?:Symbol|Wingdings)""")
ADDRESS = re.compile(r"([A-Za-z]{1,3})(\d{1,10})")


class CellFont(NamedTuple):
    is_struck: bool = False
    position: Position = "normal"
    name: str = ""


class CellLook(NamedTuple):
    number_format: str = ""
    font: CellFont = CellFont()
    # The text, where its parts differ in look.
    text: str | None = None


def read_xlsx(data: bytes, name: str) -> Iterator[Sheet]:
    archive = open_zip(data, name)
    parts = {member.filename.lower(): read_member(archive, member, name) for member in archive.infolist()}
    check_size(parts, name)
    with _refusing_damage(name):
        looks = _looks_by_sheet(Package(data, name), parts)
        del parts
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
            merges = [Merge(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
            rows = with_merges(_rows(sheet, looks.get(about.name, {}), name), merges)
            yield Sheet(about.name, about.visible != SheetVisibleEnum.Visible, rows)


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    # A cell is converted only when its row is read, and a duration may be too long for Python.
    except (CalamineError, OverflowError, etree.XMLSyntaxError) as error:
        raise Refusal(f"{name} cannot be read as an Excel workbook ({error}).") from None


def _rows(sheet: CalamineSheet, looks: dict[int, dict[int, CellLook]], name: str) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    left = sheet.start[1]
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    with _refusing_damage(name):
        for at, row in enumerate(rows):
            texts = [""] * left + [_text(cell) for cell in row]
            for column, look in looks.get(at, {}).items():
                if left <= column < len(texts):
                    texts[column] = _shown(row[column - left], look)
            yield texts


def _text(cell: object) -> str:
    return cell if isinstance(cell, str) else cell.value if isinstance(cell, CellError) else as_text(cell)


def _shown(cell: object, look: CellLook) -> str:
    if look.text is not None:
        return look.text
    if isinstance(cell, int | float) and not (isinstance(cell, bool) or look.font.is_struck):
        return shown_number(float(cell), look.number_format)
    return line_of([_piece(_text(cell), look.font)])


def _looks_by_sheet(package: Package, parts: dict[str, bytes]) -> dict[str, dict[int, dict[int, CellLook]]]:
    main = package.main_part("xl/workbook.xml")
    links = package.links(main)
    kinds = {link.kind: link.part.lower() for link in links.values()}
    styles = _styles(package.part(kinds.get("styles", "")))
    shared = parts.get(kinds.get("sharedStrings", ""), b"")
    # With a telling font for the whole cell, the parts of its text may still overrule it.
    is_telling = TELLING_FONT.search(shared) or any(look.font != CellFont() for look in styles.values())
    texts = [_runs(text) for text in _elements(shared, "si")] if shared and is_telling else []
    book, found = package.part(main), {}
    for sheet in () if book is None else book.iter("{*}sheet"):
        link = links.get(attribute(sheet, "id"))
        xml = parts.get(link.part.lower(), b"") if link else b""
        if xml and (styles or any(texts) or (b"rPr" in xml and TELLING_FONT.search(xml))):
            found[sheet.get("name", "")] = _looks(xml, styles, texts)
    return found


def _styles(root: Element | None) -> dict[int, CellLook]:
    """The styles that change what a cell says."""
    if root is None:
        return {}
    formats = BUILT_IN_FORMATS | {
        f.get("numFmtId", ""): f.get("formatCode", "") for f in root.iter("{*}numFmt")
    }
    fonts = dict(enumerate(map(_font, children(root.find("{*}fonts")))))
    looks = (
        CellLook(
            formats.get(style.get("numFmtId", ""), ""), fonts.get(number(style.get("fontId")), CellFont())
        )
        for style in children(root.find("{*}cellXfs"))
    )
    return {
        at: look
        for at, look in enumerate(looks)
        if adds_meaning(look.number_format) or look.font != CellFont()
    }


def _font(element: Element) -> CellFont:
    values = {etree.QName(child).localname: child.get("val", "1") for child in children(element)}
    name = values.get("name") or values.get("rFont", "")
    return CellFont(
        values.get("strike", "0") not in ("0", "false"),
        POSITIONS.get(values.get("vertAlign", ""), "normal"),
        name if in_font("a", name) != "a" else "",
    )


def _runs(text: Element) -> list[tuple[str, CellFont | None]]:
    looks = ((run.findtext("{*}t") or "", run.find("{*}rPr")) for run in text.iterfind("{*}r"))
    return [(words, None if look is None else _font(look)) for words, look in looks]


def _looks(
    xml: bytes, styles: dict[int, CellLook], texts: list[list[tuple[str, CellFont | None]]]
) -> dict[int, dict[int, CellLook]]:
    found: dict[int, dict[int, CellLook]] = {}
    at = -1
    for row in _elements(xml, "row"):
        at, column = number(row.get("r"), at + 2) - 1, -1
        for cell in row:
            address = ADDRESS.fullmatch(cell.get("r", ""))
            column = column_number(address[1].encode()) - 1 if address else column + 1
            look, runs = styles.get(number(cell.get("s"))), []
            if (
                texts
                and cell.get("t") == "s"
                and 0 <= (index := number(cell.findtext("{*}v"), -1)) < len(texts)
            ):
                runs = texts[index]
            elif cell.get("t") == "inlineStr" and (inline := cell.find("{*}is")) is not None:
                runs = _runs(inline)
            if runs:
                usual = look.font if look else CellFont()
                look = CellLook(text=line_of(_piece(words, font or usual) for words, font in runs))
            if look and len(cell):
                found.setdefault(at, {})[column] = look
    return found


def _piece(text: str, font: CellFont) -> Piece:
    return Piece("" if font.is_struck else in_font(text, font.name), font.position)


def _elements(xml: bytes, tag: str) -> Iterator[Element]:
    """One at a time, since a sheet may be far larger than memory allows as a tree."""
    for _, element in etree.iterparse(io.BytesIO(xml), tag=f"{{*}}{tag}", resolve_entities=False):
        yield element
        element.clear()

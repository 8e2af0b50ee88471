"""The text of a PowerPoint file, a slide to a page."""

from collections.abc import Iterator
from dataclasses import replace

from lxml.etree import _Element as Element

from wherefrom.errors import Refusal
from wherefrom.reading import markdown
from wherefrom.reading.formats.drawings import linked_blocks, pieces_of
from wherefrom.reading.formats.packages import Package, Relationship, attribute, children, number, tag_of
from wherefrom.reading.formats.word import PROPERTIES
from wherefrom.reading.records import Corpus
from wherefrom.reading.texts import FileText, Paragraph, paged

SHAPES = ("sp", "grpSp", "graphicFrame", "AlternateContent")
TITLES = ("title", "ctrTitle")
MARGINS = ("dt", "ftr", "hdr", "sldNum")
# Shapes whose tops lie within the same quarter of an inch are read from left to right.
ROW_HEIGHT = 228_600


def read_slides(data: bytes, place: str, corpus: Corpus) -> FileText:
    package = Package(data, place)
    main = package.main_part("ppt/presentation.xml")
    root, links = package.part(main), package.links(main)
    if root is None or tag_of(root) != "presentation":
        raise Refusal(f"{place} is not a PowerPoint file.")
    pages: list[list[Paragraph]] = []
    for at, entry in enumerate(root.iterfind("{*}sldIdLst/{*}sldId"), 1):
        name = links.get(attribute(entry, "id"), Relationship("", "")).part
        slide = package.part(name)
        if slide is None:
            raise Refusal(f"{place} is damaged: slide {at} is missing.")
        is_hidden = slide.get("show") in ("0", "false")
        if is_hidden:
            corpus.skip("hidden slides", f"{place}, slide {at}")
        _remove_parked(slide, root.find("{*}sldSz"))
        pages.append([] if is_hidden else list(_slide(slide, package, package.links(name))))
    text = paged(pages)
    title = text.text.partition("\n")[0].removeprefix("## ")[:1000] if text.text.startswith("## ") else ""
    return replace(
        text,
        title=title or package.stated(PROPERTIES, "title"),
        date=package.stated(PROPERTIES, "created"),
        date_source="file properties",
    )


def _remove_parked(slide: Element, size: Element | None) -> None:
    """People keep spare text beside the slide, where no audience sees it."""
    if size is None:
        return
    for shape in slide.findall(".//{*}spTree/*"):
        corner, extent = shape.find(".//{*}xfrm/{*}off"), shape.find(".//{*}xfrm/{*}ext")
        if corner is None or extent is None or shape.find(".//{*}xfrm[@rot]") is not None:
            continue
        for axis in "xy":
            start, length = number(corner.get(axis)), number(extent.get(f"c{axis}"))
            if start + length < 0 or start > number(size.get(f"c{axis}")) > 0:
                shape.clear()
                break


def _slide(slide: Element, package: Package, links: dict[str, Relationship]) -> Iterator[Paragraph]:
    yield from _shapes(slide.find(".//{*}spTree"), package, links)
    for link in links.values():
        if link.kind == "notesSlide" and (notes := package.part(link.part)) is not None:
            for shape in notes.iter("{*}sp"):
                if _role(shape) == "body":
                    yield from (Paragraph(markdown.block(pieces_of(p))) for p in shape.iter("{*}p"))


def _shapes(group: Element | None, package: Package, links: dict[str, Relationship]) -> Iterator[Paragraph]:
    for shape in sorted((child for child in children(group) if tag_of(child) in SHAPES), key=_reading_order):
        about, role = shape.find("*/{*}cNvPr"), _role(shape)
        if about is not None and about.get("hidden") in ("1", "true"):
            continue
        if tag_of(shape) in ("grpSp", "AlternateContent"):
            yield from _shapes(shape if tag_of(shape) == "grpSp" else shape.find("*"), package, links)
            continue
        for paragraph in shape.iterfind("{*}txBody/{*}p"):
            text = markdown.block(pieces_of(paragraph), 2 * (role in TITLES), _is_item(paragraph, role))
            yield Paragraph(text, is_boilerplate=role in MARGINS)
        for row in shape.iter("{*}tr"):
            yield from map(Paragraph, markdown.table_row([_cell(cell) for cell in row.iter("{*}tc")]))
        yield from map(Paragraph, linked_blocks(shape, package, links))


def _cell(cell: Element) -> list[str]:
    """One that a merged cell covers may keep its old text."""
    is_covered = not {cell.get("hMerge"), cell.get("vMerge")}.isdisjoint(("1", "true"))
    return [] if is_covered else [markdown.block(pieces_of(p)) for p in cell.iter("{*}p")]


def _role(shape: Element) -> str:
    """Which of the layout's placeholders the shape fills, if any."""
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "body")


def _reading_order(shape: Element) -> tuple[int, int, int]:
    """The title, then placeholders that lie where the layout put them, then the rest from the top."""
    role, corner = _role(shape), next(shape.iter("{*}off"), None)
    rank = 0 if role in TITLES else 2 if role in MARGINS else 1
    if corner is None:
        return rank, -1, 0
    return rank, number(corner.get("y")) // ROW_HEIGHT, number(corner.get("x"))


def _is_item(paragraph: Element, role: str) -> bool:
    settings = {tag_of(child) for child in children(paragraph.find("{*}pPr"))}
    return "buNone" not in settings and (role in ("body", "obj") or bool(settings & {"buChar", "buAutoNum"}))

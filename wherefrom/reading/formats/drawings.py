"""The text in Office's shapes, diagrams and charts, which slides and Word files share."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from wherefrom.reading import markdown
from wherefrom.reading.formats.equations import office_equation
from wherefrom.reading.formats.packages import Package, Relationship, attribute, children, number, tag_of
from wherefrom.reading.typography import PRIVATE_CHARACTER, Piece, Position, in_font


def pieces_of(paragraph: Element) -> Iterator[Piece]:
    for child in children(paragraph):
        match tag_of(child):
            case "r" | "fld":
                yield _run(child)
            case "br":
                yield Piece("\n")
            case "m":
                yield Piece("".join(map(office_equation, children(child))))
            case "AlternateContent" if len(child):
                yield from pieces_of(child[0])


def linked_blocks(drawing: Element, package: Package, links: dict[str, Relationship]) -> Iterator[str]:
    """Diagrams and charts keep their text in parts of their own."""
    for reference in drawing.iter("{*}relIds", "{*}chart"):
        link = links.get(attribute(reference, "dm") or attribute(reference, "id"))
        part = package.part(link.part) if link else None
        if part is None:
            continue
        is_diagram = tag_of(reference) == "relIds"
        for paragraph in part.iterfind(".//{*}t/{*}p" if is_diagram else ".//{*}title//{*}p"):
            yield markdown.block(pieces_of(paragraph), is_item=is_diagram)
        yield from _chart_rows(part)


def _run(run: Element) -> Piece:
    text, look = run.findtext("{*}t") or "", run.find("{*}rPr")
    if look is None:
        return Piece(in_font(text, ""))
    if look.get("strike", "noStrike") != "noStrike" or _is_transparent(look):
        return Piece("")
    baseline = number(look.get("baseline", "").partition(".")[0].rstrip("%"))
    position: Position = "raised" if baseline > 0 else "lowered" if baseline < 0 else "normal"
    fonts = {tag_of(font): font.get("typeface", "") for font in children(look)}
    text = PRIVATE_CHARACTER.sub(lambda found: in_font(found[0], fonts.get("sym", "")), text)
    return Piece(in_font(text, fonts.get("latin", "")), position)


def _is_transparent(look: Element) -> bool:
    """Letters with no fill still show if they have an outline."""
    is_empty = (
        look.find("{*}noFill") is not None or look.find("{*}solidFill/*/{*}alpha[@val='0']") is not None
    )
    return is_empty and (look.find("{*}ln") is None or look.find("{*}ln/{*}noFill") is not None)


def _chart_rows(chart: Element) -> Iterator[str]:
    labels_above: list[str] = []
    for series in chart.iter("{*}ser"):
        labels = _points(series, "cat") or _points(series, "xVal")
        values = _points(series, "val") or _points(series, "yVal")
        if labels and list(labels.values()) != labels_above:
            labels_above = list(labels.values())
            yield from markdown.table_row([[], *([label] for label in labels_above)])
        name = series.findtext("{*}tx//{*}v") or ""
        yield from markdown.table_row([[name], *([values.get(at, "")] for at in labels or values)])


def _points(series: Element, name: str) -> dict[str, str]:
    points = series.iterfind(f"{{*}}{name}//{{*}}pt")
    is_percent = (series.findtext(f"{{*}}{name}//{{*}}formatCode") or "").endswith("%")
    return {point.get("idx", ""): _shown(point.findtext("{*}v") or "", is_percent) for point in points}


def _shown(value: str, is_percent: bool) -> str:
    try:
        return (
            f"{100 * float(value):.12g}%" if is_percent else f"{float(value):.15g}" if "." in value else value
        )
    except ValueError:
        return value

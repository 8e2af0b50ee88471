"""The text of a Word file, with tracked changes accepted."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from wherefrom.errors import Refusal
from wherefrom.reading import markdown
from wherefrom.reading.archives import open_zip, read_member
from wherefrom.reading.tables import OLD_OFFICE_SIGNATURE

MAX_PART_BYTES = 50_000_000
MAX_TAGS = 2_000_000
SPACING = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Moved or deleted text, the second copy of a text box, and tab stops.
NOT_TEXT = ("{*}moveFrom", "{*}del", "{*}Fallback", "{*}tabs")


def read_docx(data: bytes, place: str) -> tuple[str, dict[str, str]]:
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise Refusal(f"{place} is an old or password-protected Word file. Save it as .docx.")
    archive = open_zip(data, place)
    parts = list(_parts(archive, r"word/document\d?\.xml", place))
    if not parts:
        raise Refusal(f"{place} is not a Word file.")
    parts += _parts(archive, r"word/(foot|end)notes\.xml", place)
    styles = {
        _attribute(style, "styleId"): _attribute(style.find("{*}name"), "val").lower()
        for part in _parts(archive, r"word/styles\.xml", place)
        for style in part.iterfind("{*}style")
    }
    blocks: list[str] = []
    for part in parts:
        etree.strip_elements(part, *NOT_TEXT)
        blocks += _blocks(part, styles)
    return markdown.join_blocks(blocks), {}


def _parts(archive: ZipFile, pattern: str, place: str) -> Iterator[Element]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    members = [member for member in archive.infolist() if re.fullmatch(pattern, member.filename)]
    if sum(member.file_size for member in members) > MAX_PART_BYTES:
        raise Refusal(f"{place} unpacks to over {MAX_PART_BYTES // 10**6} MB of text. Split it.")
    tags = 0
    for member in members:
        xml = read_member(archive, member, place)
        if (tags := tags + xml.count(b"<")) > MAX_TAGS:
            raise Refusal(f"{place} holds more than {MAX_TAGS:,} XML tags. Split it.")
        try:
            root = etree.fromstring(xml, parser)
        except etree.XMLSyntaxError as error:
            raise Refusal(f"{place} is damaged ({error.msg}).") from None
        if root.getroottree().docinfo.doctype:
            raise Refusal(f"{place} declares XML entities, which Word never does.")
        yield root


def _blocks(parent: Element, styles: dict[str, str]) -> Iterator[str]:
    for child in parent.iterchildren("{*}*"):
        if _name(child) == "p":
            boxes = [list(_blocks(box, styles)) for box in child.findall(".//{*}txbxContent")]
            etree.strip_elements(child, "{*}txbxContent")
            yield from _paragraph(child, styles)
            yield from (block for box in boxes for block in box)
        elif _name(child) == "tr":
            cells = child.iterchildren("{*}tc", "{*}sdt")
            yield from markdown.table_row([list(_blocks(cell, styles)) for cell in cells])
        else:
            yield from _blocks(child, styles)


def _paragraph(paragraph: Element, styles: dict[str, str]) -> Iterator[str]:
    runs = paragraph.iter("{*}t", *(f"{{*}}{name}" for name in SPACING))
    text = "".join(SPACING.get(_name(run), run.text or "") for run in runs).strip()
    if not text:
        return
    style = styles.get(_attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"), "")
    if found := re.fullmatch(r"heading (\d)|(?:sub)?title", style):
        yield markdown.heading(text, int(found[1] or 1))
    elif style.startswith("list ") or paragraph.find("{*}pPr/{*}numPr") is not None:
        yield f"- {text}"
    else:
        yield markdown.code(text) if "code" in style or "preformatted" in style else text


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element | None, name: str) -> str:
    pairs = [] if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).endswith("}" + name)), "")

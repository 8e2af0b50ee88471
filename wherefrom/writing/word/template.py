"""An empty Word file: A4, with styles for what a draft can hold."""

from wherefrom.writing.word.parts import CONTENT_TYPES, PART_TYPE, RELATIONSHIPS, USUAL_LINKS

# In twentieths of a point.
TEXT_WIDTH = 9026
SPACES = f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{USUAL_LINKS}"'
LINKED = ("styles", "numbering", "settings")
MONOSPACE = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:sz w:val="19"/>'
CELL_SPACING = '<w:spacing w:before="40" w:after="40"/>'


def _paragraph_style(key: str, name: str, paragraph: str = "", run: str = "") -> str:
    return (
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/><w:basedOn w:val="Normal"/>'
        f"<w:qFormat/><w:pPr>{paragraph}</w:pPr><w:rPr>{run}</w:rPr></w:style>"
    )


def _run_style(key: str, name: str, run: str) -> str:
    inner = f'<w:name w:val="{name}"/><w:rPr>{run}</w:rPr>'
    return f'<w:style w:type="character" w:styleId="{key}">{inner}</w:style>'


def _heading(level: int, size: int) -> str:
    paragraph = f'<w:keepNext/><w:spacing w:before="280" w:after="100"/><w:outlineLvl w:val="{level - 1}"/>'
    return _paragraph_style(f"Heading{level}", f"heading {level}", paragraph, f'<w:b/><w:sz w:val="{size}"/>')


def _list(key: int, numbers: str) -> str:
    signs = ["•◦"[depth % 2] if numbers == "bullet" else f"%{depth + 1}." for depth in range(9)]
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{numbers}"/>'
        f'<w:lvlText w:val="{sign}"/>'
        f'<w:pPr><w:ind w:left="{480 * (depth + 1)}" w:hanging="360"/></w:pPr></w:lvl>'
        for depth, sign in enumerate(signs)
    )
    return f'<w:abstractNum w:abstractNumId="{key}">{levels}</w:abstractNum>'


def _links(*links: tuple[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{at}" Type="{USUAL_LINKS}/{kind}" Target="{target}"/>'
        for at, (kind, target) in enumerate(links, 1)
    )
    return f'<Relationships xmlns="{RELATIONSHIPS}">{entries}</Relationships>'


_BORDERS = "".join(
    f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="999999"/>'
    for side in ("top", "left", "bottom", "right", "insideH", "insideV")
)
_STYLES = [
    '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/>'
    '<w:sz w:val="22"/></w:rPr></w:rPrDefault><w:pPrDefault><w:pPr>'
    '<w:spacing w:after="140" w:line="264" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>',
    '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>',
    *(_heading(level, size) for level, size in enumerate((34, 28, 24, 22, 22, 22), 1)),
    _paragraph_style("Quote", "Quote", '<w:ind w:left="480" w:right="480"/>'),
    _paragraph_style("Code", "Code", run=MONOSPACE),
    _paragraph_style("ListParagraph", "List Paragraph", '<w:spacing w:after="80"/>'),
    _paragraph_style("TableText", "Table Text", CELL_SPACING),
    _paragraph_style("TableHeading", "Table Heading", f"<w:keepNext/>{CELL_SPACING}", "<w:b/>"),
    _paragraph_style("FootnoteText", "footnote text", '<w:spacing w:after="40"/>', '<w:sz w:val="18"/>'),
    _run_style("FootnoteReference", "footnote reference", '<w:vertAlign w:val="superscript"/>'),
    _run_style("Hyperlink", "Hyperlink", '<w:color w:val="14508C"/><w:u w:val="single"/>'),
    _run_style("CodeText", "Code Text", MONOSPACE),
    '<w:style w:type="table" w:styleId="TableGrid"><w:name w:val="Table Grid"/>'
    f'<w:tblPr><w:tblBorders>{_BORDERS}</w:tblBorders><w:tblCellMar><w:left w:w="100" w:type="dxa"/>'
    '<w:right w:w="100" w:type="dxa"/></w:tblCellMar></w:tblPr></w:style>',
]
_TYPES = "".join(
    f'<Override PartName="/word/{name}.xml" ContentType="{PART_TYPE.format(kind)}"/>'
    for name, kind in [("document", "document.main"), *zip(LINKED, LINKED, strict=True)]
)

BLANK_PARTS = {
    CONTENT_TYPES: '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Default Extension="xml" ContentType="application/xml"/>{_TYPES}</Types>',
    "_rels/.rels": _links(("officeDocument", "word/document.xml")),
    "word/_rels/document.xml.rels": _links(*((kind, f"{kind}.xml") for kind in LINKED)),
    "word/document.xml": f'<w:document {SPACES}><w:body><w:sectPr><w:pgSz w:w="11906" w:h="16838"/>'
    '<w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="708" w:footer="708" '
    'w:gutter="0"/></w:sectPr></w:body></w:document>',
    "word/styles.xml": f"<w:styles {SPACES}>{''.join(_STYLES)}</w:styles>",
    "word/numbering.xml": f"<w:numbering {SPACES}>{_list(1, 'bullet')}{_list(2, 'decimal')}"
    f'{_list(3, "lowerLetter")}<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num></w:numbering>',
    "word/settings.xml": f'<w:settings {SPACES}><w:compat><w:compatSetting w:name="compatibilityMode" '
    'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>',
}

"""The text of an RTF file. The libraries for it drop the formatting that says what is raised or struck."""

import codecs
import re
import struct
from dataclasses import dataclass, field, replace

from lxml import etree
from lxml.etree import _Element as Element

from wherefrom.errors import Refusal
from wherefrom.reading import markdown
from wherefrom.reading.formats.equations import office_equation
from wherefrom.reading.texts import FileText, Paragraph, joined
from wherefrom.reading.typography import Piece, Position, in_font, note_mark

MAX_COMMANDS = 2_000_000
MAX_GROUP_DEPTH = 200
TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<value>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|\\(?P<sign>.)|(?P<brace>[{}])",
    re.DOTALL,
)
ESCAPE = re.compile(rb"\\'([0-9a-fA-F]{2})|\\(.)|[\r\n\0]")
SYMBOL_FIELD = re.compile(r'\s*SYMBOL (\d{1,4})\b.*?\\f "([^"]*)"')
CHARACTERS = {
    **{"tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"},
    **{"ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ", "~": "\xa0", "_": "-"},
}
CODE_PAGES = {
    **{77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254"},
    **{
        163: "cp1258",
        177: "cp1255",
        178: "cp1256",
        186: "cp1257",
        204: "cp1251",
        222: "cp874",
        238: "cp1250",
    },
    2: "latin-1",  # A symbol font, whose codes stand for themselves.
}
# Where the text of a group goes, by the word that opens it. Any other group marked \* goes nowhere.
DESTINATIONS = {
    **{word: word for word in ("fonttbl", "stylesheet", "title", "creatim", "fldinst", "listtext")},
    **{"pntext": "listtext", "info": "info", "shpinst": "info", "ud": "body"},
    **dict.fromkeys(("header", "headerf", "headerl", "headerr"), "masthead"),
    **dict.fromkeys(("footer", "footerf", "footerl", "footerr", "colortbl", "pict", "nonshppict"), ""),
    **dict.fromkeys(("shprslt", "nonesttables", "sp", "xe", "tc", "mmathPict", "annotation"), ""),
}
POSITIONS: dict[str, Position] = {"super": "raised", "up": "raised", "sub": "lowered", "dn": "lowered"}
UNSEEN = ("v", "strike", "striked", "deleted")


@dataclass
class _Story:
    """The body, a note, a text box or a header, as far as it has been read."""

    blocks: list[str] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    cell: list[str] = field(default_factory=list)
    row: list[list[str]] = field(default_factory=list)
    anchored: list[str] = field(default_factory=list)
    has_bullet: bool = False


@dataclass(slots=True)
class _Group:
    """What holds until the closing brace."""

    story: _Story
    destination: str = "body"
    font: int = -1
    position: Position = "normal"
    unseen: frozenset[str] = frozenset()
    # How many characters follow a Unicode one, for programs that cannot show it.
    stand_ins: int = 1
    style: int = 0
    level: int = 0
    is_item: bool = False
    in_table: bool = False
    equation: Element | None = None
    opened_by: str = ""


def read_rtf(data: bytes, place: str, wraps_html: bool = False) -> FileText:
    """Outlook wraps a mail's HTML in RTF. With `wraps_html` the text is that HTML."""
    if not data[:100].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{\\rtf"):
        raise Refusal(f"{place}: the file is damaged or is not what its name says.")
    data = _with_escapes(data) if len(data) < 5 * MAX_COMMANDS else data
    if data.count(b"\\") + data.count(b"{") > MAX_COMMANDS:
        raise Refusal(
            f"{place} holds more than {MAX_COMMANDS:,} RTF commands. Split it, or save it as .docx."
        )
    file = _RtfFile(place, wraps_html)
    file.read(data)
    created = file.created
    return replace(
        joined(Paragraph(_whole_characters(block)) for block in [*file.body.blocks, *file.notes]),
        title=_whole_characters(file.title[:1000]),
        date=f"{created['yr']}-{created.get('mo')}-{created.get('dy')}" if created.get("yr") else "",
        date_source="file properties",
        masthead="\n".join(file.masthead),
    )


def _with_escapes(data: bytes) -> bytes:
    """Scripts that fill in a template write UTF-8 where RTF wants its own escapes."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data

    def escaped(found: re.Match[str]) -> str:
        units = struct.iter_unpack("<h", found[0].encode("utf-16-le"))
        return "{\\uc0" + "".join(f"\\u{unit}" for (unit,) in units) + "}"

    return re.sub(r"[^\0-\x7f]+", escaped, text).encode()


class _RtfFile:
    def __init__(self, place: str, wraps_html: bool) -> None:
        self.place, self.wraps_html = place, wraps_html
        self.body = _Story()
        self.group = _Group(self.body)
        self.outer: list[_Group] = []
        self.encoding, self.default_font = "cp1252", 0
        self.fonts: dict[int, str] = {}
        self.encodings: dict[int, str] = {}
        self.styles: dict[int, str] = {}
        self.created: dict[str, int] = {}
        self.notes: list[str] = []
        self.masthead: list[str] = []
        self.title = self.field_code = ""
        self.to_skip = 0
        self.is_optional = False

    def read(self, data: bytes) -> None:
        at = data.index(b"{")
        while token := TOKEN.match(data, at):
            at = token.end()
            if token["text"]:
                self._bytes(token["text"])
            elif token["word"] == b"bin":
                at += max(int(token["value"] or 0), 0)
            elif token["brace"] == b"{":
                self._open()
            elif token["brace"]:
                self._close()
                if not self.outer:
                    return
            elif self.group.destination:
                word = (token["word"] or token["sign"]).decode("latin-1")
                self._command(word, int(token["value"] or 1))
        # LibreOffice leaves groups open in some equations, but a whole file still ends by closing one.
        if not re.search(rb"\\(?:par|row)\s*}[\s\0]*$", data[-100:]):
            raise Refusal(f"{self.place} is damaged: it ends in the middle.")
        while self.outer:
            self._close()

    def _open(self) -> None:
        if len(self.outer) >= MAX_GROUP_DEPTH:
            raise Refusal(f"{self.place}: groups are nested more than {MAX_GROUP_DEPTH} deep.")
        self.outer.append(self.group)
        self.group, self.to_skip = replace(self.group, opened_by=""), 0

    def _close(self) -> None:
        group, outer = self.group, self.outer.pop()
        if group.story is not outer.story or not self.outer:
            self._end_paragraph()
            blocks = [block for block in group.story.blocks + group.story.cell if block]
            if group.opened_by == "footnote":
                self.notes.append(f"{note_mark(str(len(self.notes) + 1))} {' '.join(blocks)}")
            elif self.outer:
                (outer.story.anchored if group.opened_by == "shptxt" else self.masthead).extend(blocks)
        self.group, self.to_skip = outer, 0
        if group.equation is not None and outer.equation is None:
            self._add(office_equation(group.equation))
        elif group.opened_by == "fldinst":
            if found := SYMBOL_FIELD.match(self.field_code[:200]):
                self._add(in_font(chr(int(found[1])), found[2]))
                outer.destination = ""  # The field's result would say it again.
            self.field_code = ""

    def _command(self, word: str, value: int) -> None:
        while word == "par" and self.group.equation is not None:
            self._close()  # One that was left open would swallow the text after it.
        group, is_optional, self.is_optional = self.group, self.is_optional, word == "*"
        is_first = not group.opened_by and word != "*"
        group.opened_by = word if is_first else group.opened_by
        if word in ("footnote", "shptxt") and group.unseen:
            group.destination = ""  # It goes with its anchor, whatever its own formatting says.
        elif word in ("footnote", "shptxt"):
            if word == "footnote":
                group.story.pieces.append(Piece(str(len(self.notes) + 1), "note"))
            self.group = _Group(_Story(), stand_ins=group.stand_ins, opened_by=word)
        elif word in DESTINATIONS:
            group.destination = DESTINATIONS[word]
            if group.destination == "masthead":
                group.story, group.destination = _Story(), "body"
            group.story.has_bullet |= group.destination == "listtext"
        elif is_first and (word in ("mmath", "moMath") or (group.equation is not None and word[0] == "m")):
            # An equation's groups are Office's elements, each with an m before its name.
            name = f"{{m}}{'t' if word == 'mr' else 'mr' if word == 'mmr' else word[1:] or 'm'}"
            parent = group.equation
            group.equation = etree.Element(name) if parent is None else etree.SubElement(parent, name)
        elif self.wraps_html and word in ("htmltag", "htmlrtf"):
            # What follows \htmlrtf only imitates the HTML.
            group.unseen = frozenset([word] if word == "htmlrtf" and value else [])
        elif word == "upr":
            group.destination = "info"  # Its first half repeats the second without Unicode.
        elif is_optional:
            group.destination = ""
        elif word == "u":
            self._add(chr(value % 0x10000 or 0xFFFD))
            self.to_skip = group.stand_ins
        elif word in CHARACTERS:
            self._add(CHARACTERS[word])
        elif not self._structure(word):
            self._format(word, value)

    def _structure(self, word: str) -> bool:
        story = self.group.story
        if self.group.destination != "body":
            return False
        if word in ("par", "sect", "page", "nestcell", "\n", "\r"):
            if self.group.unseen.isdisjoint(("deleted", "htmlrtf")):
                self._end_paragraph()
        elif word == "cell":
            self.group.in_table = True
            self._end_paragraph()
            story.row.append(story.cell)
            story.cell = []
        elif word == "row":
            story.blocks += markdown.table_row(story.row)
            story.row, self.group.in_table = [], False
        else:
            return False
        return True

    def _format(self, word: str, value: int) -> None:
        group = self.group
        match word:
            case "plain":
                group.font, group.position, group.unseen = -1, "normal", group.unseen - set(UNSEEN)
            case "pard":
                group.style, group.level, group.is_item, group.in_table = 0, 0, False, False
            case "f":
                group.font = value
            case "s":
                group.style = value
            case "outlinelevel":
                group.level = (value + 1) % 10
            case "ls":
                group.is_item = value > 0
            case "intbl":
                group.in_table = True
            case "uc":
                group.stand_ins = max(value, 0)
            case "nosupersub":
                group.position = "normal"
            case "deff":
                self.default_font = value
            case "fcharset" if value in CODE_PAGES:
                self.encodings[group.font] = CODE_PAGES[value]
            case "mac":
                self.encoding = "mac_roman"
            case "ansicpg":
                self.encoding = code_page(value)
            case "yr" | "mo" | "dy" if group.destination == "creatim":
                self.created[word] = value
            case _ if word in POSITIONS:
                group.position = POSITIONS[word] if value else "normal"
            case _ if word in UNSEEN:
                group.unseen = group.unseen | {word} if value else group.unseen - {word}

    def _bytes(self, raw: bytes) -> None:
        if self.group.destination:
            data = ESCAPE.sub(lambda found: bytes([int(found[1], 16)]) if found[1] else found[2] or b"", raw)
            data, self.to_skip = data[self.to_skip :], max(self.to_skip - len(data), 0)
            self._add(data.decode(self.encodings.get(self._font, self.encoding), "replace"))

    @property
    def _font(self) -> int:
        return self.default_font if self.group.font < 0 else self.group.font

    def _add(self, text: str) -> None:
        group = self.group
        match group.destination:
            case "fonttbl" if ";" not in (name := self.fonts.get(group.font, "")):
                self.fonts[group.font] = (name + text)[:100]
            case "stylesheet" if text.strip():
                self.styles.setdefault(group.style, text.strip("; ").lower())
            case "title" if len(self.title) < 1000:
                self.title += text
            case "fldinst" if len(self.field_code) < 1000:
                self.field_code += text
            case "body" if group.equation is not None:
                group.equation.text = (group.equation.text or "") + "".join(filter(str.isprintable, text))
            case "body" if self.wraps_html and not group.unseen:
                group.story.pieces.append(Piece(text))
            case "body" if not group.unseen:
                font = self.fonts.get(self._font, "").partition(";")[0]
                group.story.pieces.append(Piece(in_font(text, font), group.position))

    def _end_paragraph(self) -> None:
        group, story = self.group, self.group.story
        found = re.fullmatch(r"heading (\d)|(?:sub)?title", self.styles.get(group.style, ""))
        level = int(found[1] or 1) if found else group.level
        is_item = (group.is_item or story.has_bullet) and not self.wraps_html
        blocks = [markdown.block(story.pieces, level, is_item), *story.anchored]
        (story.cell if group.in_table else story.blocks).extend(filter(None, blocks))
        story.pieces, story.anchored, story.has_bullet = [], [], False


def code_page(number: int) -> str:
    """Python's name for a Windows code page."""
    others = {10000: "mac_roman", 20866: "koi8-r", 50220: "iso2022_jp", 51932: "euc_jp", 54936: "gb18030"}
    name = f"iso8859-{number - 28590}" if 28591 < number <= 28605 else others.get(number, f"cp{number}")
    try:
        return codecs.lookup(name).name
    except LookupError:
        return "cp1252"


def _whole_characters(text: str) -> str:
    """RTF writes an emoji as its two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

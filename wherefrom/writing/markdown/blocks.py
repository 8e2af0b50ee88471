"""A Markdown file's blocks, each letter traced to its place in the file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from wherefrom.reading.formats.plain import FRONT_MATTER
from wherefrom.reading.typography import note_mark, subscript, superscript
from wherefrom.text.blocks import find_blocks
from wherefrom.writing.building import BlockBuilder, Traced, row_blocks
from wherefrom.writing.records import BlockKind, InsetKind, OwnNote, Style, TablePlace

NOTE = re.compile(r"^ {0,3}\[\^([^\]\s]{1,50})\]:(.*(?:\n+(?: {4}|\t).*)*)\n?", re.MULTILINE)
NOTE_MARK = re.compile(r"\[\^([^\]\s]{1,50})\]")
STYLES: dict[str, Style] = {"strong": "bold", "em": "italic", "link": "link"}
TAGS: dict[str, Style] = {
    **{"b": "bold", "strong": "bold", "i": "italic", "em": "italic"},
    **{"u": "underline", "sup": "raised", "sub": "lowered"},
}
STRUCK = ("s", "del", "strike")
LINK_END = re.compile(
    r"""\](?:\(\s*(?:<[^>\n]*>|(?:\\.|[^\s()\\]|\((?:[^\s()]|\([^\s()]*\))*\))*)"""
    r"""(?:\s+(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\([^()]*\)))?\s*\)|\[(?!\^)[^\[\]]*\](?![(\[]))?"""
)
IMAGE_START = re.compile(r"!\[(?:\\.|[^\[\]\\]|\[[^\[\]]*\])*")


@dataclass
class Spot:
    """Where a letter starts and ends in the file, with the markup that opens before it and closes after."""

    start: int
    end: int


class MarkdownDraft:
    def __init__(self, source: str) -> None:
        """The lines of `source` end in a bare line feed."""
        self.notes: list[tuple[OwnNote, Spot]] = []
        self.source = source
        self._at = self._end = 0
        parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
        parser.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "reference", "blockquote"]})
        parser.block.ruler.before("reference", "note", self._note, {"alt": ["paragraph", "reference"]})
        self._lines = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
        front = FRONT_MATTER.match(source)
        body = "\n" * front[0].count("\n") + source[front.end() :] if front else source
        tokens = parser.parse(body)
        self._labels = {note.label for note, _ in self.notes}
        self.traced = list(self._blocks(tokens))

    def _note(self, state: StateBlock, line: int, last: int, silent: bool) -> bool:
        """A footnote's text, which CommonMark would take for a paragraph or a link."""
        found = NOTE.match(self.source, self._lines[line])
        if found and not silent:
            self.notes.append((OwnNote(found[1], " ".join(found[2].split())), Spot(*found.span())))
            state.line = min(line + found[0].rstrip("\n").count("\n") + 1, last)
        return bool(found)

    def _blocks(self, tokens: Sequence[Token]) -> Iterator[Traced[Spot]]:
        opened: list[Token] = []
        cells: list[list[Traced[Spot]]] = []
        table = row = 0
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.map and token.type != "inline":
                self._at, self._end = max(self._at, self._lines[token.map[0]]), self._lines[token.map[1]]
            if token.nesting:
                opened = [*opened, token] if token.nesting > 0 else opened[:-1]
            if token.type == "list_item_open":
                self._skip(token.info + token.markup)
            elif token.type == "table_open":
                table, row = table + 1, 0
            elif token.type == "tr_close":
                yield from row_blocks(cells, TablePlace(table, row))
                cells, row = [], row + 1
            elif token.type == "hr":
                yield BlockBuilder[Spot]().finish("rule")
            elif token.type in ("fence", "code_block") and token.map:
                self._at = self._lines[token.map[0] + (token.type == "fence")]
                code = BlockBuilder[Spot]()
                code.add(text := token.content.rstrip("\n"), self._find(text))
                yield code.finish("code")
            elif token.type == "inline" and before is not None:
                if before.tag in ("td", "th"):
                    cells.append([self._inline(token).finish("paragraph")])
                else:
                    self._skip(before.markup if before.markup.startswith("#") else "")
                    yield _rewrapped(self._inline(token).finish(*_role(opened)))

    def _inline(self, inline: Token) -> BlockBuilder[Spot]:
        block = BlockBuilder[Spot]()
        styles: list[tuple[Style, str]] = []
        spots: list[Spot] = []
        opening: int | None = None
        link_start = 0
        struck: list[str] | None = None
        for token in inline.children or []:
            name, text, found = token.type.rpartition("_")[0], token.content, []
            tag = re.fullmatch(r"<(/?)(\w+) ?/?>", text.lower()) if token.type == "html_inline" else None
            style = TAGS.get(tag[2]) if tag else STYLES.get(name)
            if style and (token.nesting > 0 or (tag and not tag[1])):
                start = self._skip(text or ("<" if token.markup == "autolink" else token.markup or "["))
                opening = start if opening is None else opening
                link_start = len(spots) if style == "link" else link_start
                styles.append((style, str(token.attrs.get("href", ""))))
            elif style:
                self._close(token)
                for spot in spots[link_start if style == "link" else -1 :]:
                    spot.end = self._at
                latest = next((one for one in reversed(styles) if one[0] == style), None)
                styles = [one for one in styles if one is not latest]
            elif token.type == "s_open" or (tag and tag[2] in STRUCK and not tag[1]):
                start, struck = self._skip(text or "~~"), []
                opening = start if opening is None else opening
            elif token.type == "s_close" or (tag and tag[2] in STRUCK):
                self._skip(text or "~~")
                spots.append(Spot(self._at if opening is None else opening, self._at))
                block.inset("struck", "".join(struck or []), spots[-1])
                struck = opening = None
            elif token.type == "image" or (token.type == "html_inline" and text.startswith("<!--")):
                spots.append(self._image() if token.type == "image" else self._whole(text))
                spots[-1].start, opening = spots[-1].start if opening is None else opening, None
                kind: InsetKind = "image" if token.type == "image" else "hidden"
                block.inset(kind, text, spots[-1], str(token.attrs.get("src", "")))
            elif token.type in ("softbreak", "hardbreak") or (tag and tag[2] == "br"):
                # A soft break is told from a hard one until the paragraph is whole.
                text, found = "\r" if token.type == "softbreak" else "\n", [self._whole(text or "\n")]
            elif token.type == "text_special":
                found = [self._whole(token.markup)] * len(text)
            elif token.type == "code_inline":
                start = self._skip(token.markup)
                self._find(text)
                self._skip(token.markup)
                found = [Spot(start, self._at)] * len(text)
            else:
                found = self._find(text)
            if found and struck is not None:
                struck.append(text.replace("\r", " "))
            elif found:
                found[0].start, opening = found[0].start if opening is None else opening, None
                spots += found
                self._add(block, token, text, found, styles)
        if struck:
            block.inset("struck", "".join(struck), Spot(opening or self._at, self._at))
        return block

    def _add(
        self,
        block: BlockBuilder[Spot],
        token: Token,
        text: str,
        spots: list[Spot],
        styles: list[tuple[Style, str]],
    ) -> None:
        if token.type == "code_inline":
            block.add(text, spots, [*styles, ("code", "")])
            return
        if ("raised", "") in styles and superscript(text, "".join(block.pieces[-3:])).strip() == note_mark(
            text
        ):
            spots[-1].start = spots[0].start
            block.inset("raised", text, spots[-1])
            return
        for shift, shown in (("raised", superscript), ("lowered", subscript)):
            # 10⁶ must not be checked as 106.
            if (shift, "") in styles and len(new := shown(text)) == len(text) and new != text:
                text, styles = new, [one for one in styles if one[0] != shift]
        at = 0
        for mark in NOTE_MARK.finditer(text):
            if mark[1] in self._labels:
                block.add(text[at : mark.start()], spots[at : mark.start()], styles)
                spots[mark.end() - 1].start = spots[mark.start()].start
                block.inset("note", mark[1], spots[mark.end() - 1])
                at = mark.end()
        block.add(text[at:], spots[at:], styles)

    def _close(self, token: Token) -> None:
        if token.type != "link_close" or token.markup == "autolink":
            self._skip(token.content or (">" if token.markup == "autolink" else token.markup))
        elif found := LINK_END.search(self.source, self._at, self._end):
            self._at = found.end()

    def _image(self) -> Spot:
        start = self._at
        if found := IMAGE_START.search(self.source, self._at, self._end):
            end = LINK_END.match(self.source, found.end(), self._end)
            start, self._at = found.start(), (end or found).end()
        return Spot(start, self._at)

    def _whole(self, text: str) -> Spot:
        return Spot(self._skip(text), self._at)

    def _skip(self, text: str) -> int:
        """Pass the next `text`, and say where it starts."""
        spots = self._find(text)
        return spots[0].start if spots else self._at

    def _find(self, text: str) -> list[Spot]:
        """The parser gives no columns. It only leaves characters out, so each is found after the last."""
        spots = []
        for letter in text:
            at = self.source.find(letter, self._at, self._end) if letter != " " else -1
            if letter == " " and self.source[self._at : self._at + 1] in (" ", "\t", "\n"):
                at = self._at
            spots.append(Spot(self._at, self._at) if at < 0 else Spot(at, at + 1))
            self._at = spots[-1].end
        return spots


def _comment(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """Other HTML is read as a paragraph, so that the statements in it are checked."""
    is_comment = state.src.startswith("<!--", state.bMarks[line] + state.tShift[line])
    return is_comment and html_block(state, line, last, silent)


def _role(opened: Sequence[Token]) -> tuple[BlockKind, int, str]:
    if opened[-1].type == "heading_open":
        return "heading", int(opened[-1].tag[1]), ""
    items = [token for token in opened if token.type == "list_item_open"]
    lists = [token for token in opened if token.tag in ("ul", "ol")]
    if items and not items[-1].meta:
        items[-1].meta["begun"] = True
        count = lists[-1].meta["count"] = lists[-1].meta.get("count", int(items[-1].info or 0) - 1) + 1
        return "item", len(items), f"{count}." if items[-1].info else ""
    return "quote" if any(token.tag == "blockquote" for token in opened) else "paragraph", 0, ""


def _rewrapped(traced: Traced[Spot]) -> Traced[Spot]:
    """A line's end is a space where the text is wrapped, and a break where each line stands alone."""
    text = traced.block.text
    if "\r" not in text:
        return traced
    letters = list(text.replace("\r", "\n"))
    for block in find_blocks(text):
        for found in re.compile("\r").finditer(text, block.start, block.end):
            letters[found.start()] = " "
    return replace(traced, block=replace(traced.block, text="".join(letters)))

"""Changing the words of one block of a Word file, and finding the places between them."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import TypeGuard

from lxml.etree import _Element as Element

from wherefrom.reading.formats.packages import attribute, children, tag_of
from wherefrom.reading.typography import in_font
from wherefrom.writing.building import Traced, cell_spans
from wherefrom.writing.editing import Change, model_letter
from wherefrom.writing.records import BAR_IN_CELL
from wherefrom.writing.word.blocks import Letter, within
from wherefrom.writing.word.parts import Parts, remove, set_text

TRACKED = ("ins", "moveTo")
# What a footnote's mark must stay out of, and what goes once it is emptied.
CLOSED = ("hyperlink", "fldSimple", "smartTag", "rubyBase", "ruby", "r")
PLAIN_CONTROLS = {"text", "comboBox", "dropDownList", "date", "citation", "checkbox", "picture"}
SILENT = {"bookmarkEnd", "commentRangeEnd", "proofErr", "moveToRangeEnd"}
MARKS = {"rPr", "footnoteReference", "endnoteReference", "commentReference"}
# New words are nobody's tracked change, no power, and no note's mark.
NOT_INHERITED = ("rPrChange", "ins", "del", "vertAlign", "position")


class BlockRuns:
    """`letters` follows the block's text as it is changed."""

    def __init__(self, traced: Traced[Letter], parts: Parts) -> None:
        self.block, self.letters, self.parts = traced.block, list(traced.letters), parts
        self.elements = list(dict.fromkeys(one.element for one in (*traced.letters, *traced.insets) if one))
        self.paragraphs = list(dict.fromkeys(filter(_exists, (above(one, "p") for one in self.elements))))
        self.row = self._row() if self.block.kind == "row" else None

    def apply(self, changes: Sequence[Change]) -> None:
        filled = {field[0] for one in self.paragraphs for field in _fields(one) if _shows_words(field)}
        self._unbind()
        for change in reversed(changes):
            self._change(change)
        # An emptied field would bring its words back when Word updates it.
        for paragraph in self.paragraphs:
            for field in list(_fields(paragraph)):
                if field[0] in filled and not _shows_words(field):
                    for code in field:
                        self._delete(code)

    def surround(self, start: int, end: int, opening: Element | None, ending: Sequence[Element]) -> None:
        """Put marks around a stretch. A text box can hold none, so they go where it is anchored."""
        seen = [at for at in range(start, end) if self.letters[at]]
        if not seen:
            return
        self._cut(seen[-1] + 1)
        if opening is not None:
            self._cut(seen[0])
        first, last = (self._holder(self._element(at)) for at in (seen[0], seen[-1]))
        if boxes := list(last.iterancestors("{*}txbxContent")):
            first = last = self._holder(boxes[-1])
        if opening is not None:
            self._untracked(first, is_before=True).addprevious(opening)
        place = self._place_after(last)
        self._unbind(place)
        for element in reversed(ending):
            place.addnext(element)

    def remove_inset(self, letter: Letter) -> None:
        self._delete(letter.element)

    def _change(self, change: Change) -> None:
        start, end, text = change
        self._cut(end)
        self._cut(start)
        old = list(dict.fromkeys(one.element for one in self.letters[start:end] if one))
        if not old and start < len(self.letters) and (one := self.letters[start]) and one.offset:
            old = [one.element]
        # An equation has no letters to cut between, so one that is touched becomes text.
        while old and start and (one := self.letters[start - 1]) and one.element is old[0]:
            start, text = start - 1, self.block.text[start - 1] + text
        while old and end < len(self.letters) and (one := self.letters[end]) and one.element is old[-1]:
            end, text = end + 1, text + self.block.text[end]
        new: list[Letter | None] = []
        if text:
            words = self.parts.text(text.replace(BAR_IN_CELL, "|") if self.row is not None else text)
            self._insert(words, Change(start, end, text))
            new = [Letter(words, offset) for offset in range(len(text))]
        for element in old:
            self._delete(element)
        self.letters[start:end] = new

    def _insert(self, words: Element, change: Change) -> None:
        run = self.parts.make("r", words)
        model = model_letter(self.block, change)
        if model >= len(self.letters) or not self.letters[model]:
            model = change.start - 1
        if model < 0 or not self.letters[model]:
            self._fill_cell(run, change.start)
            return
        neighbour = self._holder(self._element(model))
        is_linked = above(neighbour, "hyperlink") is not None
        if model >= change.start:
            self._untracked(neighbour, is_before=True).addprevious(run)
        else:
            place = self._place_after(neighbour)
            if self._has_passed(place, change.start):
                place = self._untracked(neighbour, is_before=False)
            place.addnext(run)
        if (look := neighbour.find("{*}rPr")) is not None and tag_of(neighbour) == "r":
            run.insert(0, _inherited(look, left_link=is_linked and above(run, "hyperlink") is None))

    def _has_passed(self, place: Element, at: int) -> bool:
        """Whether the letter at `at` comes before the end of `place`, as it does within one link or field."""
        if at >= len(self.letters) or not self.letters[at]:
            return False
        element = self._element(at)
        lineage = {element, *element.iterancestors()}
        earlier = (
            one for outer in (place, *place.iterancestors()) for one in outer.itersiblings(preceding=True)
        )
        return place in lineage or any(one in lineage for one in earlier)

    def _fill_cell(self, run: Element, at: int) -> None:
        column = next(n for n, (_, end) in enumerate(cell_spans(self.block.text)) if at <= end)
        cell = list(within(self.row, "tc"))[column]
        if (paragraph := cell.find("{*}p")) is None:
            cell.append(paragraph := self.parts.make("p"))
        paragraph.append(run)

    def _row(self) -> Element | None:
        columns = len(cell_spans(self.block.text))
        rows = (row for element in self.elements[:1] for row in element.iterancestors("{*}tr"))
        return next((row for row in rows if len(list(within(row, "tc"))) == columns), None)

    def _element(self, at: int) -> Element:
        letter = self.letters[at]
        assert letter is not None
        return letter.element

    def _cut(self, at: int) -> None:
        """Make the letter at `at` the first of its element."""
        letter = self.letters[at] if at < len(self.letters) else None
        if letter is None or not letter.offset or tag_of(letter.element) != "t":
            return
        text = letter.element.text or ""
        set_text(letter.element, text[: letter.offset])
        letter.element.addnext(rest := self.parts.text(text[letter.offset :]))
        length = len(text) - letter.offset
        self.letters[at : at + length] = [Letter(rest, offset) for offset in range(length)]

    def _holder(self, element: Element) -> Element:
        """The run that holds only this element, made by splitting its run. An equation holds itself."""
        if tag_of(element) in ("oMath", "oMathPara"):
            return element
        while (run := element.getparent()) is not None and tag_of(run) not in ("r", "p"):
            element = run
        if run is None or tag_of(run) == "p":
            return element
        content = [one for one in children(run) if tag_of(one) != "rPr"]
        at = content.index(element)
        for moved, attach in ((content[:at], run.addprevious), (content[at + 1 :], run.addnext)):
            if moved:
                attach(twin := run.makeelement(run.tag, run.attrib))
                twin.extend([*map(self._copy, run.findall("{*}rPr")), *moved])
        return run

    def _copy(self, look: Element) -> Element:
        copy = deepcopy(look)
        for tracked in copy.iter("{*}rPrChange"):
            tracked.set(self.parts.name("id"), self.parts.new_id())
        return copy

    def _untracked(self, element: Element, is_before: bool) -> Element:
        """Its edge outside any tracked insertion, so that rejecting that takes nothing of ours along."""
        while (parent := element.getparent()) is not None and tag_of(parent) in TRACKED:
            if others := list(element.itersiblings(preceding=is_before)):
                twin = parent.makeelement(parent.tag, parent.attrib)
                twin.set(self.parts.name("id"), self.parts.new_id())
                (parent.addprevious if is_before else parent.addnext)(twin)
                twin.extend(reversed(others) if is_before else others)
            element = parent
        return element

    def _place_after(self, element: Element) -> Element:
        """Past the link or field that it is in, and past the marks of notes that it has already."""
        for outer in element.iterancestors():
            if tag_of(outer) == "p":
                break
            if tag_of(outer) in CLOSED or (tag_of(outer) == "sdt" and _is_plain_control(outer)):
                element = outer
        if (end := _field_end(element)) is not None:
            return self._place_after(self._holder(end))
        element = self._untracked(element, is_before=False)
        for following in list(element.itersiblings()):
            tags = {tag_of(one) for one in children(following)}
            is_mark = tag_of(following) == "r" and tags <= MARKS
            if is_mark and attribute(following.find("{*}footnoteReference"), "customMarkFollows"):
                break
            if not is_mark and tag_of(following) not in SILENT:
                break
            element = following
        return element

    def _delete(self, element: Element) -> None:
        gone = self._holder(element)
        while (parent := gone.getparent()) is not None:
            parent.remove(gone)
            is_empty = all(tag_of(one).endswith("Pr") for one in children(parent))
            if not is_empty or tag_of(parent) not in ("hyperlink", "fldSimple", "smartTag", *TRACKED):
                return
            gone = parent

    def _unbind(self, place: Element | None = None) -> None:
        """Word refills a bound control when it opens the file, and a plain one can hold no note."""
        for element in self.elements if place is None else [place]:
            for control in element.iterancestors("{*}sdt"):
                for setting in children(control.find("{*}sdtPr")):
                    if tag_of(setting) in ("dataBinding", "showingPlcHdr") or (
                        place is not None and tag_of(setting) == "text"
                    ):
                        remove(setting)


def above(element: Element, tag: str) -> Element | None:
    return next(element.iterancestors(f"{{*}}{tag}"), None)


def _exists(element: Element | None) -> TypeGuard[Element]:
    return element is not None


def _inherited(look: Element, left_link: bool) -> Element:
    copy = deepcopy(look)
    for setting in children(copy):
        tag = tag_of(setting)
        is_symbol_font = tag == "rFonts" and in_font("a", attribute(setting, "ascii")) != "a"
        if tag in NOT_INHERITED or is_symbol_font or (left_link and tag in ("rStyle", "u", "color")):
            copy.remove(setting)
    return copy


def _is_plain_control(control: Element) -> bool:
    return any(tag_of(setting) in PLAIN_CONTROLS for setting in children(control.find("{*}sdtPr")))


def _field_end(element: Element) -> Element | None:
    """The end of the outermost field that is open after this element, if its paragraph has that end."""
    paragraph = above(element, "p")
    if paragraph is None or paragraph.find(".//{*}fldChar") is None:
        return None
    depth, last = 0, [element, *element.iter()][-1]
    walk = paragraph.iter()
    next(one for one in walk if one is last)
    end = None
    for one in walk:
        if tag_of(one) == "fldChar" and above(one, "p") is paragraph:
            depth += {"begin": 1, "end": -1}.get(attribute(one, "fldCharType"), 0)
            if depth < 0:
                end, depth = one, 0
    return end


def _fields(paragraph: Element) -> Iterator[list[Element]]:
    """The marks, codes and words of each outermost field that lies within the paragraph."""
    field: list[Element] = []
    depth = 0
    for one in paragraph.iter("{*}fldChar", "{*}instrText", "{*}t", "{*}drawing", "{*}delText"):
        kind = attribute(one, "fldCharType")
        if above(one, "p") is paragraph and (depth or kind == "begin"):
            field.append(one)
            depth += (kind == "begin") - (kind == "end")
            if not depth:
                yield field
                field = []


def _shows_words(field: Sequence[Element]) -> bool:
    return any(tag_of(one) not in ("fldChar", "instrText") for one in field)

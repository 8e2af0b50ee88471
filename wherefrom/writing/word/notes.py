"""Real footnotes and comments, added to a Word file or taken out of it."""

import re
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import cached_property

from lxml.etree import _Element as Element

from wherefrom.reading.formats.packages import attribute, children, number, tag_of
from wherefrom.writing.remarks import AUTHOR, Remarks
from wherefrom.writing.word.blocks import COMMA, NOTE_MARKS, comma_before
from wherefrom.writing.word.parts import Parts, remove

COMMENT_PARTS = ("comments", "commentsExtended", "commentsIds", "commentsExtensible", "people")
COMMENT_MARKS = ("{*}commentRangeStart", "{*}commentRangeEnd", "{*}commentReference")
# The settings that the schema puts after `footnotePr`.
LATER_SETTINGS = {
    *("endnotePr", "compat", "docVars", "rsids", "mathPr", "attachedSchema", "themeFontLang"),
    *("clrSchemeMapping", "doNotIncludeSubdocsInStats", "doNotAutoCompressPictures", "forceUpgrade"),
    *("captions", "readModeInkLockDown", "smartTagType", "schemaLibrary", "shapeDefaults"),
    *("doNotEmbedSmartTags", "decimalSymbol", "listSeparator", "docId", "defaultImageDpi"),
}


class Annotations:
    """Uses the file's own styles for notes where it has them, and adds none."""

    def __init__(self, parts: Parts) -> None:
        self.parts, self.make = parts, parts.make
        self.styles = {
            attribute(style.find("{*}name"), "val").lower(): key for key, style in parts.file.styles.items()
        }
        self._last_footnote: int | None = None
        self._added: list[Element] = []

    def marks(self, remarks: Remarks) -> tuple[Element | None, list[Element]]:
        """Adds a sentence's notes, and returns what goes before the sentence and what goes after it."""
        opening, ending = self._comment(remarks.comment, remarks.author) if remarks.comment else (None, [])
        return opening, [self.footnote(remarks.footnote), *ending] if remarks.footnote else ending

    def footnote(self, text: str) -> Element:
        """The run that refers to a new footnote."""
        make, notes = self.make, self._footnotes
        key = str(self._next_footnote())
        words = make("r", *self._small(), self.parts.text(f" {text}"))
        plain = make("spacing", after="0", line="240", lineRule="auto")
        look = make("pPr", self._style("pStyle", "footnote text", plain))
        notes.append(make("footnote", make("p", look, self._mark(make("footnoteRef")), words), id=key))
        self._added.append(self._mark(make("footnoteReference", id=key)))
        return self._added[-1]

    def remove_footnotes(self, keys: Collection[tuple[str, str]]) -> None:
        """Each is named by its kind, "footnote" or "endnote", and its id."""
        for kind in {kind for kind, _ in keys}:
            marks = self.parts.file.root.iter(f"{{*}}{kind}Reference")
            for element in [*marks, *children(self.parts.edit(f"{kind}s"))]:
                if (kind, attribute(element, "id")) in keys:
                    if (comma := comma_before(element)) is not None:
                        _remove_with_run(comma)
                    _remove_with_run(element)

    def remove_comments(self) -> None:
        self._remove_comment_marks(None)
        for kind in COMMENT_PARTS:
            self.parts.drop(kind)

    def remove_automatic_comments(self) -> None:
        """Those of an earlier check, unless someone has replied."""
        answered = {
            attribute(one, "paraIdParent") for one in children(self.parts.look_at("commentsExtended"))
        }
        stale = {
            attribute(comment, "id"): paragraphs
            for comment in children(self.parts.look_at("comments"))
            if attribute(comment, "author") == AUTHOR
            and not answered & (paragraphs := {attribute(one, "paraId") for one in comment} - {""})
        }
        if not stale:
            return
        self._remove_comment_marks(stale)
        gone = set().union(*stale.values())
        for kind in COMMENT_PARTS[:3]:
            for entry in children(self.parts.edit(kind)):
                if attribute(entry, "id") in stale or attribute(entry, "paraId") in gone:
                    remove(entry)

    def finish(self) -> None:
        self._keep_apart()
        self._put_in_order()
        self._raise_comment_ids()

    def _keep_apart(self) -> None:
        """Marks 2 and 3 side by side would read as 23. The comma is a symbol, so the text stays as it was."""
        for mark in self._added:
            before = next((one for one in mark.itersiblings(preceding=True) if not _is_unseen(one)), None)
            if before is not None and any(tag_of(one) in NOTE_MARKS for one in children(before)[-1:]):
                mark.addprevious(self._mark(self.make("sym", font="Symbol", char=COMMA)))

    def _put_in_order(self) -> None:
        """LibreOffice pairs footnotes with their marks by their order in the file, whatever their ids."""
        if self._last_footnote is None:
            return
        notes = {attribute(one, "id"): one for one in children(self._footnotes) if not attribute(one, "type")}
        special = (attribute(one, "id") for one in children(self._footnotes) if attribute(one, "type"))
        first, name = max([0, *map(number, special)]) + 1, self.parts.name("id")
        marks = [one for one in self.parts.file.root.iter("{*}footnoteReference") if one.get(name) in notes]
        order = dict.fromkeys([*(attribute(mark, "id") for mark in marks), *notes])
        renamed = {old: str(new) for new, old in enumerate(order, first)}
        for element in (*marks, *notes.values()):
            element.set(name, renamed[attribute(element, "id")])
        self._footnotes.extend(notes[old] for old in order)

    def _raise_comment_ids(self) -> None:
        """After a comment between the first two notes, LibreOffice 7.4 sorts comments' ids in with theirs.

        Notes would then show one another's text, unless every comment's id is the higher.
        """
        marks = list(self.parts.file.root.iter("{*}commentReference", *(f"{{*}}{tag}" for tag in NOTE_MARKS)))
        order = "".join(tag_of(mark)[0] for mark in marks)
        if not re.match("[^f]*fe*c.*f|[^e]*ef*c.*e", order):
            return
        highest = max(number(attribute(mark, "id")) for mark in marks if tag_of(mark) in NOTE_MARKS)
        first = max(highest, int(self.parts.new_id()), *map(number, self._comment_ids())) + 1
        raised = {old: str(new) for new, old in enumerate(self._comment_ids(), first)}
        for element in [*children(self._comments), *self._comment_marks()]:
            if (old := attribute(element, "id")) in raised:
                element.set(self.parts.name("id"), raised[old])

    @cached_property
    def _footnotes(self) -> Element:
        if (notes := self.parts.edit("footnotes")) is not None:
            return notes
        make, notes = self.make, self.parts.add("footnotes")
        for key, kind in (("-1", "separator"), ("0", "continuationSeparator")):
            notes.append(make("footnote", make("p", make("r", make(kind))), type=kind, id=key))
        if (settings := self.parts.edit("settings")) is not None:
            if (about := settings.find("{*}footnotePr")) is None:
                later = (at for at, one in enumerate(settings) if tag_of(one) in LATER_SETTINGS)
                settings.insert(next(later, len(settings)), about := make("footnotePr"))
            if about.find("{*}footnote") is None:
                about.extend(make("footnote", id=key) for key in ("-1", "0"))
        return notes

    @cached_property
    def _comments(self) -> Element:
        comments = self.parts.edit("comments")
        return self.parts.add("comments") if comments is None else comments

    @cached_property
    def _taken_comments(self) -> set[str]:
        return set(self._comment_ids())

    def _comment_ids(self) -> list[str]:
        return [attribute(comment, "id") for comment in children(self._comments)]

    def _comment(self, paragraphs: Sequence[str], author: str) -> tuple[Element, list[Element]]:
        make, key = self.make, self.parts.new_id()
        while key in self._taken_comments:
            key = self.parts.new_id()
        body = [make("p", make("r", self.parts.text(text))) for text in paragraphs]
        body[0].insert(0, make("r", make("annotationRef")))
        initials = "".join(word[0] for word in author.split() if word[0].isalpha())[:3].upper()
        now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        self._comments.append(
            make("comment", *body, id=key, author=author[:255], date=now, initials=initials)
        )
        ending = [make("commentRangeEnd", id=key), make("r", make("commentReference", id=key))]
        return make("commentRangeStart", id=key), ending

    def _next_footnote(self) -> int:
        if self._last_footnote is None:
            used = (*children(self._footnotes), *self.parts.file.root.iter("{*}footnoteReference"))
            self._last_footnote = max([0, *(number(attribute(one, "id")) for one in used)])
        self._last_footnote += 1
        return self._last_footnote

    def _remove_comment_marks(self, keys: Collection[str] | None) -> None:
        for mark in self._comment_marks():
            if keys is None or attribute(mark, "id") in keys:
                _remove_with_run(mark)

    def _comment_marks(self) -> list[Element]:
        roots = [self.parts.file.root]
        for kind in ("footnotes", "endnotes"):
            seen = self.parts.look_at(kind)
            if seen is not None and next(seen.iter(*COMMENT_MARKS), None) is not None:
                roots += [root for root in [self.parts.edit(kind)] if root is not None]
        return [mark for root in roots for mark in root.iter(*COMMENT_MARKS)]

    def _mark(self, mark: Element) -> Element:
        raised = self._style("rStyle", "footnote reference", self.make("vertAlign", val="superscript"))
        return self.make("r", self.make("rPr", raised), mark)

    def _small(self) -> list[Element]:
        return [] if "footnote text" in self.styles else [self.make("rPr", self.make("sz", val="18"))]

    def _style(self, tag: str, name: str, otherwise: Element) -> Element:
        return self.make(tag, val=self.styles[name]) if name in self.styles else otherwise


def _remove_with_run(element: Element) -> None:
    run = element.getparent()
    remove(element)
    if run is not None and tag_of(run) == "r" and all(tag_of(one) == "rPr" for one in children(run)):
        remove(run)


def _is_unseen(element: Element) -> bool:
    if tag_of(element) == "r":
        return all(tag_of(one) in ("rPr", "commentReference") for one in children(element))
    return not len(element)

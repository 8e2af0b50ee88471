"""A Word file being changed. A part that nobody asks to edit is copied byte for byte."""

import io
import posixpath
import zipfile
from itertools import count

from lxml import etree
from lxml.etree import _Element as Element

from wherefrom.errors import Refusal
from wherefrom.reading.archives import open_zip, read_member
from wherefrom.reading.formats.packages import children, number
from wherefrom.reading.formats.word import WordFile
from wherefrom.writing.editing import CONTROL

CONTENT_TYPES = "[Content_Types].xml"
RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
USUAL_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STRICT_LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
PART_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Parts:
    def __init__(self, data: bytes, file: WordFile) -> None:
        self.file, self.place = file, file.package.place
        self.namespace = etree.QName(file.root).namespace or ""
        self.link_space = STRICT_LINKS if "purl.oclc.org" in self.namespace else USUAL_LINKS
        self._archive = open_zip(data, self.place)
        self._edited: dict[str, tuple[str, Element | None]] = {file.main.lower(): (file.main, file.root)}
        self._names = {link.kind: link.part for link in file.links.values()}
        ids = (number(element.get(self.name("id"))) for element in file.root.iter("{*}*"))
        self._ids = count(max(0, *ids) % 2**30 + 1)

    def name(self, local: str) -> str:
        return f"{{{self.namespace}}}{local}"

    def make(self, tag: str, *inner: Element, **attributes: str) -> Element:
        named = {self.name(key): CONTROL.sub("", value) for key, value in attributes.items()}
        element = self.file.root.makeelement(self.name(tag), named, {"w": self.namespace})
        element.extend(inner)
        return element

    def text(self, text: str) -> Element:
        element = self.make("t")
        set_text(element, text)
        return element

    def new_id(self) -> str:
        """Comments, bookmarks and tracked changes share one set of numbers."""
        return str(next(self._ids))

    def look_at(self, kind: str) -> Element | None:
        name = self._names.get(kind, "")
        return self._edited[name.lower()][1] if name.lower() in self._edited else self.file.package.part(name)

    def edit(self, kind: str) -> Element | None:
        """The document's part of this kind, such as "footnotes", which will be written back."""
        return self._edit(self._names.get(kind, ""))

    def add(self, kind: str) -> Element:
        if kind not in self._names:
            self._names[kind] = posixpath.join(posixpath.dirname(self.file.main), f"{kind}.xml")
            self.link(kind, f"{kind}.xml")
        name, root = self._names[kind], self.make(kind)
        self._edited[name.lower()] = name, root
        types = self._untyped(name)
        override = etree.SubElement(types, types.tag.replace("Types", "Override"))
        override.attrib.update({"PartName": f"/{name}", "ContentType": PART_TYPE.format(kind)})
        return root

    def drop(self, kind: str) -> None:
        if name := self._names.pop(kind, ""):
            self._untyped(name)
            self._edited |= {gone.lower(): (gone, None) for gone in (name, _links_of(name))}
            links = self._links()
            links[:] = [link for link in links if posixpath.basename(link.get("Type", "")) != kind]

    def link(self, kind: str, target: str, is_external: bool = False) -> str:
        links = self._links()
        taken = {link.get("Id") for link in links}
        key = next(key for number in count(len(taken) + 1) if (key := f"rId{number}") not in taken)
        about = {"Id": key, "Type": f"{self.link_space}/{kind}", "Target": target}
        about |= {"TargetMode": "External"} if is_external else {}
        etree.SubElement(links, f"{{{RELATIONSHIPS}}}Relationship", about)
        return key

    def saved(self) -> bytes:
        result, waiting = io.BytesIO(), dict(self._edited)
        members = {one.filename.replace("\\", "/").lower(): one for one in self._archive.infolist()}
        with zipfile.ZipFile(result, "w") as archive:
            for key, member in members.items():
                if key not in waiting:
                    data = read_member(self._archive, member, self.place)
                    archive.writestr(zipfile.ZipInfo(member.filename), data, member.compress_type)
                else:
                    _write(archive, member.filename, waiting.pop(key)[1])
            for name, root in waiting.values():
                _write(archive, name, root)
        return result.getvalue()

    def _edit(self, name: str) -> Element | None:
        if name.lower() not in self._edited:
            if (root := self.file.package.part(name)) is None:
                return None
            self._edited[name.lower()] = name, root
        return self._edited[name.lower()][1]

    def _links(self) -> Element:
        name = _links_of(self.file.main)
        if (links := self._edit(name)) is None:
            links = etree.fromstring(f'<Relationships xmlns="{RELATIONSHIPS}"/>')
            self._edited[name.lower()] = name, links
        return links

    def _untyped(self, name: str) -> Element:
        """The list of the parts' types, without this part's."""
        if (types := self._edit(CONTENT_TYPES)) is None:
            raise Refusal(f"{self.place} is damaged. Open it in Word and save it again.")
        types[:] = [one for one in children(types) if one.get("PartName", "").lower() != f"/{name}".lower()]
        return types


def set_text(element: Element, text: str) -> None:
    element.text = CONTROL.sub("", text).replace("\f", " ").replace("\v", " ")
    element.set(SPACE, "preserve")


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def _links_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def _write(archive: zipfile.ZipFile, name: str, root: Element | None) -> None:
    if root is not None:
        xml = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
        archive.writestr(zipfile.ZipInfo(name), xml, zipfile.ZIP_DEFLATED)

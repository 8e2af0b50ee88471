"""The zipped XML of Word, PowerPoint and OpenDocument files, read within limits."""

import posixpath
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZipInfo

from lxml import etree
from lxml.etree import _Element as Element

from wherefrom.errors import Refusal
from wherefrom.reading.archives import COMPOUND_FILE, open_zip, read_member

MAX_XML_BYTES = 50_000_000
MAX_TAGS = 2_000_000


class Relationship(NamedTuple):
    kind: str
    part: str


class Package:
    def __init__(self, data: bytes, place: str) -> None:
        if data.startswith(COMPOUND_FILE):
            if "EncryptedPackage".encode("utf-16-le") in data:
                raise Refusal(f"{place} is protected by a password. Save it without one.")
            raise Refusal(f"{place} is an old or password-protected Office file. Save it as .docx or .pptx.")
        self.place = place
        self._archive = open_zip(data, place)
        self._bytes = self._tags = 0

    def part(self, name: str) -> Element | None:
        member = self._members.get(name.lower())
        if member is None:
            return None
        self._bytes += member.file_size
        if self._bytes > MAX_XML_BYTES:
            raise Refusal(f"{self.place} unpacks to over {MAX_XML_BYTES // 10**6} MB of text. Split it.")
        xml = read_member(self._archive, member, self.place)
        self._tags += xml.count(b"<")
        if self._tags > MAX_TAGS:
            raise Refusal(f"{self.place} holds more than {MAX_TAGS:,} XML tags. Split it.")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(xml, parser)
        except etree.XMLSyntaxError as error:
            raise Refusal(f"{self.place} is damaged ({error.msg}).") from None
        declared = root.getroottree().docinfo.internalDTD
        if declared is not None and declared.entities():
            raise Refusal(f"{self.place} declares XML entities, which office programs never do.")
        return root

    def links(self, name: str = "") -> dict[str, Relationship]:
        """The parts that an Office part refers to, by id. Without a name, those of the file itself."""
        folder, file = posixpath.split(name)
        links = {}
        for link in children(self.part(posixpath.join(folder, "_rels", f"{file}.rels"))):
            target = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))
            links[link.get("Id", "")] = Relationship(
                posixpath.basename(link.get("Type", "")), target.lstrip("/")
            )
        return links

    def main_part(self, usual: str) -> str:
        return next((link.part for link in self.links().values() if link.kind == "officeDocument"), usual)

    def stated(self, part: str, name: str) -> str:
        """One of the file's properties."""
        root = self.part(part)
        return "" if root is None else (root.findtext(f".//{{*}}{name}") or "").strip()[:1000]

    @cached_property
    def _members(self) -> dict[str, ZipInfo]:
        return {member.filename.replace("\\", "/").lower(): member for member in self._archive.infolist()}


def tag_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def children(element: Element | None) -> list[Element]:
    return [] if element is None else list(element.iterchildren("{*}*"))


def attribute(element: Element | None, name: str) -> str:
    """An attribute in any namespace. The strict and the usual Office formats have different ones."""
    pairs = [] if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).endswith("}" + name)), "")


def number(text: str | None, default: int = 0) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default

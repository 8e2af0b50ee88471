"""A draft's pictures, for a file of another format."""

import re
from base64 import b64encode
from pathlib import PurePosixPath

from wherefrom.reading.archives import open_zip, read_member
from wherefrom.writing.records import Manuscript

# What every browser shows, and what can hold no script.
TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
MAX_BYTES = 50_000_000
ADDRESS = re.compile(r"https?://\S+|data:image/(?:png|jpeg|gif|webp);\S+|[^:\s]+", re.IGNORECASE)


class Pictures:
    def __init__(self, manuscript: Manuscript, original: bytes) -> None:
        self._name = manuscript.name
        self._archive = open_zip(original, self._name) if manuscript.format == "docx" else None
        self._room = MAX_BYTES

    def url(self, target: str) -> str:
        """A Word file's picture is packed into the URL. Empty if it cannot be shown."""
        if self._archive is None:
            return target if ADDRESS.fullmatch(target) else ""
        media_type, data = self.content(target) or ("", b"")
        return media_type and f"data:{media_type};base64,{b64encode(data).decode()}"

    def content(self, target: str) -> tuple[str, bytes] | None:
        """The media type and bytes of a Word file's picture."""
        if self._archive is None or not is_showable(target):
            return None
        try:
            member = self._archive.getinfo(target)
        except KeyError:
            return None
        if member.file_size > self._room:
            return None
        self._room -= member.file_size
        return f"image/{TYPES[PurePosixPath(target).suffix.lower()]}", read_member(
            self._archive, member, self._name
        )


def is_showable(target: str) -> bool:
    return PurePosixPath(target).suffix.lower() in TYPES

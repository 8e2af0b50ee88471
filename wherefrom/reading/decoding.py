"""Bytes to text."""

import codecs
import io
from contextlib import suppress

from wherefrom.errors import Refusal
from wherefrom.text.characters import check_text

# What editors and spreadsheets save. Leaving out the rarer encodings makes short files safer.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)


def decode(data: bytes, name: str) -> str:
    """The text of the file called `name`, without its byte-order mark. Line ends are kept."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False)
    try:
        return check_text(data.decode(found["encoding"] or "utf-8"), name)
    except UnicodeDecodeError:
        raise Refusal(f"{name} is damaged or is not a text file. Save it as UTF-8.") from None


def as_utf8(data: bytes, name: str) -> bytes:
    """`decode(data, name).encode()`, without a `str` that one emoji would make four times the file's size."""
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            for _ in io.TextIOWrapper(io.BytesIO(data), "utf-8"):
                pass
            return data.removeprefix(codecs.BOM_UTF8)
    return decode(data, name).encode()

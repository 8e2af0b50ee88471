"""Bytes to text."""

import codecs
import io
import re
from contextlib import suppress

from wherefrom.errors import Refusal
from wherefrom.text.characters import check_text

# What editors and spreadsheets save. Leaving out the rarer encodings makes short files safer.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
# An emoji or a curly quote in UTF-8 as it looks in a file that was taken for Windows-1252.
MISREAD_UTF8 = re.compile("ðŸ|â€|í\xa0[¼½¾]|[a-z]Ã[¡-¼][a-z]")


def decode(data: bytes, name: str) -> str:
    """The text of the file called `name`, without its byte-order mark. Line ends are kept."""
    import chardet

    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False
    )
    # A few accents prove little, so a near tie goes to the commonest code page.
    best = max(guesses, key=lambda guess: guess["confidence"] + 0.02 * (guess["encoding"] == "cp1252"))
    encoding = best["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
        if encoding == "cp1252" and MISREAD_UTF8.search(text):
            data.decode("utf-8")  # Raises at the place of the damage.
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise Refusal(
            f"{name}, line {line}: a character is damaged (half an emoji, or two encodings in one"
            " file), or this is not a text file. Mend it and save the file as UTF-8."
        ) from None
    return check_text(text, name)


def as_utf8(data: bytes, name: str) -> bytes:
    """`decode(data, name).encode()`, without a `str` that one emoji would make four times the file's size."""
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            for _ in io.TextIOWrapper(io.BytesIO(data), "utf-8"):
                pass
            return data.removeprefix(codecs.BOM_UTF8)
    return decode(data, name).encode()

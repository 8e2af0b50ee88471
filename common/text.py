"""Bytes to text, and the two characters that no database or export can hold."""

import codecs
import io
import re
import sys
from contextlib import suppress

from common.errors import Refusal

# What editors and spreadsheets save. Leaving out the rarer encodings makes short files safer.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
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


def check_spelling(argument: str) -> str:
    """Python keeps the bytes of an argument or path that it cannot decode, which nothing can store."""
    if UNSTORABLE.search(argument):
        raise Refusal(
            f"“{UNSTORABLE.sub('?', argument)}” is not valid {sys.getfilesystemencoding().upper()}. "
            "Rename it, or use a locale that can spell it, such as LC_ALL=C.UTF-8."
        )
    return argument


def check_text(text: str, place: str) -> str:
    """Return `text`, or refuse a NUL or half an emoji in it, saying where in `place` it is."""
    suspect = "\0" in text or not text.isascii()
    found = UNSTORABLE.search(text) if suspect else None
    if found is None:
        return text
    at = found.start()
    line = text.count("\n", 0, at) + 1
    column = at - text.rfind("\n", 0, at)
    where = f"line {line}, character {column}" if "\n" in text else f"character {column}"
    what = "a NUL character" if found[0] == "\0" else f"half an emoji (\\u{ord(found[0]):04x})"
    raise Refusal(f"{place}, {where}: {what} cannot be stored. Remove it and try again.")

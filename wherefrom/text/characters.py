"""The two characters that no database or export can hold."""

import re
import sys

from wherefrom.errors import Refusal

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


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

"""Markdown, kept as it is written except where a rendered page would say something else."""

import re

from wherefrom.reading.texts import FileText
from wherefrom.reading.typography import subscript, superscript

FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:(?:[\w-]+(?::| ?=)|[ -] ).*\n){1,100})\1[ \t]*\n")
FIELD = re.compile(r"^(\w+)(?::| ?=) *(.*)", re.MULTILINE)
DATE_FIELDS = ("date", "published", "pubdate", "publishdate", "published_at", "created")
MARKUP = re.compile(
    r"(?P<code>^(?P<fence>```|~~~)(?s:.*?)(?:^(?P=fence)|\Z)|`[^`\n]+`)"
    r"|<(?P<shift>su[pb])>(?P<shifted>[^<>\n]{1,100})</(?P=shift)>"
    r"|(?:(?<!~)~~(?![\s~])(?:[^~\n]|\n(?!\n)){1,2000}+(?<!\s)~~(?!~)"
    r"|<(?P<tag>del|s|strike)>[^<]{0,2000}+</(?P=tag)>|<!--(?:(?!<!--|-->)(?s:.)){0,2000}+-->)(?P<gap> ?)",
    re.MULTILINE,
)


def read_markdown(text: str) -> FileText:
    text = re.sub("\r\n?", "\n", text)
    found = FRONT_MATTER.match(text)
    fields = {
        key.lower(): value.strip().strip("\"'") for key, value in FIELD.findall(found[2] if found else "")
    }
    text = text[found.end() :] if found else text
    if "~~" in text or "<" in text:
        text = MARKUP.sub(_as_rendered, text)
    date = next(filter(None, map(fields.get, DATE_FIELDS)), "")
    return FileText(text, fields.get("title", ""), date, "metadata", fields.get("url", ""))


def _as_rendered(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 5, 0) : found.start()]
    if found["shift"]:
        return (
            superscript(found["shifted"], before) if found["shift"] == "sup" else subscript(found["shifted"])
        )
    return found["code"] or (found["gap"] if before[-1:].strip() else "")

"""What an earlier check wrote into a Markdown file, which the next one replaces."""

import re

from wherefrom.writing.remarks import AUTOMATIC, is_automatic_footnote

COMMENT_LABEL = "check"
OURS = re.compile(rf"^\[\^((?:source|{COMMENT_LABEL})-\d+)\]: (.*)(?:\n+|\Z)", re.MULTILINE)
MARK = re.compile(r"\[\^([a-z]+-\d+)\]")
# After a block of code.
ONLY_MARKS = re.compile(rf"\n[ >]*\n[ >]*(?:{MARK.pattern})+$", re.MULTILINE)


def without_earlier_check(source: str) -> str:
    labels = {
        label
        for label, text in OURS.findall(source)
        if is_automatic_footnote(text) or text.startswith(AUTOMATIC)
    }
    if not labels:
        return source
    source = OURS.sub(lambda note: "" if note[1] in labels else note[0], source)
    source = ONLY_MARKS.sub(lambda line: "" if labels >= set(MARK.findall(line[0])) else line[0], source)
    source = MARK.sub(lambda mark: "" if mark[1] in labels else mark[0], source)
    return source.rstrip("\n") + "\n"

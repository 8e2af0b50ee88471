"""Sources are stored as light Markdown. Pages and footnotes show the words."""

import re

from wherefrom.text.kinds import LINK_TARGET

# A defanged address, such as evil[.](com), is no link: it must stay harmless.
LINK = re.compile(rf"(!?)\[(?![.:@]\])([^\[\]]{{0,300}}){LINK_TARGET.pattern}")
BOLD = re.compile(r"(?<![\w*])\*\*([^\s*][^*]{0,300})\*\*")


def readable(text: str) -> str:
    """Markdown's links, images and bold type as the words that they show."""
    for _ in ("an image", "the link around it"):
        text = LINK.sub(lambda link: f"({link[2] or 'image'})" if link[1] else link[2] or link[0], text)
    return BOLD.sub(r"\1", text)

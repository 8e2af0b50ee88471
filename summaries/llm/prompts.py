"""Prompt templates. Filling one in only replaces its placeholders, so a template can run nothing."""

import re

from common.errors import Refusal
from common.text import check_text

MAX_PROMPT = 20_000
_PATTERN = "Reply with the summary alone, completing this pattern:\n\nText:\n{text}\n\nSummary:"
_LABEL = re.compile(r"\A[#* ]*Summary\**[:\n]\**|\nSummary:\Z", re.IGNORECASE)
DEFAULT_PROMPTS = {
    "abstractive": f"Summarize the text below in your own words. {_PATTERN}",
    "hybrid": (
        "Rewrite the sentences below as one paragraph that reads well. "
        f"Keep to the facts that they state, and add nothing. {_PATTERN}"
    ),
}


def check_prompt(template: str) -> str:
    # Browsers send line ends as CRLF, which would make an unedited prompt differ from the default.
    template = check_text(template, "The prompt").replace("\r\n", "\n").strip()
    if len(template) > MAX_PROMPT:
        raise Refusal(f"A prompt holds up to {MAX_PROMPT:,} characters.")
    if template.count("{text}") != 1:
        raise Refusal("The prompt must hold {text} exactly once, where the text to summarize goes.")
    if template.count("{topic}") > 10:
        raise Refusal("The prompt may hold {topic} up to 10 times.")
    return template


def fill(template: str, text: str, topic: str) -> str:
    values = {"{text}": text, "{topic}": topic}
    return re.sub(r"\{text\}|\{topic\}", lambda found: values[found[0]], template)


def summary_in(reply: str) -> str:
    """The reply without a reasoning model's thoughts or the pattern's own label."""
    if "</think>" in reply or reply.lstrip().startswith("<think>"):
        reply = reply.partition("</think>")[2]
    return _LABEL.sub("", reply.strip()).strip()

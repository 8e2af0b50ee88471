"""Prompt templates. Filling one in only replaces its placeholders, so a template can run nothing."""

import re

from wherefrom.errors import Refusal
from wherefrom.text.characters import check_text

MAX_PROMPT = 20_000
# The instruction follows the text, where small models still heed it after a long topic.
_PATTERN = "Text:\n{text}\n\n%s Reply with the summary alone.\n\nSummary:"
_LABEL = re.compile(r"\A[#* ]*Summary\**[:\n]\**|\nSummary:\Z", re.IGNORECASE)
DEFAULT_PROMPTS = {
    "abstractive": _PATTERN % "Summarize the text above in one paragraph, in your own words.",
    "hybrid": _PATTERN
    % "Rewrite the sentences above as one paragraph that reads well. Keep to their facts, and add nothing.",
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

"""One topic's summary by each of the three methods. No database is used here, so it may run in a thread."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from wherefrom.models.chat import BYTES_PER_TOKEN, Call, ChatModel, NoSummary, Overflow
from wherefrom.summarizing.extraction.extracts import extract
from wherefrom.summarizing.prompts import fill, summary_in
from wherefrom.summarizing.reduction import Reduction, as_text
from wherefrom.text.sources import Source

MAX_REDUCTIONS = 16
# A reply that outgrows its text by this many characters comes from a model caught in a loop.
LONGEST_EXCESS = 20_000
# Most models refuse in plain words, with nothing in the response to mark it.
REFUSAL = re.compile(
    r"(?:(?:I(?:'m|’m| am) )?sorry|I apologi[sz]e|As an AI[\w ]*)?[,.]? ?(?:but )?"
    r"I(?: can['’]t| cannot| won['’]t|(?:'m|’m| am) (?:unable|not able) to) "
    r"(?:help|assist|comply|summari[sz]e|rewrite|provide|fulfil|do that|process|continue"
    r"|create|generate|produce|write)",
    re.IGNORECASE,
)


class Draft(NamedTuple):
    text: str
    extract: Sequence[Source] = ()
    revision: str = ""
    left_out: dict[str, Any] | None = None


def extractive(sources: Sequence[Source], settings: dict[str, Any]) -> Draft:
    chosen = extract(sources, settings["budget"], settings["unit"])
    if not chosen:
        raise NoSummary(f"no sentence fits a budget of {settings['budget']:,} {settings['unit']}")
    return Draft(" ".join(source.text for source in chosen), chosen)


def hybrid(
    sources: Sequence[Source], title: str, settings: dict[str, Any], model: ChatModel, call: Call
) -> Draft:
    basis = extractive(sources, settings)
    # A rewrite is about as long as its extract.
    call.reply_room = max(call.reply_room, 2 * len(basis.text.encode()) // BYTES_PER_TOKEN)
    # Posts often lack a full stop, and must not run into each other.
    has_posts = any(source.is_snippet for source in basis.extract)
    text = "\n".join(source.text for source in basis.extract) if has_posts else basis.text
    try:
        return _ask(model, call, settings["prompt"], text, title)._replace(extract=basis.extract)
    except Overflow:
        raise NoSummary("the extract is too long for the model's context; lower the budget") from None


def abstractive(
    sources: Sequence[Source], title: str, settings: dict[str, Any], model: ChatModel, call: Call
) -> Draft:
    kept, reduction = sources, Reduction(sources)
    for _ in range(MAX_REDUCTIONS):
        if not (text := as_text(kept).strip()):
            break
        try:
            draft = _ask(model, call, settings["prompt"], text, title)
            return draft if kept is sources else draft._replace(left_out=reduction.record(kept))
        except Overflow as overflow:
            kept = reduction.within(len(text) * min(overflow.share, 1) * 0.95)
    raise NoSummary("the topic holds no text that fits the model's context")


def _ask(model: ChatModel, call: Call, template: str, text: str, title: str) -> Draft:
    reply = model.complete(fill(template, text, title), call)
    summary = summary_in(reply.text)
    if not any(map(str.isalnum, summary)):
        raise NoSummary("the model's reply was empty")
    if len(summary) > len(text) + LONGEST_EXCESS:
        raise NoSummary("the model's reply was far longer than the text")
    if (refusal := REFUSAL.match(summary)) and refusal[0] not in text:
        raise NoSummary("the model refused")
    return Draft(summary, revision=reply.revision)

"""One topic's summary by each of the three methods."""

import re
from collections.abc import Sequence
from threading import Event
from typing import NamedTuple

from wherefrom.errors import Refusal
from wherefrom.models import llm_settings
from wherefrom.models.chat import BYTES_PER_TOKEN, Call, ChatModel, NoSummary, Overflow, Reply
from wherefrom.models.hub import locate
from wherefrom.reading.sources import Sources, documents_of
from wherefrom.summarizing.extraction.extracts import extract
from wherefrom.summarizing.options import SummaryOptions, SummarySettings
from wherefrom.summarizing.prompts import fill, summary_in
from wherefrom.summarizing.reduction import LeftOut, Reduction, as_text
from wherefrom.text.sources import Source, sources_of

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


class WrittenSummary(NamedTuple):
    text: str
    extract: Sequence[Source] = ()
    reply: Reply | None = None
    left_out: LeftOut | None = None


def summarize(
    sources: Sources,
    budget: int | None = None,
    *,
    method: str = "extractive",
    unit: str = "characters",
    model: str = "",
    prompt: str = "",
) -> str:
    """One summary of all the sources. The other methods, abstractive and hybrid, use a language model."""
    if budget is not None and type(budget) is not int:
        raise Refusal(f"A budget is a whole number, not {budget!r:.60}.")
    size = "" if budget is None else str(budget)
    options = SummaryOptions(method=method, budget=size, unit=unit, model=model, prompt=prompt)
    settings, documents = options.settings(allow_folder=True), documents_of(sources)
    sentences, title = sources_of(documents), documents[0].title or documents[0].topic
    try:
        if method == "extractive":
            return extractive(sentences, settings).text
        return WITH_MODEL[method](sentences, title, settings, open_model(settings), Call(Event())).text
    except NoSummary as reason:
        raise Refusal(f"There is no summary: {reason}.") from None


def open_model(settings: SummarySettings) -> ChatModel:
    if settings["backend"] == llm_settings.ENDPOINT:
        from wherefrom.models.endpoint import Endpoint

        return Endpoint(settings["model"])
    located = locate(settings["model"], settings.get("revision", ""))
    from wherefrom.models.local import LocalModel

    return LocalModel(located)


def extractive(sources: Sequence[Source], settings: SummarySettings) -> WrittenSummary:
    chosen = extract(sources, settings["budget"], settings["unit"])
    if not chosen:
        raise NoSummary(f"no sentence fits a budget of {settings['budget']:,} {settings['unit']}")
    return WrittenSummary(" ".join(source.text for source in chosen), chosen)


def hybrid(
    sources: Sequence[Source], title: str, settings: SummarySettings, model: ChatModel, call: Call
) -> WrittenSummary:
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
    sources: Sequence[Source], title: str, settings: SummarySettings, model: ChatModel, call: Call
) -> WrittenSummary:
    reduction = Reduction(sources)
    kept = reduction.content
    for _ in range(MAX_REDUCTIONS):
        if not (text := as_text(kept).strip()):
            break
        try:
            summary = _ask(model, call, settings["prompt"], text, title)
            return summary if kept is reduction.content else summary._replace(left_out=reduction.record(kept))
        except Overflow as overflow:
            kept = reduction.within(len(text) * min(overflow.share, 1) * 0.95)
    raise NoSummary("the topic holds no text that fits the model's context")


WITH_MODEL = {"abstractive": abstractive, "hybrid": hybrid}


def _ask(model: ChatModel, call: Call, template: str, text: str, title: str) -> WrittenSummary:
    reply = model.complete(fill(template, text, title), call)
    summary = summary_in(reply.text)
    if not any(map(str.isalnum, summary)):
        raise NoSummary("the model's reply was empty")
    if len(summary) > len(text) + LONGEST_EXCESS:
        raise NoSummary("the model's reply was far longer than the text")
    if (refusal := REFUSAL.match(summary)) and refusal[0] not in text:
        raise NoSummary("the model refused")
    return WrittenSummary(summary, reply=reply)

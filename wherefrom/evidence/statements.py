"""`wherefrom.attribute`: a text's sentences, each with the source sentences that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from wherefrom.errors import Refusal
from wherefrom.evidence import recipes
from wherefrom.evidence.base import Ranked
from wherefrom.models.hub import name_or_folder
from wherefrom.reading.sources import Sources, documents_of
from wherefrom.text.characters import check_text
from wherefrom.text.sentences import spans_of
from wherefrom.text.sources import SourceDocument, sources_of


@dataclass(frozen=True)
class Passage:
    """A source sentence. `document` is its document's name, and `start` and `end` its place in that text."""

    text: str
    document: str
    start: int
    end: int
    date: str
    score: float | None

    @classmethod
    def of(cls, ranked: Ranked, documents: Sequence[SourceDocument]) -> "Passage":
        document = documents[ranked.source.document_id]
        start, end, _ = document.sentences[ranked.source.number]
        return cls(ranked.source.text, document.name, start, end, document.date, ranked.score)


@dataclass(frozen=True)
class Statement:
    """A sentence of the text, with its place there and its citations, best first."""

    text: str
    start: int
    end: int
    citations: list[Passage]


def attribute(text: str, sources: Sources, *, method: str = "fused", model: str = "") -> list[Statement]:
    """Link each sentence of `text` to its sources. The first call downloads the method's models."""
    if not isinstance(text, str):
        raise Refusal(f"The text to attribute is a string, not {type(text).__name__}.")
    settings = recipes.RunOptions(method=method, model=model and name_or_folder(model)).settings()
    spans, documents = list(spans_of(check_text(text, "The text"))), documents_of(sources)
    if not spans:
        return []
    from wherefrom.evidence.engine import Engine

    found = Engine(method, settings).rank([text[start:end] for start, end, _ in spans], sources_of(documents))
    return [
        Statement(text[start:end], start, end, [Passage.of(one, documents) for one in ranked if one.cited])
        for (start, end, _), ranked in zip(spans, found, strict=True)
    ]

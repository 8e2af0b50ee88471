"""An answer as a system gave it, and as it is judged."""

import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from wherefrom.text.blocks import Kind


@dataclass(frozen=True, slots=True)
class RetrievedPassage:
    """Markers name a passage by its `id`. Where an answer's passages have none, they count from 1."""

    text: str
    id: str = ""
    title: str = ""
    url: str = ""
    date: str = ""


class GivenSentence(NamedTuple):
    """A sentence that came ready cut, with the ids of the passages that it cites."""

    text: str
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SystemAnswer:
    """`text` still has its markers. It may be empty, and so may a passage or the list of them."""

    question: str
    text: str
    passages: tuple[RetrievedPassage, ...]
    system: str
    # For messages, as in "new.jsonl, line 3".
    place: str = ""
    question_id: str = ""
    given: tuple[GivenSentence, ...] = ()

    @property
    def question_key(self) -> str:
        """The same for two answers to one question, whatever its case and spacing."""
        return " ".join(unicodedata.normalize("NFKC", self.question).casefold().split())


@dataclass(frozen=True, slots=True)
class CitedSentence:
    """`cited` has places in the answer's passages, each once. `bad` has the names that fit no passage."""

    text: str
    start: int
    end: int
    kind: Kind
    cited: tuple[int, ...] = ()
    bad: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CitedText:
    """An answer without its markers. Its sentences count their `start` and `end` in this text."""

    text: str
    sentences: tuple[CitedSentence, ...]
    # The lines that listed sources, or held a model's reasoning.
    left_out: int = 0

"""What the two back ends share."""

from collections.abc import Mapping
from threading import Event
from typing import NamedTuple, Protocol

# The least room that a prompt leaves in the context for the reply.
REPLY_TOKENS = 1024
# For sizing text without a tokenizer. The back end has the last word on what fits.
BYTES_PER_TOKEN = 4


class Reply(NamedTuple):
    text: str
    revision: str
    # The temperature and seed, as far as the model took them.
    sampling: Mapping[str, int]


class Call:
    """One topic's dealings with a model. Tokens are counted even when no summary comes of them."""

    def __init__(self, stop: Event) -> None:
        self.stop = stop
        self.reply_room = REPLY_TOKENS
        self.prompt_tokens = self.reply_tokens = 0

    def spend(self, prompt: int, reply: int) -> None:
        self.prompt_tokens += prompt
        self.reply_tokens += reply

    def prompt_room(self, context: int) -> int:
        return max(context - self.reply_room, context // 2)


class NoSummary(Exception):
    """This topic gets no summary; others still may. A `Refusal`, by contrast, stops them all."""


class Overflow(Exception):
    """The prompt is too long. About `share` of it would fit."""

    def __init__(self, share: float) -> None:
        super().__init__(share)
        self.share = share


class Stopped(Exception):
    """The call was given up because its `stop` was set."""


class ChatModel(Protocol):
    concurrency: int

    def complete(self, prompt: str, call: Call) -> Reply:
        """The model's whole reply, or one of the errors above, or a `Refusal`."""
        ...

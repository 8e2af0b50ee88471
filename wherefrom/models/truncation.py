"""Noticing a server that cuts a long prompt and says nothing, as Ollama does.

Such a server reports the same count of tokens for every prompt that is too long: its whole context, or half.
So a prompt was cut exactly if sending it twice over leaves its count unchanged. What one such trial shows
settles most later prompts.

It also goes on with a reply that has filled the context, and forgets the start of the prompt to make room.
"""

import math
from collections.abc import Callable
from threading import Lock

# No chat model has a context so small that a cut leaves fewer tokens.
SMALLEST_CUT = 250


class CutDetector:
    def __init__(self) -> None:
        self._lock = Lock()
        self._cut_to: int | None = None
        self._context: int | None = None
        self._whole_below: float = SMALLEST_CUT

    def was_cut(self, prompt: str, read: int, count: Callable[[str], int | None]) -> bool:
        """`count` asks the server how much of a text it reads. None stands for a refusal."""
        # Nothing is cut to more tokens than it has bytes.
        if read < self._whole_below or read > len(prompt.encode()):
            return False
        with self._lock:
            if self._cut_to is None and read >= self._whole_below:
                self._learn(read, count(f"{prompt}\n{prompt}"))
        return read == self._cut_to

    def outgrown_context(
        self, prompt: str, read: int, written: int, count: Callable[[str], int | None]
    ) -> int | None:
        """The context of a server that is known to cut, if a whole prompt and its reply did not fit in it."""
        if self._cut_to is None or not read or read + written <= self._cut_to:
            return None
        with self._lock:
            if self._context is None:
                # Half as much again as a cut leaves is read whole only where a cut leaves half the context.
                times = 1.5 * self._cut_to / read
                trial = (prompt * math.ceil(times))[: int(times * len(prompt))]
                self._context = self._cut_to * (1 if count(trial) == self._cut_to else 2)
        return self._context if read + written > self._context else None

    def _learn(self, once: int, twice: int | None) -> None:
        if twice is None:
            self._whole_below = math.inf
        elif twice < 1.5 * once:
            self._cut_to = twice
        else:
            # Either a cut leaves this many, or the context holds them and a cut leaves at least half.
            self._whole_below = twice / 2

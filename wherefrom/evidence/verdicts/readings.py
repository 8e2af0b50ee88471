"""Every question to the NLI model goes through here, and none is asked twice."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np

from wherefrom.errors import Refusal
from wherefrom.models import hub, neural
from wherefrom.models.deberta import DebertaEntailer, is_deberta_v3
from wherefrom.models.vectors import DiskStore, NoStore

# What NLI models and fact checkers call their labels. One with two unnamed labels means yes by the second.
YES = ("entailment", "entailed", "supports", "supported", "consistent")
UNNAMED = ({"0", "1"}, {"label_0", "label_1"})
NO = ("contradiction", "refutes", "refuted")
REMEMBERED = 4096
# A model that knows only English spells this out letter by letter.
ABROAD = "правительство сообщило الحكومة أعلنت"


class Entailment(NamedTuple):
    """The model's probabilities. What they leave of 1 is for a passage that is silent."""

    entails: float
    contradicts: float
    rest: float

    @property
    def log_odds(self) -> float:
        return float(np.log(max(self.entails, 1e-6) / max(self.contradicts + self.rest, 1e-6)))


class Readings:
    def __init__(self, name: str, revision: str = "", cache: Path | None = None) -> None:
        """Readings are kept in the folder `cache`, if given, under a digest of the two texts."""
        folder, self.revision = hub.locate(name, revision)
        with hub.refusing_unusable(name):
            kind = DebertaEntailer if is_deberta_v3(folder) and not _has_gpu() else neural.Entailer
            self.model = neural.load(kind, folder, self.revision, kind is DebertaEntailer)
        labels = self.model.labels
        self._yes = 1 if set(labels) in UNNAMED else _column(labels, YES)
        if self._yes is None:
            raise Refusal(f"{name} is not an NLI model: it has no label named entailment.")
        self._no = _column(labels, NO)
        self.is_multilingual = self.model.count_tokens([ABROAD])[0] <= 3 * len(ABROAD.split())
        identity = f"readings {name} {self.revision} {self.model.precision}"
        self._store = DiskStore(cache, identity) if cache else NoStore()
        # Threads may share a graph, but not a tokenizer of transformers.
        self._turn = nullcontext() if self.model.int8 else Lock()
        self.read = lru_cache(REMEMBERED)(self._read)

    def _read(self, passage: str, statement: str) -> Entailment:
        key = f"{passage}\0{statement}"
        if (row := self._store.get([key]).get(key)) is None:
            with self._turn:
                (row,) = self.model.probabilities(statement, [passage]).astype(np.float32)
            self._store.put({key: row})
        rest = sum(float(share) for label, share in enumerate(row) if label not in (self._yes, self._no))
        return Entailment(float(row[self._yes]), 0 if self._no is None else float(row[self._no]), rest)


def _column(labels: dict[str, int], names: Iterable[str]) -> int | None:
    return next((labels[name] for name in names if name in labels), None)


def _has_gpu() -> bool:
    # Asking torch takes seconds, and its CPU build knows the answer.
    if version("torch").endswith("+cpu"):
        return False
    from wherefrom.models.loading import choose_device

    return choose_device()[0] != "cpu"

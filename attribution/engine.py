"""A run's settings, turned into loaded models and a method to call. Only workers import this."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from django.conf import settings as site
from safetensors import SafetensorError

from attribution.methods import embedding, fused, neural, nli
from attribution.methods.base import Link, Pool, Progress, share
from attribution.methods.shortlist import shortlists
from attribution.recipes import REVISION_KEYS, Settings
from attribution.vectors import DiskStore
from common.errors import Refusal

M = TypeVar("M", bound=neural.Model)


class Engine:
    def __init__(self, method: str, settings: Settings, folders: Mapping[str, Path]) -> None:
        self.method, self.settings, self.folders = method, settings, folders
        # The paper's methods keep full precision. Ours is fitted to int8, which is several times faster.
        if method == "nli":
            self.scorer = self._entailer("model", "entailment")
            if "shortlist_model" in settings:
                self.vectors = self._vectors("shortlist_model", int8=True)
        else:
            self.vectors = self._vectors("model", int8=method == "fused")
        if method == "fused":
            self.reranker = self._load(neural.Reranker, "reranker", int8=True)
        if "summac_model" in settings:
            self.summac_scorer = self._entailer("summac_model", "entailment", "contradiction")
        self.device = (self.scorer if method == "nli" else self.vectors.embedder).precision

    def attribute(self, statements: Sequence[str], pool: Pool, progress: Progress) -> list[list[Link]]:
        if self.method == "fused":
            return fused.attribute(statements, pool, self.vectors, self.reranker, progress)
        if self.method == "embedding":
            return embedding.attribute(statements, pool, self.vectors, progress)
        listed = None
        if size := self.settings.get("shortlist"):
            listed = shortlists(statements, pool, self.vectors, size, share(progress, 0, 0.1))
        progress = share(progress, 0.1, 1)
        return nli.attribute(statements, pool, self.scorer, listed, progress, window=self.settings["window"])

    def summac(self, statements: Sequence[str], pool: Pool, progress: Progress) -> list[float]:
        return nli.summac(statements, pool, self.summac_scorer, progress)

    def _vectors(self, key: str, *, int8: bool) -> embedding.Vectors:
        embedder = self._load(neural.Embedder, key, int8=int8)
        identity = f"{self.settings[key]} {self.settings[REVISION_KEYS[key]]} {embedder.precision}"
        return embedding.Vectors(embedder, DiskStore(site.HOME / "vectors", identity))

    def _entailer(self, key: str, *labels: str) -> neural.Entailer:
        scorer = self._load(neural.Entailer, key, int8=False)
        if missing := [label for label in labels if label not in scorer.labels]:
            raise Refusal(f"{self.settings[key]} is not an NLI model: it has no label named {missing[0]}.")
        return scorer

    def _load(self, kind: type[M], key: str, *, int8: bool) -> M:
        try:
            return neural.load(kind, self.folders[key], self.settings[REVISION_KEYS[key]], int8)  # type: ignore[arg-type]
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            # The libraries' advice, to trust the model's code, is not on offer here.
            cause = "it needs code of its own" if "trust_remote_code" in str(error) else str(error)
            cause = cause.partition("\n")[0][:300].rstrip(".")
            raise Refusal(f"The model {self.settings[key]} cannot be used: {cause}.") from error

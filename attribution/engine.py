"""A run's settings, turned into loaded models and a method to call. Only workers import this."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from django.conf import settings as site

from attribution.methods import embedding, fused, neural, nli
from attribution.methods.base import Link, Pool, Progress
from attribution.methods.shortlist import shortlists
from attribution.recipes import REVISION_KEYS, Settings
from attribution.vectors import DiskStore
from common.errors import Refusal


class Engine:
    def __init__(self, method: str, settings: Settings, folders: Mapping[str, Path]) -> None:
        self.method, self.settings, self.folders = method, settings, folders
        if method == "nli":
            self.scorer = self._entailer("model")
            self.index = None if settings["exhaustive"] else self._index("shortlist_model", int8=True)
            self.device = self.scorer.precision
        else:
            self.index = self._index("model", int8=method == "fused")
            self.device = self.index.embedder.precision
        if method == "fused":
            self.scorer = self._load(neural.load_scorer, "reranker", int8=True)
        if "summac_model" in settings:
            self.summac_scorer = self._entailer("summac_model")

    def attribute(self, statements: Sequence[str], pool: Pool, progress: Progress) -> list[list[Link]]:
        if self.method == "fused":
            return fused.attribute(statements, pool, self.index, self.scorer, progress)
        if self.method == "embedding":
            return embedding.attribute(statements, pool, self.index, progress)
        listed = self.index and shortlists(statements, pool, self.index, self.settings["shortlist"], progress)
        return nli.attribute(statements, pool, self.scorer, listed, progress, window=self.settings["window"])

    def summac(self, statements: Sequence[str], pool: Pool, progress: Progress) -> list[float]:
        return nli.summac(statements, pool, self.summac_scorer, progress)

    def _index(self, key, *, int8):
        embedder = self._load(neural.load_embedder, key, int8=int8)
        identity = f"{self.settings[key]} {self.settings[REVISION_KEYS[key]]} {embedder.precision}"
        return embedding.Vectors(embedder, DiskStore(site.HOME / "vectors", identity))

    def _entailer(self, key):
        scorer = self._load(neural.load_scorer, key, int8=False)
        if "entailment" not in scorer.labels:
            raise Refusal(f"{self.settings[key]} is not an NLI model: it has no label named entailment.")
        return scorer

    def _load(self, load, key, *, int8):
        return load(self.folders[key], int8)

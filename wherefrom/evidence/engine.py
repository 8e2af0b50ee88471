"""A run's settings, turned into loaded models and a method to call. The web process never imports this."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from wherefrom.errors import Refusal
from wherefrom.evidence import embedding, fused, nli
from wherefrom.evidence.base import Citable, Link, Ranked
from wherefrom.evidence.recipes import FUSED_VERSION, RETRIEVER, REVISION_KEYS, Settings, model_names
from wherefrom.evidence.shortlist import shortlists
from wherefrom.models import hub, neural
from wherefrom.models.vectors import DiskStore, NoStore
from wherefrom.progress import Progress, share, unobserved
from wherefrom.text.sources import Source

M = TypeVar("M", bound=neural.Model)


class Engine:
    def __init__(self, method: str, settings: Settings, cache: Path | None = None) -> None:
        """`self.settings` gains each model's revision. Sentence vectors are kept in `cache`, if given."""
        self.method, self.settings, self.cache = method, dict(settings), cache
        self.folders: dict[str, Path] = {}
        self.begun = REVISION_KEYS["model"] in settings
        for key, name in model_names(settings).items():
            revision = REVISION_KEYS[key]
            self.folders[key], self.settings[revision] = hub.locate(name, settings.get(revision, ""))
        # The paper's methods keep full precision. Ours is fitted to int8, which is several times faster.
        if method == "nli":
            self.scorer = self._entailer("model", "entailment")
            if "shortlist_model" in settings:
                self.vectors = self._vectors("shortlist_model", int8=True)
        else:
            self.vectors = self._vectors("model", int8=method == "fused")
        if method == "fused":
            self.settings["version"] = FUSED_VERSION
            self.reranker = self._load(neural.Reranker, "reranker", int8=True)
        if "summac_model" in settings:
            self.summac_scorer = self._entailer("summac_model", "entailment", "contradiction")
        self.device = (self.scorer if method == "nli" else self.vectors.embedder).precision

    def rank(
        self, statements: Sequence[str], sources: Sequence[Source], progress: Progress = unobserved
    ) -> list[list[Ranked]]:
        """Each statement's sources, best first. A blank statement has none."""
        sources = [source for source in sources if source.text.strip() and source.kind != "boilerplate"]
        distinct = list(dict.fromkeys(text for text in statements if text.strip() and sources))
        found = self._links(distinct, Citable.of(sources), progress) if distinct else []
        links = dict(zip(distinct, found, strict=True))
        return [
            [Ranked(sources[link.index], link.score, link.cited) for link in links.get(statement, ())]
            for statement in statements
        ]

    def _links(self, statements: Sequence[str], pool: Citable, progress: Progress) -> list[list[Link]]:
        if self.method == "fused":
            # Another model may find what shared tokens cannot, such as a source in another language.
            thorough = self.settings["model"] != RETRIEVER
            return fused.attribute(statements, pool, self.vectors, self.reranker, progress, thorough=thorough)
        if self.method == "embedding":
            return embedding.attribute(statements, pool, self.vectors, progress)
        listed = None
        if size := self.settings.get("shortlist"):
            listed = shortlists(statements, pool, self.vectors, size, share(progress, 0, 0.1))
        progress = share(progress, 0.1, 1)
        return nli.attribute(statements, pool, self.scorer, listed, progress, window=self.settings["window"])

    def summac(
        self, statements: Sequence[str], sources: Sequence[Source], progress: Progress
    ) -> dict[str, float]:
        pool = Citable.of([source for source in sources if source.text.strip()])
        distinct = list(dict.fromkeys(text for text in statements if text.strip() and pool.texts))
        return dict(zip(distinct, nli.summac(distinct, pool, self.summac_scorer, progress), strict=True))

    def _vectors(self, key: str, *, int8: bool) -> embedding.Vectors:
        embedder = self._load(neural.Embedder, key, int8=int8)
        if embedder.prompts != embedder.usual_prompts:
            self._record_prompts(embedder.prompts)
        identity = f"{self.settings[key]} {self.settings[REVISION_KEYS[key]]} {embedder.precision}"
        identity += " onnx" * embedder.int8
        return embedding.Vectors(embedder, DiskStore(self.cache, identity) if self.cache else NoStore())

    def _record_prompts(self, prompts: neural.Prompts) -> None:
        used = {"query_prompt": prompts.query, "document_prompt": prompts.document}
        if self.begun and not used.items() <= self.settings.items():
            raise Refusal(
                f"This run was begun without the prompts that {self.settings['model']} needs, and cannot "
                "be continued with them. Its citations stay. Start a run under a new name, with --name."
            )
        self.settings |= used

    def _entailer(self, key: str, *labels: str) -> neural.Entailer:
        scorer = self._load(neural.Entailer, key, int8=False)
        if missing := [label for label in labels if label not in scorer.labels]:
            raise Refusal(f"{self.settings[key]} is not an NLI model: it has no label named {missing[0]}.")
        return scorer

    def _load(self, kind: type[M], key: str, *, int8: bool) -> M:
        with hub.refusing_unusable(self.settings[key]):
            return neural.load(kind, self.folders[key], self.settings[REVISION_KEYS[key]], int8)  # type: ignore[arg-type]

"""The choices that define a run, as they are stored in its settings."""

from dataclasses import dataclass
from typing import Any, Self

from wherefrom.errors import Refusal
from wherefrom.options import OptionSet, option
from wherefrom.text.names import NAME_LENGTH

# As a run stores them. Which keys there are depends on the method, and on the version that began the run.
Settings = dict[str, Any]

METHODS = {
    "fused": "ranks three sentences and cites only those needed (recommended)",
    "embedding": "the three sentences nearest in meaning, as in the paper",
    "nli": "the three sentences that most entail the statement, as in the paper (slow)",
}
CANDIDATES = {"extract": "the extract it was rewritten from, as in the paper", "all": "all source sentences"}

RETRIEVER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_MODELS = {
    "fused": RETRIEVER,
    "embedding": "sentence-transformers/sentence-t5-base",
    "nli": "FacebookAI/roberta-large-mnli",
}
# Raised whenever `fused` would cite differently, so that one run never mixes two versions.
FUSED_VERSION = 2
SHORTLIST = 6
# The settings that name a model, each with the setting under which a worker records its revision.
REVISION_KEYS = {
    "model": "revision",
    "reranker": "reranker_revision",
    "shortlist_model": "shortlist_revision",
    "summac_model": "summac_revision",
}


@dataclass(frozen=True, kw_only=True)
class RunOptions(OptionSet):
    method: str = option(
        "fused",
        "How sources are chosen.",
        choices={method: f"{method}: {about}" for method, about in METHODS.items()},
    )
    name: str = option(
        "",
        "By default, the method's name. Repeating a run adds the summaries that it lacks.",
        label="Name of the run",
        most=NAME_LENGTH,
        metavar="RUN",
    )
    systems: tuple[str, ...] = option(
        (),
        "By default, every system's summaries are attributed.",
        label="Only these systems, one a line",
        most=100,
        flag="--system",
        metavar="SYSTEM",
        lines=2,
    )
    model: str = option(
        "",
        "A name on Hugging Face, such as sentence-transformers/sentence-t5-xxl, in place of the method's "
        "own. The command also takes a folder.",
        metavar="NAME",
    )
    candidates: str = option(
        "extract",
        "A hybrid summary's extract is a much smaller pool than other summaries get, which favours it.",
        label="A hybrid summary may cite",
        choices=CANDIDATES,
    )
    exhaustive: bool = option(False, label="nli: score every sentence, not a shortlist")
    window: bool = option(False, label="nli: read each sentence with its two neighbours")
    summac: bool = option(
        False,
        "For SummaC, a large model reads every source sentence for every statement. Slow without a GPU.",
        label="Also compute SummaC scores",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method != "nli" and (self.exhaustive or self.window):
            raise Refusal(
                f"Exhaustive scoring and the window belong to the nli method, not to {self.method}."
            )

    @classmethod
    def stored(cls, name: str, method: str, settings: Settings) -> Self:
        """The options that a run was begun with."""
        others = {"candidates": settings.get("hybrid_candidates"), "summac": "summac_model" in settings}
        return cls.of(settings | others | {"name": name, "method": method})

    def settings(self) -> Settings:
        model = self.model or DEFAULT_MODELS[self.method]
        settings: Settings = {"model": model, "hybrid_candidates": self.candidates}
        if self.method == "fused":
            settings |= {"reranker": RERANKER, "version": FUSED_VERSION}
        if self.method == "nli":
            settings |= {"window": self.window, "exhaustive": self.exhaustive}
            if not self.exhaustive:
                settings |= {"shortlist": SHORTLIST, "shortlist_model": RETRIEVER}
        if self.summac:
            settings["summac_model"] = model if self.method == "nli" else DEFAULT_MODELS["nli"]
        return settings


def check_version(settings: Settings, name: str) -> None:
    """Before adding to a run that has been begun."""
    if settings.get("version", FUSED_VERSION) != FUSED_VERSION:
        raise Refusal(
            f"The run {name} was begun by another version of fused, which cites differently, so nothing can "
            f"be added to it. Its citations stay. Start a run under a new name, such as --name {name}-2."
        )


def describe(method: str, settings: Settings) -> list[tuple[str, str]]:
    """How a run was made, as labels and values."""
    facts = {"method": method} | dict(sorted(settings.items()))
    for key in model_names(settings):
        facts[key] += f" at {facts.pop(REVISION_KEYS[key], 'an unknown revision')}"
    return [
        (key.replace("_", " ").capitalize(), ("no", "yes")[value] if isinstance(value, bool) else str(value))
        for key, value in facts.items()
    ]


def model_names(settings: Settings) -> dict[str, str]:
    return {key: settings[key] for key in REVISION_KEYS if key in settings}


def differences(stored: Settings, wanted: Settings) -> list[str]:
    """How a run's settings differ from those asked for, leaving aside what workers recorded."""
    recorded = {*REVISION_KEYS.values(), "device", "file", "version", "query_prompt", "document_prompt"}
    return [
        f"{key.replace('_', ' ')}: {stored.get(key, 'none')}, not {wanted.get(key, 'none')}"
        for key in {**stored, **wanted}
        if key not in recorded and stored.get(key) != wanted.get(key)
    ]

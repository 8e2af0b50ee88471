"""The choices that define a run, as they are stored in its settings."""

from typing import Any

from wherefrom.errors import Refusal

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


def make_settings(
    method: str,
    *,
    model: str = "",
    candidates: str = "extract",
    exhaustive: bool = False,
    window: bool = False,
    summac: bool = False,
) -> Settings:
    if method not in METHODS:
        raise Refusal(f"There is no method named {method!r}. Choose from: {', '.join(METHODS)}.")
    if candidates not in CANDIDATES:
        raise Refusal(f"Candidates must be {' or '.join(CANDIDATES)}, not {candidates!r}.")
    if method != "nli" and (exhaustive or window):
        raise Refusal(f"Exhaustive scoring and the window belong to the nli method, not to {method}.")
    settings: Settings = {"model": model or DEFAULT_MODELS[method], "hybrid_candidates": candidates}
    if method == "fused":
        settings |= {"reranker": RERANKER, "version": FUSED_VERSION}
    if method == "nli":
        settings |= {"window": window, "exhaustive": exhaustive}
        if not exhaustive:
            settings |= {"shortlist": SHORTLIST, "shortlist_model": RETRIEVER}
    if summac:
        settings["summac_model"] = settings["model"] if method == "nli" else DEFAULT_MODELS["nli"]
    return settings


def options_of(settings: Settings) -> dict[str, Any]:
    """The options from which `make_settings` made these settings."""
    return {
        "model": settings.get("model", ""),
        "candidates": settings.get("hybrid_candidates", "extract"),
        "exhaustive": settings.get("exhaustive", False),
        "window": settings.get("window", False),
        "summac": "summac_model" in settings,
    }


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
    recorded = {*REVISION_KEYS.values(), "device", "file", "query_prompt", "document_prompt"}
    return [
        f"{key.replace('_', ' ')}: {stored.get(key, 'none')}, not {wanted.get(key, 'none')}"
        for key in {**stored, **wanted}
        if key not in recorded and stored.get(key) != wanted.get(key)
    ]

"""What defines a set of verdicts, as it is stored. Light enough for the web process to import."""

from wherefrom.evidence.recipes import RETRIEVER

__all__ = ["RETRIEVER", "verdict_settings"]

MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
FAST_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_RETRIEVER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Raised whenever the same models would give other verdicts.
VERSION = "1"


def verdict_settings(*, model: str = "", fast: bool = False) -> dict[str, str]:
    """`model` has passed `hub.name_or_folder` or, if it came over the web, `hub.check_hub_name`."""
    return {"judge": "local", "model": model or (FAST_MODEL if fast else MODEL), "version": VERSION}

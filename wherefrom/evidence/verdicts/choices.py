"""How verdicts are asked for, and the settings that are stored. Light enough for the web process."""

import os
from dataclasses import dataclass

from wherefrom.errors import Refusal
from wherefrom.evidence.recipes import RETRIEVER
from wherefrom.models import llm_settings
from wherefrom.models.hub import check_hub_name, name_or_folder
from wherefrom.options import OptionSet, option

__all__ = ["RETRIEVER", "VerdictOptions", "verdict_settings"]

MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
FAST_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
MULTILINGUAL_RETRIEVER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
JUDGES = {
    "local": "a model on this machine",
    "endpoint": "the operator's LLM endpoint, which is sent passages of the sources",
}
# Raised whenever the same models would give other verdicts.
VERSION = "1"


@dataclass(frozen=True, kw_only=True)
class VerdictOptions(OptionSet):
    judge: str = option(
        "local", "What reads the sources.", choices={name: f"{name}: {what}" for name, what in JUDGES.items()}
    )
    model: str = option(
        "",
        f"In place of the default: an NLI model on Hugging Face, such as {MULTILINGUAL_MODEL} for other "
        "languages, or a model that the endpoint serves. The command also takes a folder.",
        most=200,
        metavar="NAME",
    )
    fast: bool = option(False, "A smaller model: three times as fast, and less accurate.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.fast and (self.model or self.judge != "local"):
            raise Refusal("The fast setting picks a local model, so it goes with no other model or judge.")

    def settings(self, *, allow_folder: bool = False) -> dict[str, str]:
        """Only someone at the machine may `allow_folder`, which lets the model be a path."""
        model = self._served_model() if self.judge == "endpoint" else self._local_model(allow_folder)
        return {"judge": self.judge, "model": model, "version": VERSION}

    def _local_model(self, allow_folder: bool) -> str:
        if self.fast:
            return FAST_MODEL
        default = name_or_folder(os.environ.get("WHEREFROM_VERDICT_MODEL", "").strip() or MODEL)
        if self.model in ("", default):
            return default
        return name_or_folder(self.model) if allow_folder else check_hub_name(self.model)

    def _served_model(self) -> str:
        if not llm_settings.endpoint_url():
            raise Refusal("No LLM endpoint is set up. Set OPENAI_BASE_URL and WHEREFROM_LLM_MODEL.")
        llm_settings.endpoint_host()
        if not (model := self.model or llm_settings.configured().model):
            raise Refusal("Set WHEREFROM_LLM_MODEL to the name of a model that the LLM endpoint serves.")
        if not model.isprintable():
            raise Refusal("A model's name has up to 200 printable characters.")
        return model


def verdict_settings(*, model: str = "", fast: bool = False, judge: str = "local") -> dict[str, str]:
    """For a caller at the machine. What comes over the web goes through `VerdictOptions`."""
    return VerdictOptions(judge=judge, model=model, fast=fast).settings(allow_folder=True)

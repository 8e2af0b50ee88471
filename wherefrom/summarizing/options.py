"""How a summary is asked for, and the settings that follow from that."""

from dataclasses import dataclass
from typing import TypedDict

from wherefrom.errors import Refusal
from wherefrom.models import llm_settings
from wherefrom.models.hub import check_hub_name, name_or_folder
from wherefrom.options import OptionSet, option
from wherefrom.summarizing.prompts import DEFAULT_PROMPTS, check_prompt

METHODS = {
    "extractive": "Source sentences that together cover the most important wording",
    "abstractive": "A language model reads the whole topic",
    "hybrid": "A language model rewrites an extract",
}
DEFAULT_BUDGETS = {"characters": 1200, "words": 200}
MAX_BUDGET = 100_000
# The paper's two ways to set a budget from a dataset's other summaries.
RULES = {
    "abstractive": "the 75th percentile of the abstractive summaries' lengths",
    "reference": "the median of the reference summaries' lengths",
}


class SummarySettings(TypedDict, total=False):
    """What a system stores. A rule gives a budget, and the first reply a revision, once work begins."""

    budget: int
    budget_rule: str
    unit: str
    backend: str
    model: str
    revision: str
    sampling: dict[str, int]
    prompt: str


@dataclass(frozen=True, kw_only=True)
class SummaryOptions(OptionSet):
    method: str = option(
        choices={name: f"{name.title()}: {about.lower()}" for name, about in METHODS.items()}
    )
    budget: str = option(
        "",
        f"The longest extract: a number (by default {DEFAULT_BUDGETS['characters']:,} characters), "
        + ", or ".join(f"`{name}` for {meaning}" for name, meaning in RULES.items()),
    )
    unit: str = option("characters", label="Counted in", choices=tuple(DEFAULT_BUDGETS))
    model: str = option("", "A model's name. By default, the one that the operator has set.", most=200)
    prompt: str = option("", "A template that holds {text}.")

    def settings(self, *, allow_folder: bool = False) -> SummarySettings:
        """Only someone at the machine may `allow_folder`, which lets the model be a path."""
        return self._budget_settings() | self._model_settings(allow_folder)

    def _budget_settings(self) -> SummarySettings:
        if self.method == "abstractive":
            if self.budget:
                raise Refusal(
                    "An abstractive summary has no budget. To steer its length, say so in the prompt."
                )
            return {}
        budget = self.budget.strip() or str(DEFAULT_BUDGETS[self.unit])
        if budget in RULES:
            return {"budget_rule": budget, "unit": self.unit}
        if budget.isdecimal() and len(budget) < 10 and 1 <= int(budget) <= MAX_BUDGET:
            return {"budget": int(budget), "unit": self.unit}
        raise Refusal(f"A budget is a whole number from 1 to {MAX_BUDGET:,}, “abstractive” or “reference”.")

    def _model_settings(self, allow_folder: bool) -> SummarySettings:
        if self.method == "extractive":
            if self.model or self.prompt:
                raise Refusal("An extractive summary uses no model and no prompt.")
            return {}
        prompt = check_prompt(self.prompt or DEFAULT_PROMPTS[self.method])
        return model_settings(self.model, allow_folder=allow_folder) | {"prompt": prompt}


def model_settings(model: str = "", *, allow_folder: bool = False) -> SummarySettings:
    backend, default = llm_settings.configured()
    if backend == llm_settings.ENDPOINT:
        llm_settings.endpoint_host()
        if not (model or default):
            raise Refusal("Set WHEREFROM_LLM_MODEL to the name of a model that the LLM endpoint serves.")
        if not model.isprintable():
            raise Refusal("A model's name has up to 200 printable characters.")
    elif model not in ("", default):
        model = name_or_folder(model) if allow_folder else check_hub_name(model)
    return {"backend": backend, "model": model or default}

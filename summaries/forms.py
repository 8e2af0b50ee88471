from typing import Any

from django import forms

from common.options import form_of
from corpus.models import Dataset
from summaries.actions import SystemOptions
from summaries.models import Method
from wherefrom.summarizing.options import DEFAULT_BUDGETS, MAX_BUDGET, RULES
from wherefrom.summarizing.prompts import DEFAULT_PROMPTS


def _prompt_field(method: str) -> forms.CharField:
    return forms.CharField(
        label="Prompt",
        required=False,
        initial=DEFAULT_PROMPTS[method],
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text="{text} stands for the text to summarize, and {topic} for the topic's title.",
    )


class SummarizeForm(form_of(SystemOptions, "method", "unit", "name", "model")):  # type: ignore[misc]
    """It holds the fields of every method, and a budget's number apart from its rule."""

    dataset = forms.ModelChoiceField(Dataset.objects.all(), empty_label=None)
    rule = forms.ChoiceField(
        label="Longest extract",
        required=False,
        choices=[("", "A fixed length"), *((name, meaning.capitalize()) for name, meaning in RULES.items())],
    )
    budget = forms.IntegerField(
        label="Length",
        required=False,
        min_value=1,
        max_value=MAX_BUDGET,
        initial=DEFAULT_BUDGETS["characters"],
    )
    abstractive_prompt = _prompt_field(Method.ABSTRACTIVE)
    hybrid_prompt = _prompt_field(Method.HYBRID)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, initial={"method": Method.EXTRACTIVE})


def chosen_options(data: dict[str, Any]) -> SystemOptions:
    """Those that the chosen method takes."""
    method, options = data["method"], {"name": data["name"], "method": data["method"]}
    if method != Method.ABSTRACTIVE:
        options |= {"budget": str(data["rule"] or data["budget"] or ""), "unit": data["unit"]}
    if method != Method.EXTRACTIVE:
        options |= {"model": data["model"], "prompt": data[f"{method}_prompt"]}
    return SystemOptions.of(options)

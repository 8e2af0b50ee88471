from typing import Any

from django import forms

from corpus.models import Dataset
from summaries.budgets import DEFAULT_BUDGETS, MAX_BUDGET, RULES, UNITS
from summaries.models import MADE_HERE, Method
from summaries.provenance import METHODS
from wherefrom.summarizing.prompts import DEFAULT_PROMPTS
from wherefrom.text.names import NAME_LENGTH


def _prompt_field(method: str) -> forms.CharField:
    return forms.CharField(
        label="Prompt",
        required=False,
        initial=DEFAULT_PROMPTS[method],
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text="{text} stands for the text to summarize, and {topic} for the topic's title.",
    )


class SummarizeForm(forms.Form):
    dataset = forms.ModelChoiceField(Dataset.objects.all(), empty_label=None)
    method = forms.ChoiceField(
        choices=[(method, f"{method.capitalize()}: {METHODS[method].lower()}") for method in MADE_HERE],
        initial=Method.EXTRACTIVE,
        widget=forms.RadioSelect,
    )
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
    unit = forms.ChoiceField(label="Counted in", required=False, choices=[(unit, unit) for unit in UNITS])
    name = forms.CharField(
        required=False,
        max_length=NAME_LENGTH,
        help_text="Leave it empty to use the method's name. The same name and settings resume earlier work.",
    )
    model = forms.CharField(
        required=False, max_length=200, help_text="Leave it empty to use the model above."
    )
    abstractive_prompt = _prompt_field(Method.ABSTRACTIVE)
    hybrid_prompt = _prompt_field(Method.HYBRID)


def chosen_options(data: dict[str, Any]) -> dict[str, Any]:
    """The form holds the fields of every method. These are the ones that the chosen method takes."""
    method, options = data["method"], {"name": data["name"]}
    if method != Method.ABSTRACTIVE:
        options |= {"budget": data["rule"] or data["budget"], "unit": data["unit"] or UNITS[0]}
    if method != Method.EXTRACTIVE:
        options |= {"model": data["model"], "prompt": data[f"{method}_prompt"]}
    return options

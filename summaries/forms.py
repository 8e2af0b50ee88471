from typing import Any

from django import forms

from common.options import form_of
from corpus.importing.documents import DocumentOptions
from corpus.importing.pages import dataset_choice
from corpus.models import Dataset
from summaries.actions import SystemOptions
from summaries.models import Method
from wherefrom.reading.records import REFERENCE_SYSTEM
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


class SummariesForm(form_of(DocumentOptions, "dataset", "system", "topic", "columns", "replace")):  # type: ignore[misc]
    dataset = dataset_choice()
    main = ("dataset", "system")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["system"].help_text = (
            f"Who or what wrote them, unless the file has a system column. “{REFERENCE_SYSTEM}” makes them "
            "the reference that others are scored against."
        )
        self.fields["topic"].help_text = "For files and rows that do not name their topic."
        self.fields["columns"].help_text = "For headers that are not recognised: summary=Output, topic=Event."

    def clean(self) -> dict[str, Any]:
        return {**super().clean(), "read_as": "summaries"}

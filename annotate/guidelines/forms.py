from typing import Any

from django import forms

from annotate.guidelines.examples import Example
from annotate.guidelines.versions import MAX_EXAMPLES, MAX_SENTENCE, MAX_TEXT, defined_terms
from annotate.labels import SUPPORT_LABELS, Task
from annotate.models import Guideline, Study


class TextField(forms.CharField):
    def __init__(self, label: str, max_length: int = MAX_TEXT, rows: int = 2, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(label=label, max_length=max_length, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        # Browsers send CRLF, which would make every text look changed.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class GuidelineForm(forms.Form):
    body = TextField("Instructions", rows=14, help_text="Markdown. HTML and images are shown as plain text.")
    questions = TextField("Common questions", rows=8, required=False)
    contact = forms.CharField(
        label="Contact line", max_length=300, required=False, help_text="Whom analysts should ask, and how."
    )
    note = forms.CharField(label="What changed", max_length=200, required=False)
    studies = forms.ModelMultipleChoiceField(
        Study.objects.none(),
        to_field_name="name",
        label="Use the new version in these studies",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="New studies use it too. Each judgment keeps the version that it was made under.",
    )

    def __init__(self, guideline: Guideline, data: Any) -> None:
        running = Study.objects.filter(task=guideline.task, guideline__flavour=guideline.flavour)
        running = running.exclude(state__in=Study.FINISHED).order_by("name")
        initial = {name: getattr(guideline, name) for name in ("body", "questions", "contact")}
        initial |= guideline.definitions | {"studies": running.filter(guideline=guideline)}
        super().__init__(data, initial=initial)
        self.fields["studies"].queryset = running  # type: ignore[attr-defined]
        self.terms = defined_terms(guideline.task)
        self.fields |= {term: TextField(name) for term, name in self.terms.items()}

    def definition_fields(self) -> list[forms.BoundField]:
        return [self[term] for term in self.terms]

    def content(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        return {"definitions": {term: data.pop(term) for term in self.terms}, **data}


class ExampleForm(forms.Form):
    title = forms.CharField(max_length=200)
    summary = TextField("SUMMARY", MAX_SENTENCE)
    context_before = TextField("CONTEXT before", MAX_SENTENCE, required=False)
    evals = TextField("EVAL", 3 * MAX_SENTENCE)
    context_after = TextField("CONTEXT after", MAX_SENTENCE, required=False)
    support = forms.MultipleChoiceField(
        label="Right answers for support", widget=forms.CheckboxSelectMultiple
    )
    refute = forms.MultipleChoiceField(
        label="Right answers for refute",
        choices=[("no", "No"), ("yes", "Yes")],
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick more than one where the example is ambiguous. Practice accepts any that is ticked.",
    )
    explanation = TextField("Explanation", MAX_SENTENCE)

    def __init__(self, *args: Any, task: int, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["support"].choices = list(SUPPORT_LABELS[task].items())  # type: ignore[attr-defined]
        if task == Task.TWO:
            del self.fields["context_before"], self.fields["context_after"]
            self.fields["evals"].help_text = "Up to three sentences, one a line."


def example_forms(guideline: Guideline, data: Any) -> forms.BaseFormSet:
    """A form for each example, and a blank one for a new example."""
    factory = forms.formset_factory(
        ExampleForm, can_delete=True, can_delete_extra=False, max_num=MAX_EXAMPLES, absolute_max=MAX_EXAMPLES
    )
    initial = [example | {"evals": "\n".join(example["evals"])} for example in guideline.examples]
    return factory(data, initial=initial, prefix="example", form_kwargs={"task": guideline.task})


def examples_from(formset: forms.BaseFormSet) -> list[Example]:
    examples = []
    for form in formset:
        fields = dict(form.cleaned_data)
        if fields and not fields.pop("DELETE", False):
            evals = [line.strip() for line in fields.pop("evals").split("\n") if line.strip()]
            examples.append(Example(evals=evals, **fields))
    return examples

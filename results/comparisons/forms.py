from collections.abc import Iterator
from typing import Any

from django import forms

from annotate.models import Study
from results.comparisons.actions import LabelledStudy
from results.comparisons.models import StudyComparison
from wherefrom.text.names import NAME_LENGTH


class ComparisonForm(forms.Form):
    """Its clean `studies` are `LabelledStudy` records."""

    name = forms.CharField(max_length=NAME_LENGTH)
    study = forms.MultipleChoiceField(error_messages={"required": "Tick at least one study."})

    def __init__(self, *args: Any, comparison: StudyComparison | None = None) -> None:
        super().__init__(*args)
        members = comparison.members() if comparison else []
        others = Study.objects.exclude(pk__in=[member.study_id for member in members])
        self.listed = [
            *(member.study for member in members),
            *others.select_related("dataset").order_by("pk"),
        ]
        self.fields["study"].choices = [(study.name, study.name) for study in self.listed]  # type: ignore[attr-defined]
        for study in self.listed:
            about = {"placeholder": str(study.dataset or study), "aria-label": f"Dataset of {study}"}
            field = forms.CharField(required=False, max_length=NAME_LENGTH, widget=forms.TextInput(about))
            self.fields[f"label_{study.pk}"] = field
        if comparison:
            del self.fields["name"]
            self.initial = {f"label_{member.study_id}": member.label for member in members}
            self.initial["study"] = [member.study.name for member in members]

    def rows(self) -> Iterator[tuple[Study, bool, forms.BoundField]]:
        ticked = self["study"].value() or []
        return ((study, study.name in ticked, self[f"label_{study.pk}"]) for study in self.listed)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        chosen = (study for study in self.listed if study.name in data.get("study", ()))
        return data | {"studies": [LabelledStudy(s, data.get(f"label_{s.pk}", "")) for s in chosen]}

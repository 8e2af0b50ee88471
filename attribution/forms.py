from django import forms

from attribution.importing import CitationOptions
from common.options import form_of
from corpus.importing.pages import dataset_choice
from corpus.models import Dataset
from wherefrom.errors import Refusal
from wherefrom.evidence.recipes import RunOptions
from wherefrom.models.hub import check_hub_name


class DatasetForm(forms.Form):
    dataset = forms.ModelChoiceField(Dataset.objects.all(), empty_label=None)


class AttributeForm(form_of(RunOptions), DatasetForm):  # type: ignore[misc]
    def clean_model(self) -> str:
        try:
            return self.cleaned_data["model"] and check_hub_name(self.cleaned_data["model"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class CitationsForm(form_of(CitationOptions)):  # type: ignore[misc]
    dataset = dataset_choice()

from django import forms

from common.options import form_of
from corpus.models import Dataset
from wherefrom.errors import Refusal
from wherefrom.evidence.recipes import RunOptions
from wherefrom.models.hub import check_hub_name
from wherefrom.text.names import NAME_LENGTH


class DatasetForm(forms.Form):
    dataset = forms.ModelChoiceField(Dataset.objects.all(), empty_label=None)


class AttributeForm(form_of(RunOptions), DatasetForm):  # type: ignore[misc]
    def clean_model(self) -> str:
        try:
            return self.cleaned_data["model"] and check_hub_name(self.cleaned_data["model"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class UploadForm(DatasetForm):
    file = forms.FileField(help_text="CSV, TSV or .xlsx, with the columns described below.")
    name = forms.CharField(label="Name of the new run", max_length=NAME_LENGTH)
    only_run = forms.CharField(
        label="Take only this run",
        max_length=NAME_LENGTH,
        required=False,
        help_text="Needed only if the file's run column holds several names.",
    )

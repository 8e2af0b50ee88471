from django import forms

from corpus.models import Dataset
from wherefrom.errors import Refusal
from wherefrom.evidence import recipes
from wherefrom.models.hub import check_hub_name
from wherefrom.text.names import NAME_LENGTH


class DatasetForm(forms.Form):
    dataset = forms.ModelChoiceField(Dataset.objects.all(), empty_label=None)


class AttributeForm(DatasetForm):
    method = forms.ChoiceField(
        choices=[(method, f"{method}: {about}") for method, about in recipes.METHODS.items()],
        initial="fused",
        widget=forms.RadioSelect,
    )
    name = forms.CharField(
        label="Name of the run",
        max_length=NAME_LENGTH,
        required=False,
        help_text="Leave it empty to use the method's name. Repeating a run adds the summaries it lacks.",
    )
    systems = forms.CharField(
        label="Only this system",
        max_length=NAME_LENGTH,
        required=False,
        help_text="A system's name, such as hybrid. Leave it empty to attribute every system's summaries.",
    )
    model = forms.CharField(
        max_length=200,
        required=False,
        help_text="A name on Hugging Face, such as sentence-transformers/sentence-t5-xxl. "
        "Leave it empty for the method's own.",
    )
    candidates = forms.ChoiceField(
        label="A hybrid summary may cite",
        choices=recipes.CANDIDATES,
        initial="extract",
        required=False,
        widget=forms.RadioSelect,
        help_text="The extract is a much smaller pool than other summaries get, which favours hybrids.",
    )
    exhaustive = forms.BooleanField(label="nli: score every sentence, not a shortlist", required=False)
    window = forms.BooleanField(label="nli: read each sentence with its two neighbours", required=False)
    summac = forms.BooleanField(
        label="Also compute SummaC scores",
        required=False,
        help_text="A large model reads every source sentence for every statement. Slow without a GPU.",
    )

    def clean_systems(self) -> list[str]:
        return [name] if (name := self.cleaned_data["systems"]) else []

    def clean_model(self) -> str:
        try:
            return self.cleaned_data["model"] and check_hub_name(self.cleaned_data["model"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    def clean_candidates(self) -> str:
        return self.cleaned_data["candidates"] or "extract"


class UploadForm(DatasetForm):
    file = forms.FileField(help_text="CSV, TSV or .xlsx, with the columns described below.")
    name = forms.CharField(label="Name of the new run", max_length=NAME_LENGTH)
    only_run = forms.CharField(
        label="Take only this run",
        max_length=NAME_LENGTH,
        required=False,
        help_text="Needed only if the file's run column holds several names.",
    )

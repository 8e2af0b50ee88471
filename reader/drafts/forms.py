from django import forms
from django.http import QueryDict

from reader.drafts.actions import CHECKERS
from reader.drafts.models import TITLE_LENGTH
from reader.drafts.sources import SOURCE_ID


class NewDraftForm(forms.Form):
    """The template draws the fields, and the sources are read from the request's files."""

    title = forms.CharField(max_length=TITLE_LENGTH, required=False)
    file = forms.FileField(required=False, allow_empty_file=True)
    text = forms.CharField(required=False)
    dataset = forms.CharField(required=False)
    topic = forms.IntegerField(required=False)
    checker = forms.ChoiceField(choices=CHECKERS, required=False)


class DraftQuery(forms.Form):
    """What a part of a draft's page can be asked for."""

    version = forms.IntegerField(min_value=0, required=False)
    since = forms.IntegerField(min_value=0, max_value=2**62, required=False)
    sentence = forms.IntegerField(min_value=0, required=False)
    source = forms.RegexField(rf"\A{SOURCE_ID}\Z", required=False)
    at = forms.IntegerField(min_value=0, required=False)
    start = forms.IntegerField(min_value=0, required=False)
    q = forms.CharField(max_length=5000, required=False)

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query)
        # Declared above, it would hide the method of the same name.
        self.fields["clean"] = forms.BooleanField(required=False)

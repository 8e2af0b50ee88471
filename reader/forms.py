from django import forms

from reader.access import GRANTEES
from reader.drafts.limits import MAX_SENTENCES


class PasteForm(forms.Form):
    # No max_length: a browser would cut a longer paste without a word.
    text = forms.CharField(
        label="Your summary",
        help_text=f"Up to {MAX_SENTENCES:,} sentences.",
        widget=forms.Textarea({"rows": 12, "dir": "auto", "autofocus": True, "class": "reading"}),
    )


class AccessForm(forms.Form):
    people = forms.ModelMultipleChoiceField(GRANTEES, to_field_name="username", required=False)


class GapForm(forms.Form):
    start = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    stop = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    from_end = forms.BooleanField(required=False)

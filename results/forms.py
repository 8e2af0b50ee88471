"""The forms of the results pages. `results.actions` holds the rules; these read what was posted."""

from django import forms

from results.coding import NOTE_LENGTH


class Words(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> list[str]:
        return value or []


class CodingForm(forms.Form):
    codes = Words(required=False)
    tags = Words(required=False)
    evals = Words(required=False)
    annotators = Words(required=False)
    note = forms.CharField(required=False, max_length=NOTE_LENGTH)


class DecisionForm(forms.Form):
    support = forms.CharField(required=False)
    refute = forms.BooleanField(required=False)
    note = forms.CharField(required=False, max_length=NOTE_LENGTH)


class ExclusionForm(forms.Form):
    name = forms.CharField()
    reason = forms.CharField(required=False)

from django import forms

DATE_HELP = "When it was published, such as 2024-03-01 or 2024-03-01 14:05. Empty means unknown."


class DateForm(forms.Form):
    date = forms.CharField(max_length=200, required=False, help_text=DATE_HELP)

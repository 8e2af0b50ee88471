from dataclasses import asdict
from typing import Any

from django import forms

from annotate.crowd.options import CrowdOptions
from common.options import form_of


class CrowdForm(form_of(CrowdOptions)):  # type: ignore[misc]
    # The other fields are folded away.
    main = ("overlap", "items_each", "completion_code", "consent")

    def __init__(self, options: CrowdOptions, *args: Any) -> None:
        super().__init__(*args)
        self.initial = asdict(options)

    @property
    def changed_more(self) -> bool:
        return self.is_bound and bool({*self.changed_data, *self.errors} & (self.fields.keys() - self.main))


class DismissForm(forms.Form):
    reason = forms.CharField(max_length=500, help_text="The report states it.")

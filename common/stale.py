"""A form that was left open must not undo what was saved meanwhile."""

import hashlib
import json
from copy import copy
from typing import Any

from django import forms

FIELD = "opened_on"
WARNING = (
    "This was changed after you opened the form, so nothing was saved. "
    "Open it anew to see the change, or save again to replace it with what is below."
)


def refuse_if_stale(form: forms.BaseForm, stored: Any = None) -> None:
    """Make a posted form invalid if what it edits has changed since it was drawn.

    `stored` is what the form edits, as it is now: by default its initial values. Call this on GET and POST
    alike, once the form has all its fields, and draw its hidden fields, as `fields.html` does.
    """
    stored = form.initial if stored is None else stored
    now = hashlib.sha256(json.dumps(stored, default=repr, sort_keys=True).encode()).hexdigest()[:16]
    if form.is_bound:
        form.full_clean()
        name = form.add_prefix(FIELD)
        if form.data.get(name, now) != now:
            form.add_error(None, WARNING)
        form.data = copy(form.data)
        form.data[name] = now  # type: ignore[index]
    # Added after cleaning, so that it is no part of the form's data.
    form.fields[FIELD] = forms.CharField(widget=forms.HiddenInput, required=False, initial=now)

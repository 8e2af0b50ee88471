"""A record of options as a command's arguments, a form's fields and an API's fields.

Each takes only the options named, or else all. `Record.of(data)` reads any of them back.
"""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Mapping
from typing import Any

from django import forms

from wherefrom.options import Option, OptionSet, options_of


class Lines(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def add_options(parser: ArgumentParser, record: type[OptionSet], *names: str) -> None:
    """An option that is not given is None."""
    for option in _chosen(record, names):
        about: dict[str, Any] = {"action": BooleanOptionalAction}
        text = option.help or option.label
        if option.kind is not bool:
            about = {"metavar": option.metavar or None, "choices": list(option.choices) or None}
            about |= {"action": "append"} if option.kind is tuple else {"type": option.kind}
            if not option.required and option.default not in (None, "", ()):
                text += f" (default: {option.default})"
        flag = option.flag or f"--{option.name.replace('_', '-')}"
        parser.add_argument(
            flag, dest=option.name, required=option.required, help=text.replace("%", "%%"), **about
        )


def form_of(record: type[OptionSet], *names: str) -> Any:
    """A form to use or to subclass."""
    fields = {option.name: _form_field(option) for option in _chosen(record, names)}
    return type(f"{record.__name__}Form", (forms.Form,), fields)


def serializer_of(record: type[OptionSet], *names: str) -> Any:
    """A serializer to subclass. What a request leaves out stays out of its data."""
    # Every command imports this module, and the REST framework would add a quarter of a second to each.
    from rest_framework import serializers

    from common.api import option_field

    fields = {option.name: option_field(option) for option in _chosen(record, names)}
    return type(f"{record.__name__}Serializer", (serializers.Serializer,), fields)


def _chosen(record: type[OptionSet], names: tuple[str, ...]) -> list[Option]:
    declared = {option.name: option for option in options_of(record)}
    return [declared[name] for name in names or declared]


def _form_field(option: Option) -> forms.Field:
    initial = None if option.required or option.kind is tuple else option.default
    about: dict[str, Any] = {"label": option.label or None, "help_text": option.help}
    about |= {"required": option.required, "initial": initial}
    if option.choices:
        if isinstance(option.choices, Mapping):
            choices = list(option.choices.items())
            about["widget"] = forms.RadioSelect
        else:
            choices = [(value, value) for value in option.choices]
        return forms.TypedChoiceField(choices=choices, coerce=option.kind, **about)
    if option.kind is bool:
        return forms.BooleanField(**about)
    if option.kind is int:
        return forms.IntegerField(min_value=option.least, max_value=option.most, **about)
    if option.lines:
        about["widget"] = forms.Textarea({"rows": option.lines, "dir": "auto"})
    return Lines(**about) if option.kind is tuple else forms.CharField(max_length=option.most, **about)

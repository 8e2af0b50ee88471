"""Options declared once, as a record. The command, the form and the API are all made from it."""

from collections.abc import Collection, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from types import NoneType, UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints

from wherefrom.errors import Refusal

KINDS = {bool: "True or False", int: "a whole number", str: "text", tuple: "a list of texts"}


@dataclass(frozen=True)
class Option:
    help: str = ""
    label: str = ""
    # The values allowed, or a mapping from each to its description.
    choices: Collection[Any] = ()
    # Bounds on a number, on the length of a text, or on the length of a list.
    least: int | None = None
    most: int | None = None
    flag: str = ""
    metavar: str = ""
    # A form shows a box of this many lines. A list has one value a line.
    lines: int = 0
    # These three come from the field. `kind` is one of KINDS.
    name: str = ""
    kind: Any = str
    default: Any = field(default_factory=lambda: MISSING)

    @property
    def required(self) -> bool:
        return self.default is MISSING

    def check(self, value: Any) -> None:
        if value is None and self.default is None:
            return
        name = self.name.replace("_", " ")
        if not isinstance(value, self.kind) or (self.kind is int and isinstance(value, bool)):
            raise Refusal(f"The {name} must be {KINDS[self.kind]}, not {value!r:.60}.")
        if value == self.default:
            return
        if self.choices and value not in self.choices:
            raise Refusal(
                f"The {name} cannot be {value!r:.60}. Choose from: {', '.join(map(str, self.choices))}."
            )
        size: Any = len(value) if isinstance(value, str | tuple) else value
        unit = {str: " characters", tuple: " entries"}.get(self.kind, "")
        if self.least is not None and size < self.least:
            raise Refusal(f"The {name} must be at least {self.least:,}{unit}.")
        if self.most is not None and size > self.most:
            raise Refusal(f"The {name} can be at most {self.most:,}{unit}.")


def option(default: Any = MISSING, help: str = "", **about: Any) -> Any:
    """A field of an `OptionSet`, typed bool, int, str or tuple[str, ...]. `about` is that of `Option`."""
    return field(default=default, metadata={"option": Option(help, **about)})


@dataclass(frozen=True, kw_only=True)
class OptionSet:
    """Checks its options when it is made. Rules between them go in a subclass's `__post_init__`."""

    def __post_init__(self) -> None:
        for declared in options_of(type(self)):
            declared.check(getattr(self, declared.name))

    @classmethod
    def given(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        """The options among what a command, form or request holds, without those left empty."""
        values = {each.name: data.get(each.name) for each in options_of(cls)}
        return {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in values.items()
            if value not in (None, "", [])
        }

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Self:
        return cls(**cls.given(data))


def options_of(record: type[OptionSet]) -> list[Option]:
    hints = get_type_hints(record)
    return [
        replace(each.metadata["option"], name=each.name, kind=_kind(hints[each.name]), default=each.default)
        for each in fields(record)
        if "option" in each.metadata
    ]


def _kind(hint: Any) -> type:
    if isinstance(hint, UnionType):
        [hint] = set(get_args(hint)) - {NoneType}
    return get_origin(hint) or hint

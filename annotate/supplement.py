"""What the app above adds to files of judgments: the codes of refutations, who is left out, and why."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Protocol

from django.db.models import QuerySet

from accounts.models import User
from annotate.models import Item, Study


class CodingCells(NamedTuple):
    """The columns of a file that code a refutation."""

    codes: str = ""
    code_tags: str = ""
    code_evals: str = ""
    code_note: str = ""


class Conduct(NamedTuple):
    """How one person has judged."""

    median_seconds: float | None
    checks_passed: int
    checks_answered: int
    flags: list[str]


class Supplement(Protocol):
    def check_coding(self, cells: CodingCells, sources: int) -> CodingCells:
        """The cells as they would be stored for an item with so many EVAL sentences, or a `Refusal`."""

    def store_codings(self, codings: Iterable[tuple[int, CodingCells]]) -> None:
        """Each comes with the id of an assignment that has just been imported."""

    def codings(self, items: QuerySet[Item]) -> Mapping[int, CodingCells]:
        """Those in force, by the id of their assignment."""

    def excluded(self, study: Study) -> Collection[int]:
        """The ids of the people whose answers do not count."""

    def exclude(self, study: Study, name: str, reason: str, by: User | None) -> None: ...

    def conduct(self, study: Study) -> Mapping[str, Conduct]:
        """By name, for everyone who has answered, excluded or not."""


_supplied: list[Supplement] = []


def supply(part: Supplement) -> None:
    _supplied[:] = [part]


def supplement() -> Supplement:
    return _supplied[0]

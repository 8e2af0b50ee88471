"""Stores the coordinator's codes for refutations."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import QuerySet

from annotate.labels import TYPOLOGY
from annotate.models import Coding, Item, Judgment
from wherefrom.errors import Refusal

TAGS = {"time_shift": "Time shift", "hallucination": "Hallucination"}
NOTE_LENGTH = 10_000


def clean_codes(codes: Iterable[str]) -> str:
    """Typology codes as `Coding.codes` stores them."""
    return _joined(codes, TYPOLOGY, "a typology code")


def refutations() -> QuerySet[Judgment]:
    """Every judgment that can be coded."""
    return Judgment.objects.filter(
        status=Judgment.Status.CURRENT, refute=True, assignment__item__expected_support=""
    )


@transaction.atomic
def code_refutations(
    item: Item,
    codes: Iterable[str],
    *,
    tags: Iterable[str] = (),
    evals: Iterable[int] = (),
    note: str = "",
    annotators: Collection[str] | None = None,
) -> None:
    """Code every refutation of an item, or only those that the named annotators marked."""
    shown = [str(number) for number in range(1, len(item.evals) + 1)]
    values = {
        "codes": clean_codes(codes),
        "tags": _joined(tags, TAGS, "a tag"),
        "evals": _joined(map(str, evals), shown, "an EVAL sentence of this item"),
        "note": note.strip(),
    }
    if not values["codes"]:
        raise Refusal("Choose at least one code. NE says that there is no error.")
    if "NE" in values["codes"].split() and values["codes"] != "NE":
        raise Refusal("NE says that there is no error, so it cannot go with another code.")
    marked = refutations().filter(assignment__item=item)
    assignments = dict(marked.values_list("assignment__annotator__username", "assignment"))
    names = assignments.keys() if annotators is None else set(annotators)
    if not names:
        raise Refusal("There is no refutation to give these codes to.")
    if strangers := names - assignments.keys():
        raise Refusal(f"{min(strangers)!r} marked no refutation on this item.")
    codings = [Coding(assignment_id=assignments[name], **values) for name in sorted(names)]
    Coding.objects.bulk_create(
        codings, update_conflicts=True, unique_fields=["assignment"], update_fields=list(values)
    )


def _joined(chosen: Iterable[str], known: Collection[str], kind: str) -> str:
    spellings = {value.casefold(): value for value in chosen}
    if unknown := spellings.keys() - {value.casefold() for value in known}:
        raise Refusal(f"{spellings[min(unknown)][:40]!r} is not {kind}. Choose from: {', '.join(known)}.")
    return " ".join(value for value in known if value.casefold() in spellings)

"""The job that gives a study's items automatic verdicts, a few in each step."""

from functools import partial
from typing import TYPE_CHECKING, TypedDict

from django.db import transaction

from annotate.models import Item, ItemVerdict, Study
from annotate.verdicts.actions import unchecked_items
from attribution.verdicts.verifiers import open_checker
from jobs.steps import Report
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.records import Claim, Ruling
from wherefrom.text.counts import counted
from wherefrom.text.references import resolved
from wherefrom.text.sentences import split

if TYPE_CHECKING:
    from wherefrom.evidence.verdicts.checker import Checker


class ItemVerdictParams(TypedDict):
    study: int
    settings: dict[str, str]


def step(params: ItemVerdictParams, span: tuple[int, int], report: Report) -> None:
    items = list(unchecked_items(params["study"]).filter(pk__range=span).order_by("pk"))
    if not items:
        return
    checker, verifier = open_checker(params["settings"])
    verdicts: list[ItemVerdict] = []
    for item, ruling in zip(items, checker.in_order(partial(_check, checker), items), strict=True):
        found = {"verdict": ruling.verdict, "score": ruling.score, "refutation": ruling.refutation}
        verdicts.append(ItemVerdict(item=item, verifier=verifier, **found))
        report(len(verdicts) / len(items))
    with transaction.atomic():
        # The lock keeps out a deletion, and a job with another judge that began at the same moment.
        if not Study.objects.select_for_update(no_key=True).filter(pk=params["study"]):
            raise Refusal("The study has been deleted.")
        own = ItemVerdict.objects.filter(item__study=params["study"])
        if (first := own.select_related("verifier").first()) and first.verifier.request != verifier.request:
            raise Refusal(f"Another job has begun to check these items with {first.verifier}.")
        ItemVerdict.objects.bulk_create(verdicts, ignore_conflicts=True)


def finish(params: ItemVerdictParams) -> str:
    count = ItemVerdict.objects.filter(item__study=params["study"]).count()
    return f"The study has automatic verdicts on {counted(count, 'item')}."


def _check(checker: "Checker", item: Item) -> Ruling:
    from wherefrom.evidence.verdicts.checker import sentences_of

    # As for a person, the context only says who and what the EVAL sentence means.
    before = split(item.context_before)
    shown = [resolved(text, before) for text in item.evals]
    return checker.check_one(
        Claim(item.summary, question=item.question), checker.prepare(sentences_of(shown))
    )

"""What a coordinator can change about results: codes, decisions, and who counts."""

from collections.abc import Collection, Iterable

from django.db import transaction

from accounts.models import User
from annotate.crowd.ids import without_ids
from annotate.labels import SUPPORT_LABELS
from annotate.models import Item, Judgment, Study
from results.coding import StoredCodes, check_coding, check_note
from results.models import Adjudication, Coding, Exclusion, counted_judgments
from wherefrom.errors import Refusal
from wherefrom.text.characters import check_text


@transaction.atomic
def code_refutations(
    item: Item,
    codes: Iterable[str],
    *,
    tags: Iterable[str] = (),
    evals: Iterable[int | str] = (),
    note: str = "",
    annotators: Collection[str] | None = None,
) -> None:
    """Code every refutation of an item, or only those that the named annotators marked."""
    coding = check_coding(codes, tags, evals, without_ids(item.study, note), len(item.evals))
    refutations = counted_judgments().filter(assignment__item=item, refute=True)
    marked = {
        each.assignment.annotator.username: each
        for each in refutations.select_related("assignment__annotator")
    }
    names = marked.keys() if annotators is None else set(annotators)
    if not names:
        raise Refusal("There is no refutation to give these codes to.")
    if strangers := names - marked.keys():
        raise Refusal(f"{min(strangers)!r} marked no refutation on this item.")
    judgments = [marked[name] for name in sorted(names)]
    Coding.objects.bulk_create(
        [
            Coding(assignment=each.assignment, revision=each.revision, **coding._asdict())
            for each in judgments
        ],
        update_conflicts=True,
        unique_fields=["assignment"],
        update_fields=["revision", *StoredCodes._fields],
    )


def withdraw_codes(item: Item) -> None:
    Coding.objects.filter(assignment__item=item).delete()


@transaction.atomic
def adjudicate(item: Item, user: User, support: str, refute: bool, note: str = "") -> Adjudication:
    """Decide an item's label, or change an earlier decision."""
    labels = SUPPORT_LABELS[item.study.task]
    if support not in labels:
        raise Refusal(f"Choose a support label: {', '.join(labels)}.")
    if item.expected_support:
        raise Refusal("A check item already has its answer.")
    weighed = sorted(counted_judgments().filter(assignment__item=item).values_list("pk", flat=True))
    if not Judgment.objects.filter(assignment__item=item).exists():
        raise Refusal("Nobody has answered this item, so there is nothing to decide.")
    note = without_ids(item.study, check_note(note))
    decision = {"support": support, "refute": refute, "note": note, "seen": weighed}
    return Adjudication.objects.update_or_create(item=item, defaults={**decision, "decided_by": user})[0]


def withdraw_decision(item: Item) -> None:
    Adjudication.objects.filter(item=item).delete()


def exclude(study: Study, name: str, reason: str, user: User | None = None) -> Exclusion:
    """Leave a person out of every figure, file and queue, or change the reason given."""
    person = _annotator(study, name)
    if not (reason := check_note(reason, "The reason")):
        raise Refusal("Give a reason. The report states it.")
    given = {"reason": without_ids(study, reason), "excluded_by": user}
    return Exclusion.objects.update_or_create(study=study, person=person, defaults=given)[0]


def withdraw_exclusion(study: Study, name: str) -> None:
    Exclusion.objects.filter(study=study, person=_annotator(study, name)).delete()


def _annotator(study: Study, name: str) -> User:
    if batch := study.batches.filter(annotator__username=check_text(name, "The name")).first():
        return batch.annotator
    raise Refusal(f"{name[:150]!r} has no work in this study.")

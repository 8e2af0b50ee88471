"""A study's items with every answer given to them, for the coordinator's eyes."""

from typing import Any

from django.db.models import Prefetch, Q, QuerySet

from annotate.models import Assignment, Item, Judgment, Placement, Study

NEAR_ITEMS = 1000
KINDS = {
    "revised": ("With a changed answer", Q(status=Judgment.Status.SUPERSEDED)),
    "late": ("With a late answer", Q(status=Judgment.Status.LATE)),
    "commented": ("With a comment", ~Q(comment="")),
    "refuted": ("With a refutation", Q(status=Judgment.Status.CURRENT, refute=True)),
}


def items_after(study: Study, after: int, count: int, **filters: str) -> list[Item]:
    """Pages go by id, because counting or skipping a million rows is slow."""
    # A common kind of answer is found soonest among the next few items, and a rare one among all judgments.
    near = study.items.filter(pk__gt=after).order_by("pk").values("pk")
    found = list(reviewed_items(study, near[:NEAR_ITEMS], **filters)[:count])
    if len(found) == count or not near[NEAR_ITEMS:].exists():
        return found
    among = None if near[20 * NEAR_ITEMS :].exists() else near
    return list(reviewed_items(study, among, **filters).filter(pk__gt=after)[:count])


def reviewed_items(
    study: Study, among: QuerySet[Any] | None = None, *, arm: str = "", person: str = "", kind: str = ""
) -> QuerySet[Item]:
    """The items of an arm, those given to a person, and those with an answer of one of the `KINDS`."""
    items = study.items.order_by("pk")
    assignments = Assignment.objects.filter(batch__published=True).select_related("annotator")
    judgments = Judgment.objects.all()
    if among is not None:
        items, judgments = items.filter(pk__in=among), judgments.filter(assignment__item__in=among)
    if arm:
        items = items.filter(placements__arm=study.arms.filter(name=arm).values("pk")[:1])
    if person:
        theirs = study.batches.filter(annotator__username=person)
        items = items.filter(pk__in=Assignment.objects.filter(batch__in=theirs).values("item"))
        judgments = judgments.filter(assignment__batch__in=theirs)
    if kind:
        items = items.filter(pk__in=judgments.filter(KINDS[kind][1]).values("assignment__item"))
    return items.prefetch_related(
        Prefetch("placements", Placement.objects.select_related("arm").order_by("arm_id")),
        Prefetch("assignments", assignments.order_by("annotator__username")),
        Prefetch("assignments__judgments", Judgment.objects.order_by("revision")),
    )

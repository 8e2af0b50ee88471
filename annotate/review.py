"""A study's items with every answer given to them, for the coordinator's eyes."""

from django.db.models import Prefetch, Q, QuerySet

from annotate.models import Assignment, Item, Judgment, Placement, Study

KINDS = {
    "revised": ("With a changed answer", Q(status=Judgment.Status.SUPERSEDED)),
    "late": ("With a late answer", Q(status=Judgment.Status.LATE)),
    "commented": ("With a comment", ~Q(comment="")),
    "refuted": ("With a refutation", Q(status=Judgment.Status.CURRENT, refute=True)),
}


def reviewed_items(study: Study, *, arm: str = "", person: str = "", kind: str = "") -> QuerySet[Item]:
    """The items of an arm, those given to a person, and those with an answer of one of the `KINDS`."""
    items = study.items.order_by("pk")
    assignments = Assignment.objects.filter(batch__published=True).select_related("annotator")
    judgments = Judgment.objects.all()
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

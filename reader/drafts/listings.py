"""A person's drafts, each with how far it has come."""

from django.db.models import Max, OuterRef, QuerySet, Subquery

from accounts.models import User
from reader.drafts.access import listed_drafts
from reader.drafts.checking import COUNTED
from reader.drafts.models import Draft, DraftSentence, DraftVersion
from reader.listings import count


def draft_list(user: User, *, everyones: bool = False) -> QuerySet[Draft]:
    """The latest changed first. `signed_clock` equals `clock` while a draft is as it was signed."""
    sentences = DraftSentence.objects.filter(draft=OuterRef("pk"))
    signed = DraftVersion.objects.filter(draft=OuterRef("pk"), signed=True).order_by().values("draft")
    return (
        listed_drafts(user, everyones=everyones)
        .annotate(**{name: count(sentences.filter(rule)) for name, rule in COUNTED.items()})
        .annotate(signed_clock=Subquery(signed.annotate(newest=Max("clock")).values("newest")))
        .order_by("-changed_at", "-pk")
    )

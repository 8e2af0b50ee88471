"""Check items: those with one plain answer, which are mixed into people's work to measure attention."""

from collections.abc import Collection
from itertools import cycle

from annotate.guidelines.checks import ANY_QUESTION, check_items
from annotate.items import TEXT_COLUMNS, Texts
from annotate.models import Item, Study


def own_checks(study: Study) -> list[Item]:
    return [check.item for check in study.own_checks.select_related("item").order_by("pk")]


def choose_checks(study: Study, unlike: Collection[str] | None = None) -> list[Item]:
    """The study's own, then built-in ones. With `unlike`, none repeats those sentences or another's."""
    if not study.check_items:
        return []
    own = own_checks(study)
    if unlike is not None:
        own = list({item.summary: item for item in own if item.summary not in unlike}.values())
    own = own[: study.check_items]
    return own + _built_in(study, study.check_items - len(own))


def _built_in(study: Study, count: int) -> list[Item]:
    """Stored on first use."""
    flavour, stored = study.guideline.flavour, study.items.exclude(expected_support="")
    real = cycle(study.items.filter(expected_support="").order_by("pk")[:count])
    items = []
    # Each is shaped like a real item, so that no extra source or context gives it away.
    for number, (check, like) in enumerate(
        zip(check_items(study.task, flavour)[:count], real, strict=False), 1
    ):
        shown = (getattr(check, name) if getattr(like, name) else "" for name in TEXT_COLUMNS)
        texts = Texts._make([*shown, ANY_QUESTION if like.question else "", ()])
        fields = check._asdict() | texts._asdict() | {"study": study, "digest": texts.digest}
        items.append(stored.get_or_create(key=f"check-{flavour}-{number}", defaults=fields)[0])
    return items

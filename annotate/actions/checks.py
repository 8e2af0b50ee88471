"""Making check items from a study's own, which are harder to spot than the built-in ones."""

from django.db import transaction

from annotate.actions.staging import changing
from annotate.actions.studies import refuse_finished
from annotate.items import Texts
from annotate.labels import REFUTE_LABELS, SUPPORT_LABELS
from annotate.models import Item, Study
from annotate.options import MAX_CHECK_ITEMS, CheckOptions
from wherefrom.errors import Refusal
from wherefrom.text.characters import check_text
from wherefrom.text.counts import counted

PREFIX = "check-own-"


def find_item(study: Study, key: str, arm: str = "") -> Item:
    items = study.items.filter(key=check_text(key, "The item"), expected_support="")
    found = list(items.filter(placements__arm__name=check_text(arm, "The arm")) if arm else items)
    if not found:
        raise Refusal(f"{study} has no item {key!r}{f' in the arm {arm!r}' * bool(arm)}.")
    if len(found) > 1:
        raise Refusal(f"The item {key!r} has {len(found)} versions. Name the arm of the one you mean.")
    return found[0]


def add_check(study: Study, options: CheckOptions) -> str:
    """Copy an item as a check item. The item itself stays in its arms."""
    if options.support not in (labels := SUPPORT_LABELS[study.task]):
        raise Refusal(f"Choose the right answer for support: {', '.join(labels)}.")
    with changing(study):
        refuse_finished(study)
        source = find_item(study, options.item, options.arm)
        texts = Texts(*(getattr(source, name) for name in Texts._fields))
        texts = texts._replace(summary=check_text(options.summary, "The sentence").strip() or source.summary)
        if study.own_checks.filter(item__digest=texts.digest).exists():
            raise Refusal("This is a check item already. To change its answer, remove it first.")
        if (count := study.own_checks.count() + 1) > MAX_CHECK_ITEMS:
            raise Refusal(f"A study hands out at most {MAX_CHECK_ITEMS} check items. Remove one first.")
        made = study.items.exclude(expected_support="").filter(key__startswith=PREFIX).count()
        with transaction.atomic():
            item = study.items.create(
                key=f"{PREFIX}{made + 1}",
                digest=texts.digest,
                expected_support=options.support,
                expected_refute=REFUTE_LABELS.get(options.refute),
                **texts._asdict(),
            )
            study.own_checks.create(item=item)
            study.check_items = max(study.check_items, count)
            study.save(update_fields=["check_items"])
    message = f"Made {item.key}. New batches get {counted(study.check_items, 'check item')}."
    if texts.summary == source.summary:
        message += " Someone in a crowd who has this sentence to judge gets another check item instead."
    return message


def remove_check(study: Study, key: str) -> str:
    with changing(study):
        if not study.own_checks.filter(item__key=check_text(key, "The item")).delete()[0]:
            raise Refusal(f"{study} has no check item of its own named {key!r}.")
    return f"New batches no longer get {key}. Those who have it keep it."

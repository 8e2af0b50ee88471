"""A study's judgments and items as tables, read a few hundred items at a time."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.crypto import salted_hmac

from annotate.items import TEXT_COLUMNS, ExtraColumns, Texts
from annotate.labels import REFUTE_CELLS, Pick
from annotate.models import Guideline, Item, Judgment, Placement, Pool, Study
from annotate.supplement import CodingCells, supplement
from common.exports import Table, download

ITEMS_A_QUERY = 1000
ITEM_COLUMNS = ("item", "arm", *TEXT_COLUMNS)
JUDGMENT_COLUMNS = (
    *ITEM_COLUMNS,
    *("annotator", "group", "support", "refute", "codes", "comment", "seconds", "judged_at"),
    *("refuting", "code_tags", "code_evals", "code_note", "topic", "guideline", "simulated"),
)
UNCODED = CodingCells()

# Each item's topic, the start of its row in each of its arms, and its extra cells.
Heads = dict[int, tuple[str, list[tuple[str, ...]], list[str]]]


def judgment_table(study: Study, pseudonyms: bool = False, *, history: bool = False) -> Table:
    """One row per counted judgment and arm. `history` adds the answers that do not count."""
    # Without it, likely refutations would enter the rates of whoever imports the file.
    picked = study.batches.exclude(pick=Pick.RANDOM).exists()
    extra = ExtraColumns.of(study)
    columns = (*JUDGMENT_COLUMNS, *extra.names, *["pick"] * picked, *["revision", "status"] * history)
    return Table(columns, _judgment_rows(study, extra, pseudonyms, history, picked))


def item_table(study: Study) -> Table:
    """One row per item and arm, judged or not."""
    extra = ExtraColumns.of(study)
    items = (item for _, heads in _pages(study, extra, checks=False) for item in heads.values())
    pools = Pool.objects.filter(arm__study=study).values_list("arm__name", "topic", "chance")
    chances = {(arm, topic): chance for arm, topic, chance in pools}
    rows = (
        (*head, topic, chances.get((head[1], topic)), *more) for topic, heads, more in items for head in heads
    )
    return Table((*ITEM_COLUMNS, "topic", "chance", *extra.names), rows)


def study_download(
    study: Study, rows: str = "judgments", format: str = "csv", pseudonyms: bool = False, raw: bool = False
) -> StreamingHttpResponse:
    """`rows` is judgments, history or items."""
    table = (
        item_table(study) if rows == "items" else judgment_table(study, pseudonyms, history=rows == "history")
    )
    return download(table, f"{study}-{'simulated-' * study.simulated}{rows}", format, raw=raw)


def _judgment_rows(
    study: Study, extra: ExtraColumns, pseudonyms: bool, history: bool, picked: bool
) -> Iterator[tuple[object, ...]]:
    guidelines = {
        pk: f"{flavour} {version}"
        for pk, flavour, version in Guideline.objects.values_list("pk", "flavour", "version")
    }
    people = _people(study, pseudonyms)
    simulated = "yes" if study.simulated else "no"
    judgments = Judgment.objects.all() if history else Judgment.objects.filter(status=Judgment.Status.CURRENT)
    excluded = supplement().excluded(study)
    fields = (
        "support",
        "refute",
        "comment",
        "seconds",
        "judged_at",
        "refuting",
        "guideline",
        "revision",
        "status",
    )
    for items, heads in _pages(study, extra, checks=history):
        codings = supplement().codings(items)
        rows = judgments.filter(assignment__item__in=items).values_list(
            "assignment__item",
            "assignment",
            "revision",
            "assignment__batch",
            "assignment__annotator",
            *fields,
        )
        for item, assignment, _, batch, person, *judgment in sorted(rows):
            support, refute, comment, seconds, judged_at, refuting, guideline, revision, status = judgment
            if batch not in people:  # It was assigned after the export began.
                people = _people(study, pseudonyms)
            if item not in heads or (person in excluded and not history):
                continue
            topic, item_heads, more = heads[item]
            codes, *coding = codings.get(assignment, UNCODED) if status == "current" else UNCODED
            name, group, pick = people[batch]
            tail = (
                *(name, group),
                *(support, REFUTE_CELLS[refute], codes, comment, seconds),
                *(judged_at and judged_at.isoformat(), refuting, *coding, topic),
                *(guidelines.get(guideline, ""), simulated, *more, *[pick] * picked),
            )
            if history:
                if status == "current":
                    status = "check" if not item_heads[0][1] else "excluded" if person in excluded else status
                tail += (revision, status)
            for head in item_heads:
                yield head + tail


def _people(study: Study, pseudonyms: bool) -> dict[int, tuple[str, str, str]]:
    """The annotator, group and pick of each batch."""
    batches = study.batches.values_list("pk", "annotator", "annotator__username", "group", "pick")
    return {
        pk: (_pseudonym(study, who) if pseudonyms else name, group, pick)
        for pk, who, name, group, pick in batches
    }


def _pseudonym(study: Study, person: int) -> str:
    """The same in every export of a study, and not to be worked out or matched across studies."""
    digest = salted_hmac("pseudonym", str(person), study.salt, algorithm="sha256").hexdigest()
    return f"annotator-{digest[:10]}"


def _pages(study: Study, extra: ExtraColumns, *, checks: bool) -> Iterator[tuple[QuerySet[Item], Heads]]:
    """No query stays open between pages, so a slow download holds nothing in the database."""
    rows = study.items.order_by("pk").values_list("pk", "topic", "key", *Texts._fields)
    last = 0
    while chunk := list(rows.filter(pk__gt=last)[:ITEMS_A_QUERY]):
        items = study.items.filter(pk__range=(chunk[0][0], last := chunk[-1][0]))
        arms = defaultdict(list)
        placements = Placement.objects.filter(item__in=items).values_list("item", "arm", "arm__name")
        for item, _, arm in sorted(placements):
            arms[item].append(arm)
        yield (
            items,
            {
                pk: (topic, [(key, arm, *texts) for arm in arms[pk] or [""]], extra.cells(question, more))
                for pk, topic, key, *texts, question, more in chunk
                if checks or arms[pk]
            },
        )

"""The paper's layouts. Each is a table to read, the same figures in plain rows, and a chart."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Literal

from annotate.labels import SUPPORT_LABELS
from results.coding import CATEGORIES, CODES, TAGS
from results.comparisons.curves import SystemCurve
from results.comparisons.gathering import ContentRow, Gathered, JudgedArm, shared_caveats, studies_of
from results.output.formats import COUNT, ESTIMATE, PERCENT, RATE, Cell, Column, FigureTable, Kind, Row
from results.output.tables import basis_of, hunting_of
from wherefrom.evidence.reduction import KEPT
from wherefrom.stats.means import MeanInterval

PAPER_METRICS = ("ROUGE-2", "SMART-2")
DATASET, STUDY, GROUP = Column("dataset", "Dataset"), Column("study", "Study"), Column("group", "Annotators")
TASK = Column("task", "Task", COUNT)
SYSTEM, METHOD = Column("system", "Summaries"), Column("method", "Attribution")
TOPICS = Column("topics", "Topics", COUNT)
ARM_COLUMNS = [DATASET, STUDY, TASK, GROUP, SYSTEM, METHOD]


def _mean_kind(scale: int, digits: int) -> Kind:
    def written(value: float) -> str:
        return f"{scale * value:z.{digits}f}".replace("-", "−")

    def show(mean: SimpleNamespace) -> Cell:
        return Cell(
            written(mean.mean), "" if mean.low is None else f"{written(mean.low)} to {written(mean.high)}"
        )

    return Kind(show, ("mean", "low", "high"))


POINTS, MEAN = _mean_kind(100, 1), _mean_kind(1, 2)
DECIMAL = Kind(lambda value: Cell(f"{value:,.1f}"))


@dataclass(frozen=True)
class Layout:
    # As the paper sets it, for pages and LaTeX.
    table: FigureTable
    # With the same columns whatever is compared, for CSV and JSON.
    data: FigureTable
    chart: Literal["content", "support", "refutation", "typology", "reduction"]
    # What the chart draws: one of these three.
    arms: Sequence[JudgedArm] = ()
    scores: Sequence[ContentRow] = ()
    curves: Sequence[SystemCurve] = ()


def content(gathered: Gathered) -> Layout:
    found = gathered.content
    title = "Content scores by dataset and system"
    rows: list[Row] = [
        {**each._asdict(), "metric": metric, "score": _mean(score)}
        for each in found.rows
        for metric, score in each.scores.items()
    ]
    columns = [
        DATASET,
        SYSTEM,
        Column("reference", ""),
        TOPICS,
        Column("metric", ""),
        Column("score", "", POINTS),
    ]
    wide: dict[str, dict[str, object]] = {}
    for each in found.rows:
        row = wide.setdefault(each.dataset, {"dataset": each.dataset})
        row |= {f"{each.system}:{metric}": _mean(each.scores[metric]) for metric in PAPER_METRICS}
    systems = dict.fromkeys(each.system for each in found.rows)
    heads = [
        Column(f"{system}:{metric}", metric, POINTS, system) for system in systems for metric in PAPER_METRICS
    ]
    note = "Mean F1 out of 100 against the reference summaries, with its 95% interval over topics."
    table = FigureTable(title, [DATASET, *heads], list(wide.values()), [note], found.caveats)
    data = FigureTable(
        title, columns, [{**row, "caveats": " ".join(found.caveats)} for row in rows], [], found.caveats
    )
    return Layout(table, data, "content", scores=found.rows)


def support(gathered: Gathered, task: int) -> Layout:
    arms = [arm for arm in gathered.arms if arm.findings.study.task == task and arm.rates.n]
    by_majority = gathered.scope.by_majority
    labels = SUPPORT_LABELS[task] | ({"no_majority": "No majority"} if by_majority else {})
    sizes = [Column("n", "Items" if by_majority else "Judgments", COUNT)]
    cited = [Column("cited_share", "Cited", PERCENT)]
    rows = [{**_named(arm), **vars(arm.rates), **arm.rates.shares} for arm in arms]
    title, notes = f"Support in Task {task}", [*basis_of(studies_of(arms)), _unit_note(by_majority)]
    shown = [*_telling(arms, [DATASET, GROUP, SYSTEM, METHOD]), *sizes]
    if any(arm.rates.cited_share not in (None, 1) for arm in arms):
        shown += cited
    shown += [Column(label, name, ESTIMATE) for label, name in labels.items()]
    plain = [*ARM_COLUMNS, *sizes, *cited, *(Column(label, name, RATE) for label, name in labels.items())]
    return _of_arms("support", title, arms, notes, (shown, rows), (plain, rows))


def refutation(gathered: Gathered, of_methods: bool) -> Layout:
    arms = [arm for arm in _side(gathered, of_methods) if arm.rates.refute.rate is not None]
    wide: dict[tuple[int, str], dict[str, object]] = {}
    for arm in arms:
        row = wide.setdefault((arm.findings.study.pk, arm.group), _named(arm))
        row[f"arm:{series(arm, arms)}"] = arm.rates.refute
    heads = [Column(f"arm:{name}", name, ESTIMATE) for name in dict.fromkeys(series(a, arms) for a in arms)]
    first = _telling(arms, [DATASET, TASK, GROUP, *[SYSTEM] * of_methods], by_arm=False)
    plain = [*ARM_COLUMNS, Column("refute", "Refutation", RATE)]
    rows = [{**_named(arm), "refute": arm.rates.refute} for arm in arms]
    title = f"Refutation rates by {_subject(of_methods)}"
    notes = [_unit_note(gathered.scope.by_majority)]
    return _of_arms("refutation", title, arms, notes, ([*first, *heads], list(wide.values())), (plain, rows))


def typology(gathered: Gathered, of_methods: bool) -> Layout:
    arms = [
        a for a in _side(gathered, of_methods) if a.rates.refute.rate is not None or a.kinds.refuted_items
    ]
    rows = [
        {**_named(arm), **vars(arm.kinds), **arm.kinds.typology, **arm.kinds.codes, **arm.kinds.tags}
        for arm in arms
    ]
    refuted, uncoded = (
        Column("refuted_items", "Refuted items", COUNT),
        Column("uncoded_items", "Not coded", COUNT),
    )
    shown = [*_telling(arms, [DATASET, TASK, GROUP, SYSTEM, METHOD]), refuted]
    for category, name in CATEGORIES.items():
        codes = [code for code, about in CODES.items() if about.category == category]
        shown += [Column(code, code, COUNT, name) for code in codes if len(codes) > 1]
        shown.append(Column(category, "Any" if len(codes) > 1 else codes[0], COUNT, name))
    shown += [uncoded] * any(arm.kinds.uncoded_items for arm in arms)
    plain = [
        *ARM_COLUMNS,
        refuted,
        *(Column(key, "", COUNT) for key in (*CATEGORIES, *CODES, *TAGS)),
        uncoded,
    ]
    note = "Items, each counted once in a column. One that is coded only as not an error is left out."
    title, notes = f"Kinds of refutation by {_subject(of_methods)}", [note, *hunting_of(studies_of(arms))]
    return _of_arms("typology", title, arms, notes, (shown, rows), (plain, rows))


def reduction(curves: Sequence[SystemCurve]) -> Layout:
    means = {
        "summac": ("SummaC", "With all sources"),
        "entailment": ("Entailment", "With all sources"),
        "entailment_at_one": ("Entailment", "With one each"),
        "needed_each": ("For each", "Sources needed"),
    }
    rows: list[Row] = [
        {**each._asdict(), **{name: _mean(getattr(each, name)) for name in means}} for each in curves
    ]
    columns = [DATASET, SYSTEM, TOPICS, Column("sources", "Source", DECIMAL, "Sentences")]
    columns += [Column("statements", "Summary", DECIMAL, "Sentences")]
    columns += [Column(name, heading, MEAN, over) for name, (heading, over) in means.items()]
    columns.insert(-1, Column("needed", "In all", DECIMAL, "Sources needed"))
    models = dict.fromkeys(f"{each.model} at {each.revision[:12]}" for each in curves)
    notes = [
        "Source sentences are removed, most neutral first. One each leaves as many as the summary has "
        f"sentences, and those needed keep {KEPT:.0%} of the entailment. Means over topics, with 95% "
        "intervals.",
        f"Read by {', '.join(models)}.",
    ]
    table = FigureTable("SummaC as source sentences are removed", columns, rows, notes)
    data = replace(table, columns=[*columns, Column("model", ""), Column("revision", "")])
    return Layout(table, data, "reduction", curves=curves)


def curve_points(curves: Sequence[SystemCurve]) -> FigureTable:
    names = {"ratio": "sources_for_each_sentence", "summac": "summac", "entailment": "entailment"}
    rows: list[Row] = [
        {"dataset": each.dataset, "system": each.system, **{names[k]: v for k, v in point._asdict().items()}}
        for each in curves
        for point in each.points
    ]
    return FigureTable(
        "The curves", [DATASET, SYSTEM, *(Column(name, "", DECIMAL) for name in names.values())], rows
    )


LAYOUTS: dict[str, Callable[[Gathered], Layout]] = {
    "content": content,
    "support-task1": partial(support, task=1),
    "support-task2": partial(support, task=2),
    "refutation-methods": partial(refutation, of_methods=True),
    "refutation-summaries": partial(refutation, of_methods=False),
    "typology-methods": partial(typology, of_methods=True),
    "typology-summaries": partial(typology, of_methods=False),
    "reduction": lambda gathered: reduction(gathered.curves),
}


def filled_layouts(gathered: Gathered) -> dict[str, Layout]:
    return {name: layout for name, make in LAYOUTS.items() if (layout := make(gathered)).table.rows}


def series(arm: JudgedArm, arms: Sequence[JudgedArm]) -> str:
    """What sets an arm apart from the others of its layout."""
    if arm.compares_methods:
        return arm.method or arm.name
    # An arm that names no run shares a column with another study's arm that does.
    same = [each for each in arms if each.system == arm.system]
    runs = {each.method for each in same if each.method}
    siblings = {each.name for each in same if each.findings.study == arm.findings.study}
    return arm.name if len(runs) > 1 or len(siblings) > 1 else arm.system


def place_of(arm: JudgedArm, arms: Sequence[JudgedArm]) -> str:
    """The study and group that an arm belongs to, for a chart."""
    parts = [arm.dataset]
    if _needs_study(arms, by_arm=False):
        parts.append(arm.findings.study.name)
    if len({each.findings.study.task for each in arms}) > 1:
        parts.append(f"Task {arm.findings.study.task}")
    if len({each.group for each in arms}) > 1:
        parts.append(arm.group)
    return " · ".join(dict.fromkeys(parts))


def support_name(arm: JudgedArm, arms: Sequence[JudgedArm]) -> str:
    study = [arm.findings.study.name] * _needs_study(arms, by_arm=True)
    group = [arm.group] * (len({each.group for each in arms}) > 1)
    return " · ".join([arm.dataset, *study, *group, arm.name])


def _of_arms(
    chart: Literal["support", "refutation", "typology"],
    title: str,
    arms: Sequence[JudgedArm],
    notes: list[str],
    *contents: tuple[list[Column], Sequence[Row]],
) -> Layout:
    caveats = shared_caveats(studies_of(arms))
    table, data = (FigureTable(title, columns, list(rows), notes, caveats) for columns, rows in contents)
    return Layout(table, data, chart, arms=arms)


def _side(gathered: Gathered, of_methods: bool) -> list[JudgedArm]:
    return [arm for arm in gathered.arms if arm.compares_methods == of_methods]


def _subject(of_methods: bool) -> str:
    return "attribution method" if of_methods else "kind of summary"


def _unit_note(by_majority: bool) -> str:
    counted = "its majority answer" if by_majority else "the mean of its judgments"
    return f"Each item counts once, by {counted}. Intervals are 95%."


def _named(arm: JudgedArm) -> dict[str, object]:
    study = arm.findings.study
    return {
        "dataset": arm.dataset,
        "study": study.name,
        "task": study.task,
        "group": arm.group,
        "system": arm.system,
        "method": arm.method,
        "caveats": " ".join(arm.findings.caveats),
    }


def _telling(arms: Sequence[JudgedArm], columns: list[Column], *, by_arm: bool = True) -> list[Column]:
    """Without an empty column, and with the study's name if two rows would otherwise look alike."""
    kept = [column for column in columns if column != METHOD or any(arm.method for arm in arms)]
    return [kept[0], *[STUDY] * _needs_study(arms, by_arm=by_arm), *kept[1:]]


def _needs_study(arms: Sequence[JudgedArm], *, by_arm: bool) -> bool:
    rows = {(a.findings.study.pk, (a.dataset, a.findings.study.task, a.group, a.name * by_arm)) for a in arms}
    return any(count > 1 for count in Counter(look for _, look in rows).values())


def _mean(estimate: MeanInterval) -> SimpleNamespace:
    """A table reads a value's parts as attributes."""
    return SimpleNamespace(**estimate)

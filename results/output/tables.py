"""The tables. Each takes one study's findings, or several to put side by side."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from annotate.models import Placement
from annotate.supplement import CodingCells
from results import wording
from results.annotators import MAX_PEOPLE_IN_PAIRS
from results.coding import CATEGORIES, CODES, TAGS, StoredCodes, codings_in_force
from results.figures import Coefficients
from results.findings import Findings
from results.models import counted_judgments
from results.output.formats import (
    COEFFICIENT,
    COUNT,
    ESTIMATE,
    GAP,
    PERCENT,
    RATE,
    SECONDS,
    SHARE,
    Column,
    FigureTable,
    Row,
)

Studies = Sequence[Findings]
Rows = Iterator[Row]
ARM, GROUP = Column("arm", "Arm"), Column("group", "Group")
COMPARED = Column("measure", "Measure"), Column("first", "Arm"), Column("second", "Against")
ASSISTED = (
    "An assisted rate estimates what people would say of every item. A model's verdicts only correct for"
    " how the judged items differ from the rest. Intervals are 95%."
)
AUTOMATIC = (
    "The model read the same sources as the judges. People's answer is that of most of an item's judges, and"
    " tied items are left out. Model only counts the items on which the model says yes and people say no."
    " Kappa is Cohen's, and intervals are 95%."
)
LABEL_ORDER = ("full_support", "partial_support", "support", "no_support", "unclear")


def labels_of(studies: Studies) -> dict[str, str]:
    names = {label: name for findings in studies for label, name in findings.labels.items()}
    return {label: names[label] for label in LABEL_ORDER if label in names}


def caveats_of(studies: Studies) -> list[str]:
    if len(studies) == 1:
        return studies[0].caveats
    return [f"{findings.study.name}: {caveat}" for findings in studies for caveat in findings.caveats]


def basis_of(studies: Studies) -> list[str]:
    """What the rates are rates of, where that is not simply the items judged."""
    return [
        *[wording.UNCITED] * any(findings.counts_uncited for findings in studies),
        *[wording.WEIGHTED] * any(findings.is_weighted for findings in studies),
    ]


def hunting_of(studies: Studies) -> list[str]:
    return [wording.HUNTED] * any(len(findings.answers.hunted) for findings in studies)


def _table(
    title: str, studies: Studies, columns: list[Column], rows: Callable[[Findings], Rows], *notes: str
) -> FigureTable:
    if len(studies) > 1:
        columns = [Column("study", "Study"), *columns]
    gathered: list[Row] = [
        {"study": findings.study.name, "caveats": " ".join(findings.caveats), **row}
        for findings in studies
        for row in rows(findings)
    ]
    return FigureTable(title, columns, gathered, list(notes), caveats_of(studies))


def _rate_rows(findings: Findings) -> Rows:
    for name, arm in findings.shown.items():
        yield {**vars(arm), "arm": name, "support": arm.any_support, **arm.shares}


def _rate_table(
    title: str, studies: Studies, first: list[Column], rows: Callable[[Findings], Rows]
) -> FigureTable:
    labels, by_majority = labels_of(studies), studies[0].scope.by_majority
    if "full_support" in labels and "support" in labels:
        labels["support"] = "Any support"
    columns = [*first, Column("n", "Items" if by_majority else "Judgments", COUNT)]
    if any(findings.answers.cited for findings in studies):
        columns.append(Column("cited_share", "Cited", PERCENT))
    columns += [Column(label, name, RATE) for label, name in labels.items()]
    if by_majority:
        columns.append(Column("no_majority", "No majority", RATE))
    unit = "items, by majority" if by_majority else "judgments"
    notes = [*basis_of(studies), f"Each rate has its count of {unit}, and its 95% interval."]
    return _table(title, studies, [*columns, Column("refute", "Refutation", RATE)], rows, " ".join(notes))


def support(studies: Studies) -> FigureTable:
    return _rate_table("Support and refutation by arm", studies, [ARM], _rate_rows)


def groups(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        for same_arm in zip(*map(_rate_rows, findings.groups.values()), strict=True):
            yield from ({**row, "group": name} for name, row in zip(findings.groups, same_arm, strict=True))

    return _rate_table("Support and refutation by annotator group", studies, [ARM, GROUP], rows)


def differences(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        for each in findings.differences:
            yield {**vars(each), "measure": wording.measure_name(each.measure, findings.labels), "gap": each}

    columns = [*COMPARED, Column("gap", "Gap in points", GAP)]
    columns += [Column("shared_sentences", "Paired sentences", COUNT)]
    columns += [Column("items_needed", "Items needed in each arm", COUNT)]
    note = "A difference is shown when its 95% interval leaves out zero."
    if any(each.comparisons > 1 for findings in studies for each in findings.differences):
        note += " Among three arms or more, intervals are widened so that all of them hold together."
    return _table("Differences between arms", studies, columns, rows, note)


def assisted(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        best = findings.answers.labels[0]
        for measure in (best, "refute"):
            for arm, votes in findings.assisted.items():
                plain = (
                    findings.shown[arm].refute if measure == "refute" else findings.shown[arm].shares[best]
                )
                yield {
                    "measure": wording.measure_name(measure, findings.labels),
                    "arm": arm,
                    "judged": len(votes.items),
                    "verdicts": votes.verdicts,
                    "people": plain,
                    "assisted": votes.rate(measure, votes.estimate(measure)),
                }

    columns = [Column("measure", "Measure"), ARM, Column("judged", "Items judged", COUNT)]
    columns += [Column("verdicts", "Automatic verdicts", COUNT)]
    columns += [Column("people", "People alone", ESTIMATE), Column("assisted", "Assisted", ESTIMATE)]
    return _table("Assisted rates", studies, columns, rows, ASSISTED, *basis_of(studies))


def assisted_differences(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        for each in findings.assisted_differences:
            yield {**vars(each), "measure": wording.measure_name(each.measure, findings.labels), "gap": each}

    columns = [*COMPARED, Column("gap", "Assisted gap in points", GAP)]
    return _table("Assisted differences between arms", studies, columns, rows)


def automatic(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        for each in findings.concordances:
            measure = wording.measure_name(each.measure, findings.labels)
            yield {**vars(each), "measure": measure, "arm": each.arm or "All"}

    columns = [Column("measure", "Measure"), ARM, Column("items", "Items", COUNT)]
    columns += [Column("people", "People", ESTIMATE), Column("model", "Model", ESTIMATE)]
    columns += [Column("same", "Same answer", ESTIMATE), Column("kappa", "Kappa", COEFFICIENT)]
    columns += [Column("model_only", "Model only", COUNT), Column("people_only", "People only", COUNT)]
    columns += [Column("tied", "Tied", COUNT), Column("among_people", "Two people alike", PERCENT)]
    return _table("Automatic verdicts beside people's", studies, columns, rows, AUTOMATIC)


def _parts(findings: Findings) -> Iterable[tuple[str, Findings]]:
    return [(findings.scope.group or "Everyone", findings), *findings.compared_groups.items()]


def questions(findings: Findings) -> dict[str, Coefficients]:
    return {"Support": findings.agreement.support, "Refutation": findings.agreement.refute}


def agreement(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        for group, part in _parts(findings):
            for name, figures in questions(part).items():
                yield {**vars(figures), "group": group, "question": name}

    columns = [GROUP, Column("question", "Question"), Column("items", "Items", COUNT)]
    columns += [Column("judgments", "Judgments", COUNT), Column("observed", "Same answer", PERCENT)]
    names = {
        "alpha": "Alpha",
        "fleiss": "Fleiss' kappa",
        "ac1": "Gwet's AC1",
        "ordinal_alpha": "Ordinal alpha",
    }
    columns += [Column(key, name, COEFFICIENT) for key, name in names.items()]
    columns += [Column("ordinal_items", "Ordinal items", COUNT)]
    note = (
        "Alpha is Krippendorff's, over items with two or more answers. Its ordinal form leaves out Unclear."
    )
    table = _table("Agreement", studies, columns, rows, note)
    for row in table.rows:
        place = ", ".join(
            [f"{row['study']}"] * (len(studies) > 1) + [f"{row['group']}", f"{row['question']}".lower()]
        )
        if row["undefined"]:
            table.notes.append(f"{place}: undefined. {row['undefined']}")
        elif row.get("ordinal_undefined"):
            table.notes.append(f"{place}: undefined without Unclear. {row['ordinal_undefined']}")
    return table


def pairs(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        on_refute = {(pair.first, pair.second): pair for pair in findings.agreement.refute.pairs}
        for pair in findings.agreement.support.pairs:
            refute = on_refute.get((pair.first, pair.second))
            names = {"first": findings.name_of(pair.first), "second": findings.name_of(pair.second)}
            yield {
                **vars(pair),
                **names,
                "refute_observed": refute and refute.observed,
                "refute_kappa": refute and refute.kappa,
            }

    columns = [Column("first", "Annotator"), Column("second", "With"), Column("items", "Shared items", COUNT)]
    columns += [Column("observed", "Same support", PERCENT), Column("kappa", "Support kappa", COEFFICIENT)]
    columns += [Column("refute_observed", "Same refute", PERCENT)]
    columns += [Column("refute_kappa", "Refute kappa", COEFFICIENT)]
    note = "Cohen's kappa is undefined where both people gave one and the same answer throughout."
    if any(findings.counts.people > MAX_PEOPLE_IN_PAIRS for findings in studies):
        note += f" Pairs are formed among the {MAX_PEOPLE_IN_PAIRS} busiest people."
    return _table("Agreement in pairs", studies, columns, rows, note)


def annotators(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        for person in findings.annotators:
            yield {
                **vars(person),
                # Beside a Task 1 study, a Task 2 study has a Support column with nothing to put in it.
                "support": None,
                **person.support,
                "name": findings.name_of(person.name),
                "group": ", ".join(person.groups),
                "agrees": person.agreement.support,
                "checks_passed": person.checks.passed,
                "checks_answered": person.checks.answered,
                "flags": " ".join(person.flags),
            }

    columns = [Column("name", "Annotator"), GROUP, Column("judgments", "Judgments", COUNT)]
    columns += [Column(label, name, SHARE) for label, name in labels_of(studies).items()]
    columns += [Column("refute", "Refutation", SHARE), Column("median_seconds", "Pace", SECONDS)]
    columns += [Column("checks_passed", "Checks passed", COUNT), Column("checks_answered", "Checks", COUNT)]
    columns += [Column("agrees", "Agrees", PERCENT), Column("flags", "Flags")]
    return _table("Annotators", studies, columns, rows)


def typology(studies: Studies) -> FigureTable:
    def rows(findings: Findings) -> Rows:
        for group, part in _parts(findings):
            arms = list(part.kinds.items())
            for name, arm in [*arms, ("All arms", part.refutations)] if len(arms) > 1 else arms:
                yield {**vars(arm), **arm.typology, **arm.codes, **arm.tags, "arm": name, "group": group}

    counts = {"refuted_items": "Refuted items", **CATEGORIES, **{code: code for code in CODES}, **TAGS}
    columns = [GROUP, ARM] if any(findings.compared_groups for findings in studies) else [ARM]
    columns += [Column(key, name, COUNT) for key, name in {**counts, "uncoded_items": "Not coded"}.items()]
    note = "An item counts once in each column. One that is coded only NE is not a refuted item."
    return _table("Refutations by kind", studies, columns, rows, note, *hunting_of(studies))


def appendix(studies: Studies) -> FigureTable:
    columns = [Column("item", "Item"), ARM, Column("summary", "Statement")]
    columns += [Column("sources", "Sources"), Column("annotators", "Marked by")]
    columns += [Column("codes", "Codes"), Column("tags", "Tags")]
    # A note is free text, in which no rule can find every way to name a person.
    if not any(findings.anonymous for findings in studies):
        columns.append(Column("note", "Note"))
    return replace(_table("Every refutation", studies, columns, _refutation_rows), prose=True)


def _refutation_rows(findings: Findings) -> Rows:
    """A row for each item, or several where its refutations were coded differently."""
    marked = counted_judgments(findings.study).filter(refute=True)
    arms = defaultdict(list)
    placements = Placement.objects.filter(item__in=marked.values("assignment__item")).order_by("arm")
    for pk, arm in placements.values_list("item", "arm__name"):
        arms[pk].append(arm)
    in_force = codings_in_force().filter(assignment__study=findings.study)
    codings = {pk: cells for pk, *cells in in_force.values_list("assignment", *StoredCodes._fields)}
    fields = ["id", "annotator__username", "item", "item__key", "item__summary"]
    fields += ["item__eval_1", "item__eval_2", "item__eval_3", "item__more_evals"]
    values = marked.order_by("assignment__item").values_list(*(f"assignment__{name}" for name in fields))
    in_scope, people = set(findings.answers.refutations()), defaultdict(list)
    for assignment, name, *row, more in values:
        if (row[0], name) in in_scope:
            people[(*codings.get(assignment, CodingCells()), *row, *more)].append(findings.name_of(name))
    for (codes, tags, evals, note, pk, key, summary, *texts), names in people.items():
        concerned = [
            f"[{n}] {text}"
            for n, text in enumerate(texts, 1)
            if text and (not evals or str(n) in evals.split())
        ]
        yield {
            "item": key,
            "arm": ", ".join(arms[pk]),
            "summary": summary,
            "sources": "\n".join(concerned),
            "annotators": ", ".join(sorted(names)),
            "codes": codes,
            "tags": ", ".join(TAGS[tag] for tag in tags.split()),
            "note": note,
        }


TABLES: dict[str, Callable[[Studies], FigureTable]] = {
    "support": support,
    "groups": groups,
    "differences": differences,
    "assisted": assisted,
    "assisted-differences": assisted_differences,
    "automatic": automatic,
    "agreement": agreement,
    "pairs": pairs,
    "annotators": annotators,
    "typology": typology,
    "refutations": appendix,
}

"""Refutations by kind, counted as in the paper: an item once in each category, and NE left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from annotate.coding import TAGS
from annotate.labels import TYPOLOGY
from annotate.models import Coding, Study
from results.answers import Answers

CATEGORIES = {"semantic": "Semantic", "content": "Content", "additional": "Additional"}


class Code(NamedTuple):
    key: str
    name: str
    meaning: str


CODES = {
    "PredE": Code("1", "Predicate", "Statement and source disagree about what happened."),
    "EntE": Code("2", "Entity", "They disagree about who, what or how many."),
    "CircE": Code("3", "Circumstance", "They disagree about when, where or how."),
    "OutE": Code("4", "Out of article", "The statement says something that the sources do not."),
    "GramE": Code("5", "Grammar", "A source sentence is too garbled to mean anything."),
    "OthE": Code("6", "Other", "Another fault, such as a source about a related matter."),
    "NE": Code("7", "Not an error", "Nothing here refutes the statement."),
}


# Codes and tags, by item id and annotator name.
Codings = dict[tuple[int, str], tuple[str, str]]


def load_codings(study: Study) -> Codings:
    codings = Coding.objects.filter(assignment__study=study)
    rows = codings.values_list("assignment__item", "assignment__annotator__username", "codes", "tags")
    return {(item, name): (codes, tags) for item, name, codes, tags in rows}


def refuted_items(answers: Answers, codings: Codings) -> dict[int, set[str]]:
    """For the id of each item that someone marked: its codes, categories and tags, and its state."""
    items: dict[int, set[str]] = defaultdict(set)
    for pk, name in answers.refutations():
        codes, tags = codings.get((pk, name), ("", ""))
        categories = [category for code in codes.split() if (category := TYPOLOGY[code])]
        items[pk].update(codes.split() or ["uncoded"], categories)
        if categories or not codes:
            items[pk].update(tags.split(), ["refuted"])
    return dict(items)


def typology(items: Iterable[set[str]]) -> dict[str, Any]:
    counts = Counter(mark for marks in items for mark in marks)
    return {
        "refuted_items": counts["refuted"],
        "uncoded_items": counts["uncoded"],
        "typology": {category: counts[category] for category in CATEGORIES},
        "codes": {code: counts[code] for code in TYPOLOGY},
        "tags": {tag: counts[tag] for tag in TAGS},
    }

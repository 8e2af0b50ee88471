"""Refutations by kind, counted as in the paper: an item once in each category, and NE left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from annotate.models import Study
from results.answers import Answers
from results.coding import CATEGORIES, CODES, TAGS, codings_in_force
from results.figures import Typology

# Codes and tags, by item id and annotator name.
Codings = dict[tuple[int, str], tuple[str, str]]


def load_codings(study: Study) -> Codings:
    codings = codings_in_force().filter(assignment__study=study)
    rows = codings.values_list("assignment__item", "assignment__annotator__username", "codes", "tags")
    return {(item, name): (codes, tags) for item, name, codes, tags in rows}


def refuted_items(answers: Answers, codings: Codings) -> dict[int, set[str]]:
    """For the id of each item that someone marked: its codes, categories and tags, and its state."""
    items: dict[int, set[str]] = defaultdict(set)
    for pk, name in answers.refutations():
        codes, tags = codings.get((pk, name), ("", ""))
        categories = [category for code in codes.split() if (category := CODES[code].category)]
        items[pk].update(codes.split() or ["uncoded"], categories)
        if categories or not codes:
            items[pk].update(tags.split(), ["refuted"])
    return dict(items)


def typology(items: Iterable[set[str]]) -> Typology:
    counts = Counter(mark for marks in items for mark in marks)
    tallies = ({name: counts[name] for name in names} for names in (CATEGORIES, CODES, TAGS))
    return Typology(counts["refuted"], counts["uncoded"], *tallies)

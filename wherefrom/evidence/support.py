"""What a statement says that its cited sources do not. It compares words, so it needs no model."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wherefrom.text import terms as words

# Below this share of a statement's words, its sources seldom say the same thing.
WEAK_BELOW = 1 / 3


class Term(NamedTuple):
    """A number or a name, with its place in the statement."""

    start: int
    end: int
    text: str
    kind: str


def unsupported_terms(statement: str, sources: Iterable[str]) -> list[Term]:
    """The numbers and names of a statement that stand in none of the sources."""
    known = {term for source in sources for term in words.terms(source)}
    found: list[Term] = []
    for token in words.specifics(statement):
        if words.term(token[0]) in known:
            continue
        kind = "number" if words.is_number(words.term(token[0])) else "name"
        start, end = token.span()
        if found and found[-1].kind == kind and statement[found[-1].end : start] in ("", " ", "-"):
            start = found.pop().start
        found.append(Term(start, end, statement[start:end], kind))
    return found


def is_weak(statement: str, sources: Iterable[str]) -> bool:
    wanted = set(words.terms(statement))
    found = {term for source in sources for term in wanted & _terms(source)}
    return len(found) < WEAK_BELOW * len(wanted)


@lru_cache(maxsize=64)
def _terms(source: str) -> frozenset[str]:
    """The statements of an answer cite the same few passages."""
    return frozenset(words.terms(source))

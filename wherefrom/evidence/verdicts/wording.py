"""What a statement's words show: how sure it sounds, when it holds, and where it can be cut."""

import re
from collections.abc import Collection, Sequence
from datetime import date

from wherefrom.evidence.verdicts.records import Part
from wherefrom.text.figures import Figure, figures
from wherefrom.text.terms import placed_terms

# Words of estimative probability, and of confidence, each from weak to strong.
_LADDERS = [
    re.compile("|".join(rf"\b({rung})\b" for rung in ladder), re.IGNORECASE)
    for ladder in (
        (
            "possibly|perhaps|potentially|(?-i:may|might)|could have",
            "likely|probably|probable",
            "(?:highly|very|extremely) (?:likely|probable)",
            "(?:almost|near|nearly|virtually) certain(?:ly)?",
            "certainly|definitely|undoubtedly|conclusively|without (?:a )?doubt",
        ),
        ("low confidence", "(?:moderate|medium) confidence", "high confidence"),
    )
]
_PRESENT = re.compile(r"\b(?:is|are|remains?|still|will|yet|continues?|currently|(?:has|have) not)\b")
_THEN = re.compile(
    r"\b(?:initial(?:ly)?|original(?:ly)?|at first|at the time|at (?:one|that) point"
    r"|earl(?:y|ier)|previously)\b",
    re.IGNORECASE,
)
_AS_OF = re.compile(
    r"(?:^(?:on|in|at)|\b(?:as of|as at|by|until)) (?:the )?(?:end of |late |early |mid-)?$", re.IGNORECASE
)
_FALSE = "false|untrue|incorrect|unfounded|wrong|a hoax|not true"
_CALLED_FALSE = re.compile(
    rf"\b(?:reports?|claims?|rumou?rs?) that (.{{10,200}}?) (?:is|are|was|were|proved) (?:{_FALSE})\b"
    rf"|\bit is (?:{_FALSE}) that ([^,.;]{{10,200}})",
    re.IGNORECASE,
)
_HEARSAY = re.compile(rf"\b(?:reports?|reported(?:ly)?|claim\w*|rumou?r\w*|denied|{_FALSE})\b", re.IGNORECASE)
_JOINT = re.compile(
    r"[,:](?!\d)|[;(]| [-–—] |—"
    r"| (?=(?:and|but|which|who|while|after|before|because|when|where|with|without|including"
    r"|despite|although|as|since|during|using|to|in|on|at|for|from|by|through|via|that|so|near) )"
)


def overstatement(statement: str, sources: Sequence[str]) -> tuple[int, Part, str] | None:
    """If the statement sounds surer than the sources: the surest source, and the words of both."""
    for ladder in _LADDERS:
        own = max(ladder.finditer(statement), key=_rung, default=None)
        theirs = [(at, found) for at, source in enumerate(sources) for found in ladder.finditer(source)]
        if own and theirs:
            at, surest = max(theirs, key=lambda pair: _rung(pair[1]))
            if _rung(own) > _rung(surest):
                return at, Part(*own.span()), surest[0]
    return None


def _rung(found: re.Match[str]) -> int:
    return found.lastindex or 0


def called_false(sentence: str) -> str:
    """The rumour in "reports that the school burned are false"."""
    found = _CALLED_FALSE.search(sentence)
    return f"{found[1] or found[2]}." if found else ""


def is_hearsay(statement: str) -> bool:
    return bool(_HEARSAY.search(statement))


def speaks_of_now(statement: str) -> bool:
    """A state can be overtaken by events. What happened stays so."""
    return bool(_PRESENT.search(statement))


def dates_itself(statement: str, written: date | None, but: Figure | None = None) -> bool:
    """Whether it says when it held. `written` is the day of its source: an event's own date is not that."""
    for figure in figures(statement):
        if figure == but or figure.unit not in ("date", "weekday"):
            continue
        same_day = written is not None and figure.key[1:] == (written.month, written.day)
        if same_day or figure.unit == "weekday" or _AS_OF.search(statement, 0, figure.start):
            return True
    return bool(_THEN.search(statement))


def doubtful_parts(statement: str, known: Collection[str]) -> list[Part]:
    """The two phrases with most words outside `known`, of those that the statement could do without."""
    words = placed_terms(statement)
    end = len(statement.rstrip(".!\"”' "))
    joints = sorted({0, end, *(found.start() for found in _JOINT.finditer(statement, 0, end))})[:40]
    worth = {}
    for at, start in enumerate(joints):
        for stop in joints[at + 1 :]:
            inside = [term in known for term, first, _ in words if start <= first < stop]
            # What is left must still be a sentence, so an opening goes only if a comma closes it.
            if (
                (start or statement[stop : stop + 1] == ",")
                and len(words) - len(inside) >= 3
                and False in inside
            ):
                worth[Part(start, stop)] = (
                    inside.count(False) - 0.4 * inside.count(True) + 0.3 * (stop == end)
                )
    return sorted(worth, key=lambda part: -worth[part])[:2]


def replaced(statement: str, part: Part, text: str) -> str:
    return (statement[: part.start] + text + statement[part.end :]).lstrip(", ")

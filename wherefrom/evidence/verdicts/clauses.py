"""A long statement as the shorter ones that it joins. Each may have a source, and a date, of its own."""

import re
from typing import NamedTuple

from wherefrom.text.references import VERB

MOST_CLAUSES = 4
_JOINT = re.compile(
    r"; |,? (?:and|but|while|whereas|although|though|after|before|because|until|so|(that|which|who)) "
)
# What "that", "which" or "who" stands for.
_LAST_NOUN = re.compile(
    r"(?:\b(?:an?|the|its|his|her|their)(?: (?!(?:an?|the) )[\w'’-]+){1,4}|(?: [A-Z][\w'’-]*)+)$"
)


class Clause(NamedTuple):
    """`text` can stand alone, and takes the place of the statement's characters up to `end`."""

    text: str
    end: int


def clauses(statement: str) -> list[Clause]:
    """Cut where a joining word has a verb on both sides. A clause with no subject gets the one before."""
    joints = [joint for joint in _JOINT.finditer(statement) if not joint[1] or _noun_before(joint)]
    limits = [*(joint.start() for joint in joints), len(statement)]
    cuts: list[re.Match[str]] = []
    for joint, limit in zip(joints, limits[1:], strict=True):
        left, right = statement[cuts[-1].end() if cuts else 0 : joint.start()], statement[joint.end() : limit]
        if VERB.search(left) and VERB.search(right) and len(cuts) < MOST_CLAUSES - 1:
            cuts.append(joint)
    if not cuts:
        return [Clause(statement, len(statement))]
    found, subject = [], ""
    for cut, end in zip([None, *cuts], [*(cut.start() for cut in cuts), len(statement)], strict=True):
        text = statement[cut.end() if cut else 0 : end].rstrip(". ")
        text = f"{_noun_before(cut)} {text}" if cut and cut[1] else text
        own = text[: verb.start()] if (verb := VERB.search(text)) else ""
        subject = own or subject
        text = text if own else subject + text
        found.append(Clause(f"{text[0].upper()}{text[1:]}.", end))
    return found


def _noun_before(joint: re.Match[str]) -> str:
    """The "a flood" of "a flood that killed four". Nothing, unless a verb comes next."""
    noun = _LAST_NOUN.search(joint.string, max(joint.start() - 80, 0), joint.start())
    return noun[0].strip() if noun and VERB.match(joint.string, joint.end()) else ""


def clause_at(statement: str, offset: int) -> str:
    return next(clause.text for clause in clauses(statement) if offset < clause.end)

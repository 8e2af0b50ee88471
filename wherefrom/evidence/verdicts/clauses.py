"""A long statement as the shorter ones that it joins. Each may have a source, and a date, of its own."""

import re
from typing import NamedTuple

from wherefrom.text.references import VERB

MOST_CLAUSES = 4
_JOINT = re.compile(r"; |,? (?:and|but|while|whereas|although|though|after|before|because|until|so) ")


class Clause(NamedTuple):
    """`text` can stand alone, and takes the place of the statement's characters up to `end`."""

    text: str
    end: int


def clauses(statement: str) -> list[Clause]:
    """Cut where a joining word has a verb on both sides. A clause with no subject gets the one before."""
    joints = list(_JOINT.finditer(statement))
    limits = [*(joint.start() for joint in joints), len(statement)]
    stretches, start = [], 0
    for joint, limit in zip(joints, limits[1:], strict=True):
        left, right = statement[start : joint.start()], statement[joint.end() : limit]
        if VERB.search(left) and VERB.search(right) and len(stretches) < MOST_CLAUSES - 1:
            stretches.append((start, joint.start()))
            start = joint.end()
    if not stretches:
        return [Clause(statement, len(statement))]
    found, subject = [], ""
    for first, end in [*stretches, (start, len(statement))]:
        text = statement[first:end].rstrip(". ")
        own = text[: verb.start()] if (verb := VERB.search(text)) else ""
        subject = own or subject
        text = text if own else subject + text
        found.append(Clause(f"{text[0].upper()}{text[1:]}.", end))
    return found


def clause_at(statement: str, offset: int) -> str:
    return next(clause.text for clause in clauses(statement) if offset < clause.end)

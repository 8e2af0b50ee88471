"""The fields that the judging form posts, with or without its script."""

import time
from typing import TypedDict

from django.http import QueryDict

from annotate.judging.answers import MAX_COMMENT, Answer
from annotate.labels import SUPPORT_LABELS
from annotate.models import Study
from wherefrom.errors import Refusal

MAX_TOKENS = 200
UNANSWERED = {"support": "", "refute": "no", "refuting": [], "comment": "", "submission": ""}


class TypedAnswer(TypedDict):
    item: str
    support: str
    refute: str
    refuting: list[str]
    comment: str


def read_answer(data: QueryDict) -> Answer:
    ranks = data.getlist("refuting")
    if not all(map(whole_number, ranks)):
        raise Refusal("EVAL sentences are numbered from 1.")
    return Answer(
        support=data.get("support", ""),
        refute=data.get("refute", ""),
        refuting=tuple(map(int, ranks)),
        comment=data.get("comment", ""),
        seconds=_seconds(data),
        submission=data.get("submission", ""),
        replaces=data.get("replaces"),
        guideline=whole_number(data.get("guideline", "")),
    )


def as_typed(data: QueryDict) -> TypedAnswer:
    """What the person had entered, to show it to them again."""
    return {
        "item": data.get("item", "")[:64],
        "support": data.get("support", "")[:64],
        "refute": "yes" if data.get("refute") == "yes" else "no",
        "refuting": [rank for rank in data.getlist("refuting") if whole_number(rank)],
        "comment": data.get("comment", "")[: 2 * MAX_COMMENT],
    }


def choices(study: Study) -> list[tuple[str, str, str]]:
    """The key, value and wording of each support label."""
    return [(str(key), *label) for key, label in enumerate(SUPPORT_LABELS[study.task].items(), 1)]


def tokens_in(text: str) -> list[str]:
    return list(filter(str.isalnum, text.split()[:MAX_TOKENS]))


def whole_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _seconds(data: QueryDict) -> float | None:
    """The script measures the time on screen. The plain form carries the time when it was sent out."""
    try:
        return float(data["seconds"]) if "seconds" in data else time.time() - float(data["shown_at"])  # type: ignore[arg-type]
    except (KeyError, ValueError):
        return None

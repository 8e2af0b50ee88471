"""Answers spoiled in known ways. They use no code of the product, so they can test its marker parser."""

import re
from collections.abc import Callable, Sequence
from typing import Any

Line = dict[str, Any]
MARKER = re.compile(r"\[(\d+)\]")


def moved(answers: Sequence[Line]) -> list[Line]:
    """Each marker names the next passage. Where there is only one, it names none."""

    def one(answer: Line) -> Line:
        ids = [passage["id"] for passage in answer["passages"]]
        following = dict(zip(ids, [*ids[1:], ids[0] if len(ids) > 1 else "99"], strict=True))
        return answer | {"answer": MARKER.sub(lambda m: f"[{following.get(m[1], m[1])}]", answer["answer"])}

    return list(map(one, answers))


def first_only(answers: Sequence[Line]) -> list[Line]:
    """All but an answer's first marker are removed."""

    def one(answer: Line) -> Line:
        text = answer["answer"]
        end = first.end() if (first := MARKER.search(text)) else 0
        return answer | {"answer": text[:end] + re.sub(r" ?\[\d+\]", "", text[end:])}

    return list(map(one, answers))


def swapped(answers: Sequence[Line]) -> list[Line]:
    """Each answer has the passages of the next question."""
    others = [*answers[1:], answers[0]]
    return [answer | {"passages": other["passages"]} for answer, other in zip(answers, others, strict=True)]


VARIANTS: dict[str, Callable[[Sequence[Line]], list[Line]]] = {
    "moved markers": moved,
    "first marker only": first_only,
    "other passages": swapped,
}

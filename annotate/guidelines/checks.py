from typing import NamedTuple

from annotate.guidelines.defaults import read_text

# Heads a check item in a study of answers, whose other items all have a question.
ANY_QUESTION = "What happened?"


class BuiltInCheck(NamedTuple):
    """The `Item` fields of an item that has one plain answer."""

    summary: str
    eval_1: str
    expected_support: str
    expected_refute: bool | None = None
    eval_2: str = ""
    eval_3: str = ""
    context_before: str = ""
    context_after: str = ""


def check_items(task: int, flavour: str) -> list[BuiltInCheck]:
    """No guideline shows them."""
    return [BuiltInCheck(**fields) for fields in read_text(f"checks-task{task}")[flavour]]

from typing import Any

from annotate.guidelines.defaults import read_text

# Heads a check item in a study of answers, whose other items all have a question.
ANY_QUESTION = "What happened?"


def check_items(task: int, flavour: str) -> list[dict[str, Any]]:
    """The `Item` fields of items that have one plain answer. No guideline shows them."""
    return read_text(f"checks-task{task}")[flavour]

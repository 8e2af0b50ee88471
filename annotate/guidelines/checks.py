from typing import Any

from annotate.guidelines.defaults import read_text


def check_items(task: int, flavour: str) -> list[dict[str, Any]]:
    """The `Item` fields of items that have one plain answer. No guideline shows them."""
    return read_text(f"checks-task{task}")[flavour]

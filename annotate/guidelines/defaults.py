"""The texts that Wherefrom comes with. Every example in them is invented."""

import tomllib
from dataclasses import asdict
from importlib.resources import files
from typing import Any, TypedDict

from annotate.guidelines.examples import Example


class GuidelineContent(TypedDict):
    body: str
    definitions: dict[str, str]
    questions: str
    examples: list[dict[str, str | list[str]]]


def read_text(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"texts/{name}.toml").read_text("utf-8"))


def default_content(task: int, flavour: str) -> GuidelineContent:
    both, own = read_text("both-tasks"), read_text(f"task{task}")
    parts = [both["purpose"], own["reading"], both["material"][flavour], both["rules"]]
    return {
        "body": "\n".join(parts).strip(),
        "definitions": {
            term: text.strip() for term, text in (own["definitions"] | both["definitions"]).items()
        },
        "questions": "\n".join([own["questions"], both["questions"]]).strip(),
        "examples": [asdict(Example(**fields)) for fields in read_text(f"task{task}-{flavour}")["examples"]],
    }

"""Where did a text's statements come from, and do the sources say so?

No call here needs Django, a database or a home folder. Whatever the caller can put right, such as an
unreadable file or a missing model, raises `Refusal`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from wherefrom.errors import Refusal

if TYPE_CHECKING:
    from wherefrom.answers.comparing import compare
    from wherefrom.answers.comparison import SystemComparison
    from wherefrom.evidence.statements import Passage, Statement, attribute
    from wherefrom.evidence.verdicts.verifying import CheckedStatement, Conflict, verify
    from wherefrom.reading.sources import read
    from wherefrom.summarizing.methods import summarize
    from wherefrom.text.sources import SourceDocument

__all__ = [
    "CheckedStatement",
    "Conflict",
    "Passage",
    "Refusal",
    "SourceDocument",
    "Statement",
    "SystemComparison",
    "attribute",
    "compare",
    "read",
    "summarize",
    "verify",
]

# Imported on first use, since parsers and models take seconds to load.
_MODULES = {
    "compare": "answers.comparing",
    "SystemComparison": "answers.comparison",
    "read": "reading.sources",
    "SourceDocument": "text.sources",
    "summarize": "summarizing.methods",
    "attribute": "evidence.statements",
    "Statement": "evidence.statements",
    "Passage": "evidence.statements",
    "verify": "evidence.verdicts.verifying",
    "CheckedStatement": "evidence.verdicts.verifying",
    "Conflict": "evidence.verdicts.verifying",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

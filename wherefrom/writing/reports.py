"""A checked draft's verdicts, for a terminal or a script."""

import json
import re
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from wherefrom.evidence.statements import Passage
from wherefrom.evidence.verdicts.records import PROBLEMS
from wherefrom.text.counts import counted
from wherefrom.writing.checking import CheckedSentence
from wherefrom.writing.records import Quotation
from wherefrom.writing.remarks import cited, explanation, in_words

# A document could otherwise move the cursor, or turn a line around.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WIDEST = 100


def as_json(checked: Sequence[CheckedSentence], settings: Mapping[str, str]) -> str:
    statements = [
        {
            "text": one.current.text,
            "verdict": one.current.verdict,
            "score": one.statement.score,
            "citations": _passages(one.statement.citations, one.current.citations),
            "conflicts": _passages(one.statement.conflicts, one.current.conflicts),
            "unsupported": one.current.unsupported or None,
            "note": one.current.note,
        }
        for one in checked
    ]
    whole = {"automatic": True, "settings": dict(settings), "statements": statements}
    return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"


def as_text(checked: Sequence[CheckedSentence]) -> str:
    """The gravest problems come first, and supported statements last."""
    statements = [one for one in checked if one.current.verdict != "not_checked" or one.current.note]
    open_ones = sorted((one for one in statements if _needs_you(one)), key=_gravity)
    verb = "needs" if len(open_ones) == 1 else "need"
    headline = f"{len(open_ones) or 'None'} of {counted(len(statements), 'statement')} {verb} you."
    parts = [f"{headline} The verdicts are automatic.\n{tally(checked)}"]
    parts += ("\n".join(_entry(one, explanation(one.current))) for one in open_ones)
    for one in statements:
        if not _needs_you(one):
            parts.append("\n".join(_entry(one, [cited(first) for first in one.current.citations[:1]])))
    return "\n\n".join(parts) + "\n"


def tally(checked: Sequence[CheckedSentence]) -> str:
    counts = Counter(one.current.verdict for one in checked)
    order = (*PROBLEMS, "supported", "not_checked")
    return ", ".join(f"{counts[verdict]} {in_words(verdict)}" for verdict in order if counts[verdict])


def progress_line(one: CheckedSentence, total: int) -> str:
    line = f"{one.current.original + 1}/{total} {in_words(one.statement.verdict)}: {one.current.text}"
    line, most = UNPRINTABLE.sub(" ", line), _width() - 1
    return line if len(line) <= most else line[: most - 1] + "…"


def _passages(passages: Sequence[Passage], quotations: Sequence[Quotation]) -> list[dict[str, object]]:
    return [
        {**asdict(passage), "title": quotation.document, "page": quotation.page, "url": quotation.url}
        for passage, quotation in zip(passages, quotations, strict=True)
    ]


def _needs_you(one: CheckedSentence) -> bool:
    return one.current.verdict != "supported" or bool(one.current.conflicts)


def _gravity(one: CheckedSentence) -> int:
    verdict = one.statement.verdict
    return PROBLEMS.index(verdict) if verdict in PROBLEMS else len(PROBLEMS)


def _entry(one: CheckedSentence, details: Sequence[str]) -> Iterator[str]:
    yield f"{in_words(one.statement.verdict).upper()}, sentence {one.current.original + 1}"
    yield _wrapped(one.current.text, "  ", "  ")
    yield from (_wrapped(detail, "  - ", "    ") for detail in details)


def _wrapped(text: str, first: str, rest: str) -> str:
    return textwrap.fill(
        UNPRINTABLE.sub(" ", text),
        _width(),
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _width() -> int:
    return max(min(shutil.get_terminal_size((WIDEST, 24)).columns, WIDEST), 40)

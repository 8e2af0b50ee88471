"""Which sentences claim something, and each claim as a sentence that can stand alone."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from wherefrom.evidence.verdicts.records import Claim
from wherefrom.text.blocks import LIST_MARKER
from wherefrom.text.figures import figures, refanged
from wherefrom.text.references import VERB, resolved
from wherefrom.text.terms import terms
from wherefrom.text.words import words

CONTEXT = 3
_MARKUP = re.compile(
    r"\*\*|`|(?<!\w)__|__(?!\w)|\]\([^()\s]{0,500}(?: \"[^\"]{0,200}\")?\)|\[(?=[^\[\]]{1,200}\]\()"
)
_QUESTION = re.compile(r"[^\"“]*[?？؟]\W*$")
_COURTESY = re.compile(
    r"(?:(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))"
    r"(?:,? (?:(?-i:[A-Z])[\w.]*|all|team|there|everyone|colleagues|and|or)){0,4}"
    r"|(?:(?:best|kind|warm) )?(?:regards|wishes)(?:,\s+[\w. ]{1,30})?|(?:yours )?sincerely|cheers|best"
    r"|(?:many )?thank(?:s| you)(?: for [\w ]{1,40}|,? \w+){0,3}"
    r"|sure|certainly|of course|(?:great|good) question"
    r"|(?:i )?hope (?:this|that|you)\b[\w' ]{0,60}"
    r"|(?:please )?(?:let (?:me|us) know|feel free|find attached)\b.{0,90}"
    r"|(?:here|below) (?:is|are) [\w' ]{0,30}(?:summary|overview|briefing|update|answer)[\w' ]{0,40})\W*",
    re.IGNORECASE,
)
# Heads that say nothing of their column.
_BARE_HEADS = re.compile(r"(?:figure|value|number|count|detail|description|result|status)s?", re.IGNORECASE)
_LABELLED = re.compile(
    r"(?:to|from|cc|date|subject|re|author|prepared (?:by|for)|classification):", re.IGNORECASE
)


def claims_of(sentences: Iterable[tuple[str, str]], question: str = "") -> Iterator[Claim]:
    """Each `(text, kind)` of a text with those before it. A table's row comes after the table's head."""
    before: deque[str] = deque(maxlen=CONTEXT)
    head = ""
    for text, kind in sentences:
        if kind == "table":
            yield Claim(text, (head,) if head else (), question, kind)
            head = head or text
            continue
        yield Claim(text, tuple(before), question, kind)
        if kind != "boilerplate":
            before.append(text)
            head = ""


def claims_something(claim: Claim) -> bool:
    text = plain(claim.text)
    amounts = any(figure.unit not in ("date", "weekday") for figure in figures(text))
    if not words(text) or _QUESTION.match(text) or (_COURTESY.fullmatch(text) and not amounts):
        return False
    if claim.kind in ("code", "boilerplate", "blank"):
        return claim.kind == "code" and any(figure.key for figure in figures(text))
    if claim.kind == "table":
        return bool(claim.before) or amounts
    if text.endswith(":") or _LABELLED.match(text):
        return text.endswith(":") and amounts and len(words(text)) > 8
    if claim.kind == "heading":
        # A line that merely lacks its full stop is taken for a heading when the text is cut.
        unmarked = not claim.text.lstrip().startswith(("#", "**")) and not text.istitle()
        return unmarked and (bool(claim.question and not claim.before) or _says_something(text, amounts))
    return (
        claim.kind != "list" or bool(claim.question) or amounts or len(words(text)) > 2 or text.endswith(".")
    )


def standalone(claim: Claim) -> str:
    """The claim without markup, and with what it takes from the sentences before it or from the question."""
    text = plain(claim.text)
    if claim.kind == "table":
        return row_in_words(text, plain(claim.before[-1]) if claim.before else "")
    before = [plain(sentence) for sentence in claim.before]
    if len(terms(text)) <= 3 and not VERB.search(text):
        if before and before[-1].endswith(":"):
            return f"{before[-1]} {text}"
        if claim.question and (claim.kind == "list" or not before):
            return f'The answer to "{claim.question.strip()}" is: {text}'
    return resolved(text, before)


def row_in_words(row: str, head: str) -> str:
    """`| China | $60 million |` under `| Country | Pledge |` as "Country: China, Pledge: $60 million"."""
    cells, labels = ([cell.strip() for cell in re.split(r"[|\t]", line.strip("| "))] for line in (row, head))
    if len(cells) != len(labels) or cells == labels:
        return ", ".join(filter(None, cells))
    if len(cells) == 2 and _BARE_HEADS.fullmatch(labels[1]):
        return ": ".join(filter(None, cells))
    return ", ".join(
        f"{label}: {cell}".lstrip(": ") for label, cell in zip(labels, cells, strict=True) if cell
    )


def _says_something(line: str, has_amounts: bool) -> bool:
    verb = VERB.search(line)
    inside = verb is not None and verb.start() > 0
    return (inside and (has_amounts or len(words(line)) > 3)) or (has_amounts and ": " in line)


def plain(text: str) -> str:
    """Without Markdown, and with indicators as they really are."""
    marker = LIST_MARKER.match(text)
    return " ".join(refanged(_MARKUP.sub("", text[marker.end() if marker else 0 :])).split()).lstrip("#> ")

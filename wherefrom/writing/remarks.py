"""The words of footnotes and comments, the same in every format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from wherefrom.evidence.verdicts.records import VerdictName
from wherefrom.text.markup import readable
from wherefrom.writing.records import CurrentSentence, Overruling, Quotation

AUTHOR = "Wherefrom (automatic)"
AUTOMATIC = "Automatic verdict:"
FOOTNOTE_END = f"({AUTOMATIC} supported.)"
MOST_QUOTATIONS = 3
# What opens a heading or list item, and bold type that began or ends in another sentence.
LEFT_OVER = re.compile(r"^(?:#{1,6}|[-*>]) (?=\D)|(?<!\w)\*\*(?=\w)|(?<=[\w.:])\*\*(?!\w)")


@dataclass(frozen=True)
class Remarks:
    """What a file says about one sentence. The comment is a list of paragraphs."""

    footnote: str = ""
    comment: tuple[str, ...] = ()
    author: str = AUTHOR


def remarks_on(sentence: CurrentSentence, clean: bool = False) -> Remarks:
    person = sentence.overruling
    verdict = person.verdict if person else sentence.verdict
    footnote = ""
    if verdict == "supported" and sentence.citations:
        ending = f"(Judged supported by {_line(person.by)}.)" if person else FOOTNOTE_END
        footnote = f"{cited(*sentence.citations)} {ending}"
    if clean:
        return Remarks(footnote)
    if person:
        return Remarks(footnote, (_decision(person), *_automatic(sentence)), _line(person.by))
    is_settled = verdict == "supported" and footnote and not sentence.conflicts
    return Remarks(footnote, () if is_settled else _automatic(sentence))


def is_automatic_footnote(text: str) -> bool:
    return text.rstrip().endswith(FOOTNOTE_END)


def in_words(verdict: VerdictName) -> str:
    return verdict.replace("_", " ")


def cited(*quotations: Quotation) -> str:
    """Report, 3 May 2019, p. 4: “The toll rose to 15.” Several from one page name it once."""
    pages: dict[str, list[str]] = {}
    for one in quotations:
        page = f"p. {one.page}" if one.page else ""
        about = ", ".join(filter(None, (one.document, _day(one.date), page, one.url)))
        pages.setdefault(about, []).append("“" + LEFT_OVER.sub("", readable(one.text)).strip() + "”")
    return _line("; ".join(f"{about}: {' and '.join(texts)}" for about, texts in pages.items()))


def explanation(sentence: CurrentSentence) -> list[str]:
    """Why a sentence that needs a look got its automatic verdict, in paragraphs."""
    verdict = sentence.verdict
    reasons = [sentence.note]
    if verdict == "partly_supported" and sentence.unsupported:
        reasons.append(f"The sources do not say “{sentence.unsupported}”.")
    elif verdict in ("unsupported", "partly_supported"):
        reasons.append(f"The sources do not say {'this' if verdict == 'unsupported' else 'all of this'}.")
    elif verdict == "supported":
        reasons.append("The sources disagree." if sentence.conflicts else "")
        reasons.append("" if sentence.citations else "No source is cited.")
    lead = {"partly_supported": "For the rest", "outdated": "Earlier"}.get(verdict or "")
    return [
        *map(_line, filter(None, reasons)),
        *_conflicts(sentence.conflicts[:MOST_QUOTATIONS]),
        *(f"{lead}: {cited(one)}" for one in sentence.citations[:MOST_QUOTATIONS] if lead),
    ]


def _automatic(sentence: CurrentSentence) -> tuple[str, ...]:
    if sentence.verdict is None:
        return () if sentence.overruling else (f"{AUTOMATIC} none yet.",)
    if sentence.verdict == "not_checked" and not sentence.note:
        return ()
    return f"{AUTOMATIC} {in_words(sentence.verdict)}.", *explanation(sentence)


def _conflicts(conflicts: Sequence[Quotation]) -> list[str]:
    reasons = (_line(one.reason).removesuffix(".") or "a source says otherwise" for one in conflicts)
    return [f"{why[0].upper()}{why[1:]}. {cited(one)}" for why, one in zip(reasons, conflicts, strict=True)]


def _decision(person: Overruling) -> str:
    what = f"Judged {in_words(person.verdict)}" if person.verdict else "Marked as own assessment"
    when = f" on {_day(person.date)}" if person.date else ""
    return _line(f"{what} by {person.by}{when}" + (f": {person.reason}" if person.reason.strip() else "."))


def _day(stated: str) -> str:
    try:
        day = date.fromisoformat(stated[:10])
    except ValueError:
        return stated
    return f"{day.day} {day:%B %Y}"


def _line(text: str) -> str:
    return " ".join(text.split())

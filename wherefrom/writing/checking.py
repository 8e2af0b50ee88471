"""A draft in a file, checked against sources in files."""

import logging
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from wherefrom.errors import Refusal
from wherefrom.evidence.statements import Passage
from wherefrom.evidence.verdicts.verifying import CheckedStatement, checked_claims
from wherefrom.reading.sources import documents_of, read
from wherefrom.text.sources import SourceDocument
from wherefrom.writing.editing import claims_in, unedited
from wherefrom.writing.manuscripts import MAX_BYTES
from wherefrom.writing.records import CurrentSentence, Manuscript, Quotation
from wherefrom.writing.remarks import AUTOMATIC

if TYPE_CHECKING:
    from wherefrom.evidence.verdicts.checker import Checker

logger = logging.getLogger("wherefrom")


@dataclass(frozen=True)
class CheckedSentence:
    """The checker's record of a sentence, and the same as a file shows it."""

    statement: CheckedStatement
    current: CurrentSentence


def draft_bytes(path: Path | None) -> bytes:
    """Without a path, standard input. One byte past the limit is enough to refuse a draft."""
    if path is None:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with path.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def sources_beside(draft: Path | None, paths: Sequence[Path]) -> list[SourceDocument]:
    """A draft is often kept with its sources, where it and its checked copies would support it."""
    documents = documents_of(paths)
    own: set[str] = set()
    if draft and any(path.expanduser().resolve() in draft.resolve().parents for path in paths):
        with suppress(Refusal):
            own = {document.text for document in read(draft)}
    kept = []
    for document in documents:
        if document.text in own or AUTOMATIC in document.text:
            logger.warning("Not used as a source: %s, which is the draft or a checked one.", document.name)
        else:
            kept.append(document)
    if not kept:
        raise Refusal("The sources hold nothing but drafts.")
    return kept


def checked_sentences(
    checker: "Checker", manuscript: Manuscript, documents: Sequence[SourceDocument]
) -> Iterator[CheckedSentence]:
    """One for each sentence, in order, each as soon as it is known."""
    sentences = unedited(manuscript)
    named: dict[str, list[SourceDocument]] = {}
    for document in documents:
        named.setdefault(document.name, []).append(document)
    places = [(one.start, one.end) for one in manuscript.sentences]
    statements = checked_claims(checker, claims_in(manuscript, sentences), places, documents)
    for sentence, found in zip(sentences, statements, strict=True):
        current = replace(
            sentence,
            verdict=found.verdict,
            citations=tuple(_quotation(one, named[one.document]) for one in found.citations),
            conflicts=tuple(_quotation(one, named[one.document], one.reason) for one in found.conflicts),
            unsupported=sentence.text[slice(*found.unsupported)] if found.unsupported else "",
            note=found.note,
        )
        yield CheckedSentence(replace(found, text=sentence.text), current)


def _quotation(passage: Passage, namesakes: Sequence[SourceDocument], reason: str = "") -> Quotation:
    """Two folders of sources may each hold a document of one name."""
    fitting = (one for one in namesakes if one.text[passage.start : passage.end] == passage.text)
    document = next(fitting, namesakes[0])
    page = bisect_right(document.pages, passage.start) or None
    return Quotation(document.title or document.name, passage.text, passage.date, page, document.url, reason)

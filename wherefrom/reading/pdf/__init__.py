"""The text of a PDF file, in the order and the paragraphs in which a person reads it.

`words` takes what is visible from PDFium, `margins` removes what is not body, `columns` orders the rest,
`tables` and `paragraphs` group its lines, and `flow` joins what a column or page has cut.
"""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass

from wherefrom.errors import Refusal
from wherefrom.reading.records import MAX_DOCUMENT_CHARACTERS, Corpus
from wherefrom.reading.texts import FileText

MAX_PAGES = 10_000
MAX_MEMORY = 1_000_000_000
# Of processor time. A long file gets a second more for each 100 kB, and for each 10 pages.
SECONDS = 20


@dataclass(frozen=True)
class PdfLimits:
    memory: int
    seconds: int
    pages: int
    characters: int


def read_pdf(data: bytes, place: str, corpus: Corpus) -> FileText:
    """PDFium unpacks without limit and aborts when memory runs out, so it gets a process of its own."""
    seconds = SECONDS + len(data) // 100_000
    limits = PdfLimits(MAX_MEMORY + len(data), seconds, MAX_PAGES, MAX_DOCUMENT_CHARACTERS)
    # The child finds its modules where this process does, and not in the current folder.
    command = [sys.executable, "-P", "-m", __name__, json.dumps(asdict(limits))]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    child = subprocess.run(command, input=data, capture_output=True, check=False, env=environment)
    last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if child.returncode == 1 and "MemoryError" not in last_words:
        raise Refusal(f"{place}: its layout could not be worked out ({last_words[:200]}). Save its text.")
    if child.returncode:
        raise Refusal(
            f"{place} is damaged, or takes over {MAX_MEMORY // 10**6:,} MB of memory or {seconds:,} seconds"
            " to read. Split it, or save its text."
        )
    answer = json.loads(child.stdout)
    if isinstance(answer, str):
        raise Refusal(f"{place} {answer}.")
    blank, bare = answer.pop("blank"), answer.pop("bare")
    pages, boilerplate = tuple(answer.pop("pages")), tuple(map(tuple, answer.pop("boilerplate")))
    if 2 * len(blank) > len(pages):
        raise Refusal(
            f"{place}, page {blank[0]}: there is no text, so this looks like a scanned PDF "
            f"({len(blank)} of {len(pages)} pages). Run text recognition (OCR) on it first."
        )
    for number in bare:
        corpus.skip("PDF pages without text, blank or scanned", f"{place}, page {number}")
    return FileText(**answer, pages=pages, boilerplate=boilerplate)

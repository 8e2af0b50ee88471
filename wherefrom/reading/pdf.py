"""The text of a PDF file, without running headers and page numbers."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from wherefrom.errors import Refusal
from wherefrom.reading.records import MAX_DOCUMENT_CHARACTERS, Corpus

MAX_PAGES = 10_000
MAX_MEMORY = 1_000_000_000
# Of processor time. A long file gets a second more for each 100 kB.
SECONDS = 20
# PDFium puts one of these for a hyphen and the line break after it.
BROKEN_WORD = re.compile(r"(?<!\w)(\w*)[\x02\ufffe]\n?(\w*)")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read_pdf(data: bytes, place: str, corpus: Corpus) -> tuple[str, dict[str, str]]:
    pages = _page_texts(data, place)
    blank = [number for number, page in enumerate(pages, 1) if not page.strip()]
    if 2 * len(blank) > len(pages):
        raise Refusal(
            f"{place}, page {blank[0]}: there is no text, so this looks like a scanned PDF "
            f"({len(blank)} of {len(pages)} pages). Run text recognition (OCR) on it first."
        )
    for number in blank:
        corpus.skip("PDF pages without text, blank or scanned", f"{place}, page {number}")
    lines = _without_margins([page.strip().splitlines() for page in pages if page.strip()])
    return _mend_words("\n".join(lines).translate(LIGATURES)), {}


def _page_texts(data: bytes, place: str) -> list[str]:
    """PDFium unpacks without limit and aborts when memory runs out, so it gets a process of its own."""
    limits = MAX_MEMORY + len(data), SECONDS + len(data) // 100_000, MAX_PAGES, MAX_DOCUMENT_CHARACTERS
    # -P keeps the script's folder, whose html.py would hide Python's, off the path.
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_pages.py")), *map(str, limits)]
    child = subprocess.run(command, input=data, capture_output=True, check=False)
    if child.returncode:
        raise Refusal(
            f"{place} is damaged, or takes over {MAX_MEMORY // 10**6:,} MB of memory or {limits[1]:,} seconds"
            " to read. Split it, or save its text."
        )
    answer = json.loads(child.stdout)
    if isinstance(answer, str):
        raise Refusal(f"{place} {answer}.")
    return list(answer)


def _without_margins(pages: list[list[str]]) -> list[str]:
    """A short line at the edge of most pages would land in the middle of a sentence."""

    def edges(page: list[str]) -> dict[int, str]:
        ends = {0, 1, len(page) - 2, len(page) - 1}.intersection(range(len(page)))
        short = (at for at in ends if len(page[at]) < 100 and not page[at].endswith("."))
        return {at: re.sub(r"\d+", "0", page[at].strip()) for at in short}

    seen = Counter(shape for page in pages for shape in set(edges(page).values()))
    # A page of four lines is all edge, so it proves nothing on its own.
    candidates = {shape for page in pages if len(page) > 4 for shape in edges(page).values()}
    running = {shape for shape in candidates if seen[shape] >= max(2, 0.6 * len(pages))}
    kept = []
    for page in pages:
        margins = edges(page)
        kept += [line for at, line in enumerate(page) if margins.get(at) not in running]
    return kept


def _mend_words(text: str) -> str:
    """Join a word broken at a line's end. The hyphen stays if both halves are words elsewhere."""
    words = set(re.findall(r"\w+", BROKEN_WORD.sub(" ", text).lower()))

    def mend(found: re.Match[str]) -> str:
        first, second = found[1].lower(), found[2].lower()
        compound = {first, second} <= words and first + second not in words
        return found[1] + ("-" if compound or not (first.isalpha() and second) else "") + found[2]

    return re.sub("[\x02\ufffe]", "-", BROKEN_WORD.sub(mend, text))

"""Reads a PDF on standard input, within the limits given as the argument.

It prints JSON: what is wrong with the file as a string, or a `FileText` with the numbers of the pages that
are `blank` and of those that are `bare`, having at most a header, a footer or a stamp.
"""

import gc
import json
import re
import resource
import sys
from contextlib import closing, suppress
from dataclasses import asdict, replace
from itertools import pairwise

import pypdfium2

from wherefrom.reading.pdf import PdfLimits
from wherefrom.reading.pdf.flow import text_of
from wherefrom.reading.pdf.words import read_page

CREATED = re.compile(r"(?:D:)?((?:19|20)\d\d)(0[1-9]|1[0-2])([0-2]\d|3[01])")
# What programs write where the author gave no title.
NO_TITLE = re.compile(
    r"untitled.*|\(anonymous\)|about:blank|microsoft \w+ - .*|.*\.[a-z]{2,5}", re.IGNORECASE
)


def main(limits: PdfLimits) -> None:
    # A long file is millions of small objects without cycles, which the collector would scan again and again.
    gc.disable()
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_DATA, limits.memory)
    _limit(resource.RLIMIT_CPU, limits.seconds)
    try:
        answer = _read(pypdfium2.PdfDocument(sys.stdin.buffer.read()), limits)
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        answer = "is protected by a password. Save it without one" if locked else "is damaged or is not a PDF"
    json.dump(answer, sys.stdout)


def _limit(kind: int, most: int) -> None:
    with suppress(ValueError):  # The operator's limit is lower already.
        resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


def _read(pdf: pypdfium2.PdfDocument, limits: PdfLimits) -> dict[str, object] | str:
    if len(pdf) > limits.pages:
        return f"has more than {limits.pages:,} pages. Split it"
    _limit(resource.RLIMIT_CPU, limits.seconds + len(pdf) // 10)
    pages, length = [], 0
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as text:
            if (length := length + text.count_chars()) > limits.characters:
                return f"has more than {limits.characters:,} characters. Split it"
            pages.append(read_page(page, text))
    blank = [number for number, page in enumerate(pages, 1) if not (page.runs or page.turned)]
    found = text_of(pages)
    stretches = enumerate(zip(pages, pairwise([*found.pages, len(found.text)]), strict=True), 1)
    bare = [
        number
        for number, (page, (start, end)) in stretches
        if not page.runs and end - start <= sum(b - a + 2 for a, b in found.boilerplate if start <= a < end)
    ]
    if not NO_TITLE.fullmatch(title := _property(pdf, "Title")):
        found = replace(found, title=title)
    if created := CREATED.match(_property(pdf, "CreationDate")):
        found = replace(found, date="-".join(created.groups()), date_source="file properties")
    return asdict(found) | {"blank": blank, "bare": bare}


def _property(pdf: pypdfium2.PdfDocument, key: str) -> str:
    with suppress(UnicodeDecodeError):
        return str(pdf.get_metadata_value(key)).replace("\0", "").strip()[:500]
    return ""


if __name__ == "__main__":
    main(PdfLimits(**json.loads(sys.argv[1])))

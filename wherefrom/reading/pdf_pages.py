"""A script that reads a PDF on standard input, within the limits given as arguments.

It prints JSON: the text of each page as a list, or what is wrong with the file as a string.
"""

import json
import resource
import sys
from contextlib import closing, suppress

import pypdfium2


def main(memory: int, seconds: int, pages: int, characters: int) -> None:
    limits = {resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        with suppress(ValueError):  # The operator's limit is lower already.
            resource.setrlimit(kind, (most, most))
    try:
        answer = _read(pypdfium2.PdfDocument(sys.stdin.buffer.read()), pages, characters)
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        answer = "is protected by a password" if locked else "is damaged or is not a PDF"
    json.dump(answer, sys.stdout)


def _read(pdf: pypdfium2.PdfDocument, pages: int, characters: int) -> list[str] | str:
    if len(pdf) > pages:
        return f"has more than {pages:,} pages. Split it"
    texts, length = [], 0
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as text:
            # A glyph that the font does not name comes as NUL, which the author cannot remove.
            texts.append(text.get_text_range(errors="replace").replace("\0", "\ufffd"))
        if (length := length + len(texts[-1])) > characters:
            return f"has more than {characters:,} characters. Split it"
    return texts


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""One file's bytes as text, whatever its format. A format's libraries are loaded when a file needs them."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from wherefrom.errors import Refusal
from wherefrom.reading import markdown
from wherefrom.reading.dating import dated
from wherefrom.reading.decoding import as_utf8
from wherefrom.reading.formats.plain import read_markdown
from wherefrom.reading.records import MAX_DOCUMENT_CHARACTERS, Corpus
from wherefrom.reading.texts import FileText, Paragraph, joined
from wherefrom.reading.workbooks import is_workbook, read_sheets

if TYPE_CHECKING:
    from wherefrom.reading.formats.mail import Mail

MARKDOWN = {".md", ".markdown"}
HTML = {".html", ".htm", ".xhtml"}
MAIL = {".eml", ".msg"}
SPREADSHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
# A folder often holds the same report in one of these and as PDF or Word.
SECOND_FORMATS = {".pptx", ".odt", ".rtf", *MAIL}
SUFFIXES = {".txt", ".text", ".pdf", ".docx", *MARKDOWN, *HTML, *SECOND_FORMATS}
MAX_MAIL_DEPTH = 10


class NamedText(NamedTuple):
    # The path of an attachment within its mail. Empty for the file itself.
    within: str
    place: str
    text: FileText


def read_file(data: bytes, path: PurePosixPath, place: str, corpus: Corpus) -> Iterator[NamedText]:
    """The file's text with its date, and then that of each attachment."""
    return _read(data, path, place, corpus, "", 0)


def _read(
    content: "bytes | Mail", path: PurePosixPath, place: str, corpus: Corpus, sent: str, depth: int
) -> Iterator[NamedText]:
    if not content:
        raise Refusal(f"{place} is empty.")
    try:
        found = _parse(content, path.suffix.lower(), place, corpus) if isinstance(content, bytes) else content
    except RecursionError:
        raise Refusal(f"{place}: its parts are nested too deep.") from None
    text = dated(found if isinstance(found, FileText) else found.text(), str(path), sent)
    if depth and not text.text.strip():
        raise Refusal(f"{place}: there is no text.")
    yield NamedText("", place, text)
    if not isinstance(found, FileText):
        yield from _attachments(found, place, corpus, text.date, depth + 1)


def _attachments(mail: "Mail", place: str, corpus: Corpus, sent: str, depth: int) -> Iterator[NamedText]:
    """Nobody can mend an attachment, so one that cannot be read is named, and the mail is kept."""
    taken: set[str] = set()
    for number, (given, content) in enumerate(mail.attachments, 1):
        path = PurePosixPath(" ".join("".join(filter(str.isprintable, given)).replace("/", " ").split()))
        at = f"{place}, attachment {path}"
        if isinstance(content, bytes) and path.suffix.lower() not in {
            *SUFFIXES,
            *SPREADSHEETS,
            ".csv",
            ".tsv",
        }:
            corpus.skip("attachments of other types", at)
            continue
        name = path.stem[:60] if path.stem[:60] not in taken else f"{path.stem[:60]}-{number}"
        taken.add(name)
        try:
            if depth > MAX_MAIL_DEPTH:
                raise Refusal(f"{at}: mails are nested more than {MAX_MAIL_DEPTH} deep.")
            for inner in _read(content, path, at, corpus, sent, depth):
                yield inner._replace(within=f"{name}/{inner.within}".removesuffix("/"))
        except Refusal as refusal:
            corpus.skip("attachments that cannot be read", str(refusal).removesuffix("."))


def _parse(data: bytes, suffix: str, place: str, corpus: Corpus) -> "FileText | Mail":
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        from wherefrom.reading.pdf import read_pdf

        return read_pdf(data, place, corpus)
    if suffix == ".rtf" or data.startswith(b"{\\rtf"):
        from wherefrom.reading.formats.rtf import read_rtf

        return read_rtf(data, place)
    if suffix == ".docx":
        from wherefrom.reading.formats.word import read_word

        return read_word(data, place)
    if suffix == ".pptx":
        from wherefrom.reading.formats.slides import read_slides

        return read_slides(data, place, corpus)
    if suffix == ".odt":
        from wherefrom.reading.formats.odt import read_odt

        return read_odt(data, place)
    if suffix in HTML:
        from wherefrom.reading.formats.web import read_page

        return read_page(data, place)
    if suffix in MAIL:
        from wherefrom.reading.formats.mail import read_eml
        from wherefrom.reading.formats.outlook import read_msg

        return read_msg(data, place) if suffix == ".msg" else read_eml(data, place)
    if suffix in SPREADSHEETS and is_workbook(data):
        return joined(_sheets(data, place, corpus))
    text = as_utf8(data, place).decode()
    return read_markdown(text) if suffix in MARKDOWN else FileText(text)


def _sheets(data: bytes, place: str, corpus: Corpus) -> Iterator[Paragraph]:
    """A workbook as one document, not a list of them."""
    length = 0
    for title, is_hidden, rows in read_sheets(data, place):
        filled = (row for row in rows if "".join(row).strip())
        for number, row in enumerate(filled):
            if is_hidden:
                corpus.skip("hidden sheets", f"{place}, sheet “{title}”")
                break
            while not row[-1]:
                row.pop()
            if (length := length + sum(map(len, row)) + len(row)) > MAX_DOCUMENT_CHARACTERS:
                raise Refusal(f"{place}: over {MAX_DOCUMENT_CHARACTERS:,} characters in one text. Split it.")
            if number == 0 and row != [title]:
                yield Paragraph(markdown.heading(title, 2))
            alone = [cell for cell in row if cell]
            yield from map(Paragraph, markdown.table_row([[c] for c in (row if len(alone) > 1 else alone)]))

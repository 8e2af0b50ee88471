"""One document a row, from CSV, TSV or .xlsx."""

from collections.abc import Collection, Mapping

from wherefrom.errors import Refusal
from wherefrom.reading.files import File
from wherefrom.reading.options import COLUMNS, SUMMARY_COLUMNS
from wherefrom.reading.records import Corpus, document_record
from wherefrom.reading.tables import MissingColumn, read_table

SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls"}


def read_rows(file: File, corpus: Corpus) -> None:
    chosen, only_summaries = corpus.options.headers, corpus.options.read_as == "summaries"
    # A mapped column goes by the user's name alone, and has first claim on it.
    known = SUMMARY_COLUMNS if only_summaries else COLUMNS
    columns = dict.fromkeys(chosen.values(), ()) | {
        c: others for c, others in known.items() if c not in chosen
    }
    required = [*chosen.values()] + ([] if "text" in chosen or only_summaries else ["text"])
    try:
        table = read_table(file.read(), file.place, columns, required)
    except MissingColumn as missing:
        wanted = "summary" if only_summaries else "text"
        raise Refusal(f"{missing} Rename a column, or map one with {wanted}=HEADER.") from None
    cells, positions = table.header.cells, table.header.positions
    headers = {c: cells[positions[chosen.get(c, c)]].strip() for c in known if chosen.get(c, c) in positions}
    rows = RowReader(file, file.place, headers, corpus)
    filled = [column for column in ("topic", "id") if column in headers]
    for number, (line, row) in enumerate(table, 1):
        row |= {column: row[header] for column, header in chosen.items()}
        rows.add(row, number, f"{file.place}, line {line}", filled)


class RowReader:
    """Turns the rows of one table into documents and summaries. `headers` has the columns that were found."""

    def __init__(self, file: File, table: str, headers: dict[str, str], corpus: Corpus) -> None:
        self.file, self.table, self.corpus = file, table, corpus
        self.headers = corpus.headers.setdefault(table, {})
        self.headers |= headers
        self.only_summaries = corpus.options.read_as == "summaries"
        if self.only_summaries and not headers.keys() & {"summary", "text"}:
            raise Refusal(f"{table}: no column is called summary or text. Map one with summary=HEADER.")

    def add(self, row: Mapping[str, str], number: int, place: str, filled: Collection[str] = ()) -> None:
        corpus, file = self.corpus, self.file
        text, summary = self._text_and_summary(row)
        if not text and not summary:
            corpus.skip("rows without text", place)
            return
        for column in filled:
            if not row[column].strip():
                raise Refusal(f"{place}: the {column} is empty. Give every row one.")
        name = row["id"].strip() or f"{file.stem}-{number}"
        shared = row["topic"] or file.folder or corpus.options.topic
        if self.only_summaries and not shared and not row["id"].strip():
            raise Refusal(f"{place}: which topic is this a summary of? Map a column with topic=HEADER.")
        topic = corpus.topic(shared or name, place)
        if text:
            about = {key: row[key] for key in ("title", "date", "stream", "url")}
            corpus.add_document(topic, document := document_record(name, text, place, **about))
            if not row["id"].strip():
                corpus.numbered.setdefault(self.table, []).append((topic.name, document.name))
        if summary:
            topic.must_exist = True
            topic.add_summaries([corpus.summary(row["system"], summary, place)])

    def _text_and_summary(self, row: Mapping[str, str]) -> tuple[str, str]:
        text, summary = row["text"].strip(), row["summary"].strip()
        # As `export summaries` writes it: `summary` is a number, and `text` is the summary.
        exported = summary.isdecimal() and (self.only_summaries or (row["system"] and not row["id"]))
        if (exported and self.corpus.options.read_as != "documents") or (
            self.only_summaries and "summary" not in self.headers
        ):
            return "", text
        if self.only_summaries:
            return "", summary
        if summary and "summary" not in self.corpus.options.headers:
            return text, summary if self.corpus.guess_summary("column", self.headers["summary"]) else ""
        return text, summary

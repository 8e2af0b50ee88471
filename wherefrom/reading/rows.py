"""One document a row, from CSV, TSV or a workbook."""

from collections.abc import Collection, Mapping
from functools import partial

from wherefrom.errors import Refusal
from wherefrom.reading.cell_dates import DateColumn
from wherefrom.reading.documents import add_document
from wherefrom.reading.files import File
from wherefrom.reading.options import COLUMNS, SUMMARY_COLUMNS
from wherefrom.reading.records import Corpus, document_record
from wherefrom.reading.tables import FileTable, MissingColumn, read_tables
from wherefrom.reading.workbooks import is_workbook

SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods"}


def read_rows(file: File, corpus: Corpus) -> None:
    chosen, only_summaries = corpus.options.headers, corpus.options.read_as == "summaries"
    # A mapped column goes by the user's name alone, and has first claim on it.
    known = SUMMARY_COLUMNS if only_summaries else COLUMNS
    columns = dict.fromkeys(chosen.values(), ()) | {
        c: others for c, others in known.items() if c not in chosen
    }
    required = [*chosen.values()] + ([] if "text" in chosen or only_summaries else ["text"])
    data = file.read()
    try:
        tables, skipped = read_tables(data, file.place, columns, required)
    except MissingColumn as missing:
        wanted = "summary" if only_summaries else "text"
        advice = f"Rename a column, or map one with {wanted}=HEADER."
        if chosen or only_summaries or not is_workbook(data) or {"id", "topic", "summary"} & {*missing.found}:
            raise Refusal(f"{missing} {advice}") from None
        add_document(file, data, corpus)
        corpus.remark(
            "Read as one document, since no column is called text (map one with text=HEADER)", file.place
        )
        return
    for sheet, reason in skipped.items():
        corpus.skip(reason, f"{file.place}, sheet “{sheet}”")
    for table in tables:
        _read_table(table, file, file.stem if table is tables[0] else f"{file.stem}-{table.sheet}", corpus)


def _read_table(table: FileTable, file: File, stem: str, corpus: Corpus) -> None:
    chosen, cells, positions = corpus.options.headers, table.header.cells, table.header.positions
    known = SUMMARY_COLUMNS if corpus.options.read_as == "summaries" else COLUMNS
    headers = {c: cells[positions[chosen.get(c, c)]].strip() for c in known if chosen.get(c, c) in positions}
    rows = RowReader(file, table.name, headers, corpus, stem)
    filled = [column for column in ("topic", "id") if column in headers]
    dates = DateColumn(partial(table.cells, chosen.get("date", "date")))
    for number, (line, row) in enumerate(table, 1):
        row |= {column: row[header] for column, header in chosen.items()}
        if row.get("date"):
            row["date"] = dates.spelled(row["date"])
        rows.add(row, number, f"{table.name}, line {line}", filled)


class RowReader:
    """Turns the rows of one table into documents and summaries. `headers` has the columns that were found."""

    def __init__(
        self, file: File, table: str, headers: dict[str, str], corpus: Corpus, stem: str = ""
    ) -> None:
        self.file, self.table, self.corpus = file, table, corpus
        # What rows without an id are named after.
        self.stem = stem or file.stem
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
        name = row["id"].strip() or f"{self.stem}-{number}"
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

"""One document a row, from CSV, TSV or .xlsx."""

from collections.abc import Mapping

from wherefrom.errors import Refusal
from wherefrom.reading.files import File
from wherefrom.reading.options import COLUMNS
from wherefrom.reading.records import Corpus, document_record, summary_record
from wherefrom.reading.tables import MissingColumn, read_table

SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls"}


def read_rows(file: File, corpus: Corpus) -> None:
    chosen = corpus.options.columns
    # A mapped column goes by the user's name alone, and has first claim on it.
    columns = dict.fromkeys(chosen.values(), ()) | {
        column: others for column, others in COLUMNS.items() if column not in chosen
    }
    required = [*chosen.values()] + ([] if "text" in chosen else ["text"])
    try:
        table = read_table(file.read(), file.place, columns, required)
    except MissingColumn as missing:
        raise Refusal(f"{missing} Rename a column, or map one with text=HEADER.") from None
    for number, (line, row) in enumerate(table, 1):
        place = f"{file.place}, line {line}"
        row |= {column: row[header] for column, header in chosen.items()}
        if not row["text"].strip() and not row["summary"].strip():
            corpus.skip("rows without text", place)
            continue
        for column in ("topic", "id"):
            if chosen.get(column, column) in table.columns and not row[column].strip():
                raise Refusal(f"{place}: the {column} is empty. Give every row one.")
        add_row(row, file, number, place, corpus)


def add_row(row: Mapping[str, str], file: File, number: int, place: str, corpus: Corpus) -> None:
    if row["system"] and not row["id"] and row["summary"].strip().isdecimal():
        # As `export summaries` writes it: `summary` is a number, and `text` is the summary.
        row = {**row, "summary": row["text"], "text": ""}
    name = row["id"].strip() or f"{file.stem}-{number}"
    topic = corpus.topic(row["topic"] or file.folder or corpus.options.topic or name, place)
    if row["text"].strip():
        about = {key: row[key] for key in ("title", "date", "stream", "url")}
        corpus.add_document(topic, document_record(name, row["text"], place, **about))
    if row["summary"].strip():
        topic.must_exist = True
        topic.add_summaries([summary_record(row["system"], row["summary"], place)])

"""One document a row, from CSV, TSV or .xlsx."""

from collections.abc import Mapping

from common.errors import Refusal
from common.tables import read_table
from corpus.readers.files import File
from corpus.readers.records import Corpus, document_record, summary_record

SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls"}
COLUMNS = {
    "text": (
        *("full_text", "document_text", "body", "content", "article"),
        *("document", "tweet", "post", "message"),
    ),
    "id": ("document_id", "doc_id", "article_id", "tweet_id", "post_id", "document", "filename"),
    "topic": ("topic_id", "topic_name", "cluster", "cluster_id", "event", "event_id"),
    "title": ("headline", "subject"),
    "date": ("published", "published_at", "created_at", "datetime", "timestamp"),
    "stream": ("source_type", "platform"),
    "url": ("link",),
    "summary": ("reference_summary", "reference", "highlights", "abstract"),
    "system": (),
}


def read_rows(file: File, corpus: Corpus) -> None:
    chosen = corpus.options.columns
    # A mapped column goes by the user's name alone, and has first claim on it.
    columns = dict.fromkeys(chosen.values(), ()) | {
        column: others for column, others in COLUMNS.items() if column not in chosen
    }
    required = [*chosen.values()] + ([] if "text" in chosen else ["text"])
    table = read_table(file.read(), file.place, columns, required)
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
    name = row["id"].strip() or f"{file.path.stem}-{number}"
    topic = corpus.topic(row["topic"] or file.folder or corpus.options.topic or name, place)
    if row["text"].strip():
        about = {key: row[key] for key in ("title", "date", "stream", "url")}
        topic.add_document(document_record(name, row["text"], place, **about))
    if row["summary"].strip():
        topic.must_exist = True
        topic.add_summaries([summary_record(row["system"], row["summary"], place)])

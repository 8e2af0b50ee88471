"""Corpus JSON Lines: one topic a line, or one document a line."""

from wherefrom.errors import Refusal
from wherefrom.reading.files import File
from wherefrom.reading.json_values import Fields
from wherefrom.reading.options import COLUMNS
from wherefrom.reading.records import Corpus, DocumentRecord, document_record
from wherefrom.reading.rows import RowReader

SUFFIXES = {".jsonl", ".ndjson", ".json"}


def add_line(line: Fields, file: File, number: int, corpus: Corpus) -> None:
    keys = {column: corpus.options.headers.get(column, column) for column in COLUMNS}
    if "documents" in line or "summaries" in line:
        _add_topic(line, corpus)
    elif keys["text"] in line or (keys["summary"] in line and corpus.options.read_as == "summaries"):
        rows = RowReader(
            file, file.place, {column: key for column, key in keys.items() if key in line}, corpus
        )
        rows.add({column: line.text(key, "") for column, key in keys.items()}, number, line.place)
    else:
        raise Refusal(
            f"{line.place}: “documents” is missing. A line looks like "
            '{"topic": "t1", "documents": [{"id": "d0", "text": "…"}]}.'
        )


def _add_topic(line: Fields, corpus: Corpus) -> None:
    topic = corpus.topic(line.text("topic"), line.place, line.text("title", ""))
    topic.must_exist |= "documents" not in line
    for number, value in enumerate(line.items("documents"), 1):
        corpus.add_document(topic, _document(Fields(value, f"{line.place}, document {number}")))
    summaries = [
        Fields(value, f"{line.place}, summary {number}")
        for number, value in enumerate(line.items("summaries"), 1)
    ]
    topic.add_summaries([corpus.summary(s.text("system", ""), _body(s), s.place) for s in summaries])


def _document(fields: Fields) -> DocumentRecord:
    about = {key: fields.text(key, "") for key in ("title", "date", "stream", "url")}
    return document_record(fields.text("id"), _body(fields), fields.place, **about)


def _body(fields: Fields) -> str | list[str]:
    sentences = fields.items("sentences")
    if not all(isinstance(sentence, str) for sentence in sentences):
        raise Refusal(f"{fields.place}: each of “sentences” must be text.")
    return sentences or fields.text("text", "" if "sentences" in fields else None)

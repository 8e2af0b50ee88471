"""Corpus JSON Lines: one topic a line, or one document a line."""

from wherefrom.errors import Refusal
from wherefrom.reading.files import File
from wherefrom.reading.json_values import Fields
from wherefrom.reading.options import COLUMNS
from wherefrom.reading.records import Corpus, DocumentRecord, document_record, summary_record
from wherefrom.reading.rows import add_row

SUFFIXES = {".jsonl", ".ndjson", ".json"}


def add_line(line: Fields, file: File, number: int, corpus: Corpus) -> None:
    if "documents" in line or "summaries" in line:
        _add_topic(line, corpus)
    elif (text_key := corpus.options.columns.get("text", "text")) not in line:
        raise Refusal(
            f"{line.place}: “documents” is missing. A line looks like "
            '{"topic": "t1", "documents": [{"id": "d0", "text": "…"}]}.'
        )
    elif line.text(text_key).strip():
        row = {key: line.text(corpus.options.columns.get(key, key), "") for key in COLUMNS}
        add_row(row, file, number, line.place, corpus)
    else:
        corpus.skip("rows without text", line.place)


def _add_topic(line: Fields, corpus: Corpus) -> None:
    topic = corpus.topic(line.text("topic"), line.place, line.text("title", ""))
    topic.must_exist |= "documents" not in line
    for number, value in enumerate(line.items("documents"), 1):
        corpus.add_document(topic, _document(Fields(value, f"{line.place}, document {number}")))
    summaries = [
        Fields(value, f"{line.place}, summary {number}")
        for number, value in enumerate(line.items("summaries"), 1)
    ]
    topic.add_summaries([summary_record(s.text("system", ""), _body(s), s.place) for s in summaries])


def _document(fields: Fields) -> DocumentRecord:
    about = {key: fields.text(key, "") for key in ("title", "date", "stream", "url")}
    return document_record(fields.text("id"), _body(fields), fields.place, **about)


def _body(fields: Fields) -> str | list[str]:
    sentences = fields.items("sentences")
    if not all(isinstance(sentence, str) for sentence in sentences):
        raise Refusal(f"{fields.place}: each of “sentences” must be text.")
    return sentences or fields.text("text", "" if "sentences" in fields else None)

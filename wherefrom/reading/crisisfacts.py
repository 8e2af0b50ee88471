"""CrisisFACTS: a topic is one request, the stream items of its time window are its documents,
and the assessors' facts are its human summary. These come in separate files, in any order."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from wherefrom.errors import Refusal
from wherefrom.reading.files import File
from wherefrom.reading.json_values import Fields
from wherefrom.reading.records import Corpus, DocumentRecord, SummaryRecord, document_record, summary_record
from wherefrom.reading.tables import MissingColumn, read_table

LATEST_SECOND = 10**10
# The stream as the track's downloader leaves it.
STREAM_COLUMNS = dict.fromkeys(("doc_id", "event", "text", "unix_timestamp", "source_type"), ())
# The summaries of a whole event, and the systems that they are stored as.
EVENT_SUMMARIES = {"nist.summary": "", "wiki.summary": "wikipedia", "ics.summary": "ics"}
FACT_FILE = re.compile(r"Collapsed-(.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    name: str
    day: str
    start: float
    end: float
    place: str


class CrisisFacts:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.titles: dict[str, str] = {}
        self.requests: dict[str, dict[str, Request]] = defaultdict(dict)
        self.items: list[tuple[float, str, DocumentRecord]] = []
        self.event_summaries: dict[str, list[SummaryRecord]] = {}
        # In 2023 one file has each request's useful facts by id, and a file for each request has their texts.
        self.useful: dict[str, tuple[list[str], str]] = {}
        self.fact_texts: dict[str, dict[str, str]] = defaultdict(dict)
        self.recognised = False

    def take_table(self, file: File) -> bool:
        """Keep the rows if they are a stream whose requests are known. Otherwise they are ordinary rows."""
        if not self.requests:
            return False
        try:
            table = read_table(file.read(), file.place, STREAM_COLUMNS, list(STREAM_COLUMNS)[:4])
        except MissingColumn:
            return False
        for line, row in table:
            self._take_item(Fields(row, f"{file.place}, line {line}"))
        return True

    def take(self, fields: Fields, file_stem: str) -> bool:
        """Keep the object if it is one of the track's."""
        if "documents" in fields or "summaries" in fields:
            return False
        if "streamID" in fields or ("doc_id" in fields and "unix_timestamp" in fields):
            self._take_item(fields)
        elif "requestID" in fields and "startUnixTimestamp" in fields:
            self._take_request(fields)
        elif "collapsed_fact_id" in fields:
            self._take_fact(fields, file_stem)
        elif _is_all_objects(fields) and all("fact_list" in value for value in fields.values.values()):
            self._take_labels(fields)
        elif _is_all_objects(fields) and (
            "eventID" in fields or any(map(fields.__contains__, EVENT_SUMMARIES))
        ):
            self._take_frame(fields)
        elif "eventID" in fields and "text" not in fields:
            self._take_event(fields)
        else:
            return False
        self.recognised = True
        return True

    def _take_item(self, item: Fields) -> None:
        raw = "streamID" in item
        name = item.text("streamID" if raw else "doc_id")
        second = item.number("unixTimestamp" if raw else "unix_timestamp")
        if second >= LATEST_SECOND:
            raise Refusal(f"{item.place}: the timestamp must be in seconds.")
        text = item.text("text", "")
        if not text.strip():
            self.corpus.skip("stream items without text", name)
            return
        stream = item.text("sourceType" if raw else "source_type", "")
        date = datetime.fromtimestamp(second, UTC).isoformat()
        document = document_record(name, [text], item.place, date=date, stream=stream)
        self.items.append((second, item.text("event"), document))

    def _take_request(self, fields: Fields) -> None:
        name = fields.text("requestID")
        window = fields.number("startUnixTimestamp"), fields.number("endUnixTimestamp")
        request = Request(name, fields.text("dateString", ""), *window, fields.place)
        self.requests[fields.text("eventID")][name] = request

    def _take_event(self, event: Fields) -> None:
        if title := event.text("title", "") or event.text("event", ""):
            self.titles[event.text("eventID")] = title
        texts = {system: event.text(key, "") for key, system in EVENT_SUMMARIES.items()}
        if found := [summary_record(name, text, event.place) for name, text in texts.items() if text.strip()]:
            self.event_summaries[event.text("eventID")] = found
        for request in event.items("summaryRequests"):
            self._take_request(Fields(request, event.place))
        by_request = event.mapping("factsByRequest")
        for request in by_request:
            place = f"{event.place}, facts of {request}"
            listed = Fields({request: by_request[request]}, place).items(request.strip())
            facts = [Fields(fact, place).text("fact") for fact in listed]
            topic = self.corpus.topic(request, place)
            if any(fact.strip() for fact in facts):
                topic.add_summaries([summary_record("", facts, place)])

    def _take_frame(self, frame: Fields) -> None:
        """A pandas frame, saved by column."""
        columns = {key: frame.mapping(key) for key in frame.names()}
        for index in dict.fromkeys(index for column in columns.values() for index in column):
            event = {"eventID": index} | {key: c[index] for key, c in columns.items() if index in c}
            self._take_event(Fields(event, f"{frame.place}, {index}"))

    def _take_fact(self, fact: Fields, file_stem: str) -> None:
        named = FACT_FILE.fullmatch(file_stem)
        if named is None:
            raise Refusal(
                f"{fact.place}: which request are these facts of? Name the file Collapsed-REQUEST.json."
            )
        self.fact_texts[named[1]][fact.text("collapsed_fact_id")] = fact.text("fact_text", "")

    def _take_labels(self, results: Fields) -> None:
        for request in results.names():
            place = f"{results.place}, {request}"
            labels = Fields(results.mapping(request.strip()), place).items("fact_list")
            if not all(isinstance(label, list) and len(label) == 3 for label in labels):
                raise Refusal(
                    f"{place}: each entry of “fact_list” must be a fact id, an assessor and a label."
                )
            useful = (name for name, _, label in labels if label == "USEFUL_FACT" and isinstance(name, str))
            self.useful[request] = list(dict.fromkeys(useful)), place

    def _add_labelled_facts(self) -> None:
        for request in sorted(self.fact_texts.keys() - self.useful.keys()):
            self.corpus.skip("facts without labels (add final-annotated-facts-results.json)", request)
        for request, (names, place) in self.useful.items():
            texts = self.fact_texts.get(request, {})
            if names and not texts:
                self.corpus.skip("labelled facts without their texts (add Collapsed-REQUEST.json)", request)
            elif absent := [name for name in names if name not in texts]:
                raise Refusal(f"{place}: the fact “{absent[0]}” is not in Collapsed-{request}.json.")
            elif facts := [texts[name] for name in names if texts[name].strip()]:
                self.corpus.topic(request, place).add_summaries([summary_record("", facts, place)])

    def _add_event_summaries(self) -> None:
        """They fit no single day, so they are used only where the whole event is one topic."""
        for event, summaries in self.event_summaries.items():
            if event in self.requests:
                self.corpus.skip("summaries of whole events, since each request is a topic", event)
            else:
                self.corpus.topic(event, summaries[0].place, self.titles.get(event, "")).add_summaries(
                    summaries
                )

    def finish(self) -> None:
        self._add_labelled_facts()
        self._add_event_summaries()
        for event, requests in self.requests.items():
            for request in requests.values():
                title = ", ".join(filter(None, (self.titles.get(event), request.day)))
                self.corpus.topic(request.name, request.place, title)
        for second, event, document in sorted(self.items, key=lambda item: item[0]):
            if event not in self.requests and event in self.event_summaries:
                self.corpus.add_document(self.corpus.topic(event, document.place), document)
                continue
            if event not in self.requests:
                raise Refusal(
                    f"{document.place}: no requests were given for event {event}. Import the "
                    "stream together with the facts or requests file, in one folder or upload."
                )
            covering = [r for r in self.requests[event].values() if r.start <= second < r.end + 1]
            for request in covering:
                self.corpus.add_document(self.corpus.topic(request.name, request.place), document)
            if not covering:
                self.corpus.skip("stream items outside every request", document.name)


def _is_all_objects(fields: Fields) -> bool:
    return bool(fields.values) and all(isinstance(value, dict) for value in fields.values.values())

"""CrisisFACTS: a topic is one request, the stream items of its time window are its documents,
and the assessors' facts are its human summary. These come in separate files, in any order."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from wherefrom.errors import Refusal
from wherefrom.reading.json_values import Fields
from wherefrom.reading.records import Corpus, DocumentRecord, document_record, summary_record

LATEST_SECOND = 10**10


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
        self.recognised = False

    def take(self, fields: Fields) -> bool:
        """Keep the object if it is one of the track's."""
        if "documents" in fields or "summaries" in fields:
            return False
        if "streamID" in fields or ("doc_id" in fields and "unix_timestamp" in fields):
            self._take_item(fields)
        elif "requestID" in fields and "startUnixTimestamp" in fields:
            self._take_request(fields)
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

    def finish(self) -> None:
        for event, requests in self.requests.items():
            for request in requests.values():
                title = ", ".join(filter(None, (self.titles.get(event), request.day)))
                self.corpus.topic(request.name, request.place, title)
        for second, event, document in sorted(self.items, key=lambda item: item[0]):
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

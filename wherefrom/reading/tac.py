"""TAC guided summarization: the topics file, newswire documents and model summaries.

The markup is SGML that XML parsers reject, so it is matched with patterns. No entity is
ever defined or fetched.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator

from wherefrom.errors import Refusal
from wherefrom.reading.decoding import decode
from wherefrom.reading.files import File
from wherefrom.reading.records import Corpus, DocumentRecord, SummaryRecord, document_record, summary_record

SET_NAME = re.compile(r"(D\d{4})[A-Z]?-([A-C])")
SUMMARY_NAME = re.compile(r"(D\d{4}-[A-C])\.M\.\d+\.[A-Z]\.(\w+)")
TOPICS_MARK = re.compile(r"<docset[A-C]\s[^<>]*id", re.IGNORECASE)
DOCUMENT_MARK = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?<DOC[\s>]")
DOCUMENT_START = re.compile(r"(?=<DOC[\s>])")
TAG = re.compile(r"</?[A-Za-z][^<>]*>")
ID = r"""\s[^<>]*?\bid\s*=\s*["']\s*+([^"'<>]++)["']"""
TOPIC_PARTS = re.compile(rf"<title>([^<]*)|<docset[A-C](?=\s){ID}|<doc{ID}", re.IGNORECASE)


class Tac:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.listed: dict[str, list[str]] = defaultdict(list)  # The topics of each document id.
        self.found: set[str] = set()
        self.summaries: dict[str, dict[str, SummaryRecord]] = defaultdict(dict)
        self.recognised = False

    def take(self, file: File, start: str) -> bool:
        """Read the file, which begins with `start`, if it is one of TAC's. Topics come first."""
        if found := SUMMARY_NAME.fullmatch(file.path.name):
            self._take_summary(file, *found.groups())
        elif TOPICS_MARK.search(start):
            self._take_topics(file)
        elif DOCUMENT_MARK.match(start):
            self._take_documents(file)
        else:
            return False
        self.recognised = True
        return True

    def _take_summary(self, file: File, topic: str, author: str) -> None:
        if author.isdigit():
            self.corpus.skip("summaries by TAC participants", file.place)
        else:
            lines = [line.strip() for line in decode(file.read(), file.place).splitlines()]
            # By author, since the evaluation folder holds two copies of each.
            self.summaries[topic][author] = summary_record("", list(filter(None, lines)), file.place)

    def _take_topics(self, file: File) -> None:
        title = topic = ""
        text = decode(file.read(), file.place)
        for new_title, docset, document in TOPIC_PARTS.findall(text):
            if docset:
                topic = self.corpus.topic(_topic_name(docset), file.place, title).name
            elif document and topic:
                self.listed[_bare_id(document)].append(topic)
            else:
                title = html.unescape(new_title)

    def _take_documents(self, file: File) -> None:
        folder = file.path.parent.name
        in_set = [_topic_name(folder)] if SET_NAME.fullmatch(folder) else []
        loose = [file.folder or self.corpus.options.topic or file.stem]
        for name, markup, place in _documents(decode(file.read(), file.place), file):
            # Gigaword files hold thousands of stories, of which the topics name a few.
            topics = in_set or (self.listed.get(name, []) if self.listed else loose)
            for topic in topics:
                self.corpus.add_document(self.corpus.topic(topic, place), _document(name, markup, place))
                self.found.add(name)

    def finish(self) -> None:
        for topic, by_author in self.summaries.items():
            summaries = list(by_author.values())
            self.corpus.topic(topic, summaries[0].place).add_summaries(summaries)
        for name in self.listed:
            if name not in self.found:
                self.corpus.skip("documents that the topics file lists but that are absent", name)


def _documents(text: str, file: File) -> Iterator[tuple[str, str, str]]:
    line = 1
    for markup in DOCUMENT_START.split(text):
        place = f"{file.place}, line {line}"
        line += markup.count("\n")
        if not markup.startswith("<DOC"):
            continue
        if "</DOC>" not in markup:
            raise Refusal(f"{place}: this <DOC> is never closed.")
        attribute = re.match(f"<DOC{ID}", markup)
        name = attribute[1] if attribute else _field(markup, "DOCID") or _field(markup, "DOCNO")
        yield _bare_id(name or file.path.name), markup, place


def _document(name: str, markup: str, place: str) -> DocumentRecord:
    body = _element(markup, "TEXT")
    paragraphs = re.split(r"</?P>" if "<P>" in body else r"\n\s*\n|\n(?=\t| {2})", body)
    text = "\n\n".join(filter(None, map(_plain, paragraphs)))
    in_name = re.search(r"(\d{8})\.", name)
    date = _field(markup, "DATETIME") or _field(markup, "DATE_TIME")
    date = date or (in_name[1] if in_name else "")
    return document_record(name, text, place, title=_field(markup, "HEADLINE"), date=date)


def _element(markup: str, tag: str) -> str:
    return markup.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def _field(markup: str, tag: str) -> str:
    return _plain(_element(markup, tag))


def _plain(markup: str) -> str:
    return " ".join(html.unescape(TAG.sub(" ", markup)).split())


def _topic_name(docset: str) -> str:
    """D1101A-B becomes D1101-B, as the model summaries call it."""
    return SET_NAME.sub(r"\1-\2", docset.strip())


def _bare_id(name: str) -> str:
    return re.sub(r"\.LDC\d{4}[A-Z]\d+$", "", name.strip())

"""One document a file. A subfolder is a topic, and a loose file is a topic of its own."""

import re
from collections import Counter
from dataclasses import replace
from hashlib import sha256

from wherefrom.errors import Refusal
from wherefrom.reading.files import SUMMARY_FOLDER, File
from wherefrom.reading.formats import SECOND_FORMATS, SPREADSHEETS, read_file
from wherefrom.reading.records import Corpus, SummaryRecord, file_record

# summary, summary-2, reference_A, report.summary, report_summary
SUMMARY_NAME = re.compile(
    r"(?:(?P<of>.+)(?P<joint>[._ -]))?(?:summary|reference)(?:[._ -]?\d{1,2}|[._ -][a-z])?",
    re.IGNORECASE,
)


def read_documents(files: list[File], corpus: Corpus) -> None:
    stems = Counter(file.path.with_suffix("") for file in files)
    summaries = []
    for file in files:
        found = SUMMARY_NAME.fullmatch(file.stem)
        of = (found["of"] or "") if found else ""
        # executive_summary.pdf is a document unless executive.pdf lies beside it.
        named = found and (not of or found["joint"] == "." or file.path.parent / of in stems)
        likely = named or SUMMARY_FOLDER in map(str.lower, file.path.parts[:-1])
        if corpus.options.read_as == "summaries":
            summaries.append((file, of or ("" if found else file.stem)))
        elif likely and corpus.guess_summary("file", str(file.path), file.path.name, file.place):
            summaries.append((file, of if named else file.stem))
        else:
            add_document(file, file.read(), corpus, has_namesake=stems[file.path.with_suffix("")] > 1)
    for file, of in summaries:
        topic = corpus.topic(_topic_of_summary(file, of, corpus), file.place)
        topic.must_exist = True
        topic.add_summaries([_summary(file, corpus)])


def add_document(file: File, data: bytes, corpus: Corpus, has_namesake: bool = False) -> None:
    name = "/".join(file.path.with_suffix("").parts[bool(file.folder) :])
    topic = corpus.topic(file.folder or corpus.options.topic or name, file.place)
    # A workbook often lies beside the report that it belongs to, under the same name.
    if (has_namesake and file.suffix in SECOND_FORMATS) or file.suffix in SPREADSHEETS:
        name += file.suffix
    digest = sha256(data).hexdigest()
    for within, place, text in read_file(data, file.path, file.place, corpus):
        corpus.add_document(topic, file_record(f"{name}/{within}".removesuffix("/"), text, place, digest))


def _summary(file: File, corpus: Corpus) -> SummaryRecord:
    data = file.read()
    text = next(read_file(data, file.path, file.place, corpus)).text
    return replace(corpus.summary("", text.without_boilerplate, file.place), digest=sha256(data).hexdigest())


def _topic_of_summary(file: File, of: str, corpus: Corpus) -> str:
    if file.folder and file.folder.lower() != SUMMARY_FOLDER:
        return file.folder
    if corpus.options.topic and of not in corpus.topics:
        return corpus.options.topic
    if len(corpus.topics) == 1 and (not of or of.isdigit()):
        return next(iter(corpus.topics))
    if not of:
        raise Refusal(
            f"{file.place}: which topic is this a summary of? Name it TOPIC.summary.txt, or give "
            "a topic name to make all these files one topic. If it is a document, read the files as "
            "documents (--read-as documents)."
        )
    return of

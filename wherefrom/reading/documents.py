"""One document a file. A subfolder is a topic, and a loose file is a topic of its own."""

import re

from wherefrom.errors import Refusal
from wherefrom.reading.decoding import decode
from wherefrom.reading.files import SUMMARY_FOLDER, File
from wherefrom.reading.records import Corpus, document_record

TEXT = {".txt", ".text", ".md", ".markdown"}
HTML = {".html", ".htm", ".xhtml"}
SUFFIXES = TEXT | HTML | {".pdf", ".docx"}
# summary, summary-2, reference_A, report.summary, report_summary
SUMMARY_NAME = re.compile(
    r"(?:(?P<of>.+)(?P<joint>[._ -]))?(?:summary|reference)(?:[._ -]?\d{1,2}|[._ -][a-z])?",
    re.IGNORECASE,
)
FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:(?:[\w-]+:|[ -] ).*\n){1,100})---[ \t]*\n")


def read_documents(files: list[File], corpus: Corpus) -> None:
    stems = {file.path.with_suffix("") for file in files}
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
            _add_document(file, corpus)
    for file, of in summaries:
        topic = corpus.topic(_topic_of_summary(file, of, corpus), file.place)
        topic.must_exist = True
        topic.add_summaries([corpus.summary("", _text(file, corpus)[0], file.place)])


def _add_document(file: File, corpus: Corpus) -> None:
    text, about = _text(file, corpus)
    name = "/".join(file.path.with_suffix("").parts[bool(file.folder) :])
    topic = corpus.topic(file.folder or corpus.options.topic or name, file.place)
    corpus.add_document(topic, document_record(name, text, file.place, **about))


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


def _text(file: File, corpus: Corpus) -> tuple[str, dict[str, str]]:
    data = file.read()
    if not data:
        raise Refusal(f"{file.place} is empty.")
    if file.suffix == ".pdf" or data.startswith(b"%PDF-"):
        from wherefrom.reading.pdf import read_pdf

        return read_pdf(data, file.place, corpus)
    if file.suffix == ".docx":
        from wherefrom.reading.docx import read_docx

        return read_docx(data, file.place)
    text = decode(data, file.place)
    if file.suffix in HTML:
        from wherefrom.reading.html import read_html

        return read_html(text, file.place)
    return _without_front_matter(text) if file.suffix in (".md", ".markdown") else (text, {})


def _without_front_matter(text: str) -> tuple[str, dict[str, str]]:
    text = re.sub("\r\n?", "\n", text)
    found = FRONT_MATTER.match(text)
    if found is None:
        return text, {}
    pairs = re.findall(r"^(title|date|url): *(.*)", found[1], re.MULTILINE)
    return text[found.end() :], {key: value.strip().strip("\"'") for key, value in pairs}

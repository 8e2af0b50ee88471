"""Importing documents and the summaries that come with them."""

from pathlib import Path
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from common.errors import Refusal
from common.names import check_name
from corpus.drafts import drafting
from corpus.models import Dataset
from corpus.readers import read_corpus
from corpus.readers.records import Corpus, Options
from corpus.storing import drop_known_documents, store_documents, store_topics
from jobs.steps import Report
from summaries.importing.references import store_summaries

READING_SHARE = 0.2


class Outcome(NamedTuple):
    dataset: Dataset
    message: str


def import_path(
    path: Path | str,
    dataset_name: str,
    options: Options | None = None,
    *,
    shown: str | None = None,
    report: Report = lambda fraction, message="": None,
) -> Outcome:
    """Add a file, folder or zip file to a dataset, whole or not at all. Messages call the path `shown`."""
    dataset_name = check_name(dataset_name, "dataset")
    report(0, "Reading the files.")
    corpus = read_corpus(Path(path), options, shown)
    with drafting(dataset_name, lambda: report(READING_SHARE, "Waiting for another import.")) as draft:
        known = drop_known_documents(corpus, draft.dataset)
        topic_ids, new_topics = store_topics(corpus, draft)
        if not corpus.topics:
            raise Refusal(" ".join([f"{shown or Path(path).name} holds no documents.", *corpus.notes()]))
        summaries = store_summaries(corpus, topic_ids, draft)
        sentences = store_documents(corpus, topic_ids, draft, _Progress(corpus, report).advance)
    documents = sum(len(topic.documents) for topic in corpus.topics.values())
    added = [_count(new_topics, "topic"), _count(documents, "document"), _count(sentences, "sentence")]
    notes = [f"Added {', '.join(added)} and {_count(summaries, 'summar', 'y,ies')} to {dataset_name}."]
    if not documents and not summaries:
        notes = [f"Nothing new: {dataset_name} has all of this already."]
    elif known:
        notes.append(f"Already there: {_count(known, 'document')}.")
    return Outcome(draft.dataset, " ".join(notes + corpus.notes()))


class _Progress:
    def __init__(self, corpus: Corpus, report: Report) -> None:
        self.total = sum(len(d.content.text) for t in corpus.topics.values() for d in t.documents.values())
        self.done = 0
        self.report = report

    def advance(self, characters: int) -> None:
        self.done += characters
        self.report(READING_SHARE + (1 - READING_SHARE) * self.done / self.total, "Cutting sentences.")


def _count(number: int, stem: str, endings: str = "s") -> str:
    return f"{number:,} {stem}{pluralize(number, endings)}"

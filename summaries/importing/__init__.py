"""Importing documents and the summaries that come with them."""

from pathlib import Path

from django.template.defaultfilters import pluralize

from corpus.models import Import
from corpus.storing import drop_known_documents, importing, store_documents, store_topics
from jobs.steps import Report
from summaries.importing.references import store_summaries
from wherefrom.errors import Refusal
from wherefrom.reading import read_corpus
from wherefrom.reading.options import Options
from wherefrom.text.names import check_name

# The share of the progress bar that reading takes.
READING = 0.3


def import_path(
    path: Path | str,
    dataset_name: str,
    options: Options | None = None,
    *,
    shown: str | None = None,
    source: str = "",
    report: Report = lambda fraction, message="": None,
) -> Import:
    """Add a file, folder or zip file to a dataset, whole or not at all.

    Messages call the path `shown`, and the dataset's history calls it `source`.
    """
    dataset_name, path = check_name(dataset_name, "dataset"), Path(path)
    shown, source = str(path) if shown is None else shown, source or path.resolve().name
    corpus = read_corpus(path, options or Options(), shown, lambda done: report(READING * done, "Reading."))
    with importing(dataset_name, source) as draft:
        known = drop_known_documents(corpus, draft.dataset)
        topic_ids = store_topics(corpus, draft)
        if not corpus.topics:
            raise Refusal(" ".join([f"{source} has no documents to import.", *corpus.notes()]))
        summaries = store_summaries(corpus, topic_ids, draft, lambda: report(READING, "Storing summaries."))
        store_documents(
            corpus,
            topic_ids,
            draft,
            lambda done: report(READING + (1 - READING) * done, "Cutting sentences."),
        )
        draft.message = " ".join([_outcome(draft, summaries, known), *corpus.notes()])
    return draft


def _outcome(draft: Import, summaries: int, known: int) -> str:
    if not draft.documents and not summaries:
        return f"Nothing new: {draft.dataset} has all of this already."
    counts = {"topic": draft.topics, "document": draft.documents, "sentence": draft.sentences}
    added = [f"{count:,} {kind}{pluralize(count)}" for kind, count in counts.items() if count]
    if summaries:
        added.append(f"{summaries:,} summar{pluralize(summaries, 'y,ies')}")
    listing = " and ".join(filter(None, [", ".join(added[:-1]), added[-1]]))
    there = f" {known:,} document{pluralize(known, ' was,s were')} there already." if known else ""
    return f"Added {listing} to {draft.dataset}.{there}"

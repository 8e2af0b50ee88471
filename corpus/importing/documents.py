"""Importing documents, and whatever later apps store of what comes with them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from django.db import transaction

from common.parts import supplied
from common.staging import hold, staging
from corpus.importing.kinds import Chosen, Delivery, ImportKind
from corpus.importing.known import Known, drop_empty_topics, drop_known_documents
from corpus.importing.storing import store_dates, store_documents, store_topics
from corpus.models import IMPORTING, Dataset, Import
from jobs.steps import Outcome, Report, report_nothing
from wherefrom.answers.uploads import take_answers
from wherefrom.errors import Refusal
from wherefrom.options import option
from wherefrom.reading import read_corpus
from wherefrom.reading.options import Options
from wherefrom.reading.previews import MAX_FILES, Preview, describe_files, guess_note
from wherefrom.reading.records import Corpus
from wherefrom.text.counts import counted, listing
from wherefrom.text.names import NAME_LENGTH, check_name

# The share of the progress bar that reading takes.
READING = 0.3


@dataclass(frozen=True, kw_only=True)
class DocumentOptions(Options):
    dataset: str = option(
        help="A new name makes a dataset. An existing one gains what it lacks.",
        most=NAME_LENGTH,
        metavar="NAME",
    )
    replace: bool = option(
        False,
        "A summary or answer with new text replaces its system's stored one, whose citations go with it.",
        label="Replace stored summaries with their corrections",
    )
    passages: str = option(
        "",
        "For TREC RAG answers, which give passages by id: the file that holds their texts.",
        label="Name of the uploaded file of passages",
        most=1000,
        metavar="FILE",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "dataset", check_name(self.dataset, "dataset"))


class Companion(ABC):
    """Something that is read with documents and stored by a later app. Making one checks and plans."""

    # What it adds, such as "2 summaries", or "".
    added = ""
    # The options that the preview should bring forward.
    offers: Iterable[str] = ()

    @abstractmethod
    def __init__(self, corpus: Corpus, options: DocumentOptions, known: Known) -> None: ...

    @abstractmethod
    def notes(self) -> Iterable[str]: ...

    @abstractmethod
    def write(self, topic_ids: dict[str, int], draft: Import, pulse: Callable[[], None]) -> None: ...

    @abstractmethod
    def publish(self, draft: Import) -> None:
        """Runs in the transaction that shows the import."""


class Additions:
    """What a dataset gains from what was read. The rest is taken out of `corpus`."""

    def __init__(self, corpus: Corpus, options: DocumentOptions, source: str) -> None:
        self.corpus, self.dataset = corpus, options.dataset
        self.known = drop_known_documents(corpus, options.dataset)
        self.topics, self.notes = drop_empty_topics(corpus, options.dataset)
        if not corpus.topics:
            raise Refusal(" ".join([f"{source} has no documents to import.", *corpus.notes()]))
        self.companions: list[Companion] = [
            plan(corpus, options, self.known) for plan in supplied("importing", "COMPANIONS")
        ]

    def message(self, verb: str, sentences: int = 0) -> str:
        documents = sum(len(topic.documents) for topic in self.corpus.topics.values())
        counts = {"topic": len(self.topics), "document": documents, "sentence": sentences * bool(documents)}
        added = [counted(count, kind) for kind, count in counts.items() if count]
        added += [companion.added for companion in self.companions if companion.added]
        there = f"{counted(self.known.count, 'document was', 'documents were')} there already."
        if added:
            lead = [f"{verb} {listing(added)} to {self.dataset}.", *[there] * bool(self.known.count)]
        else:
            lead = [there if self.known.dates else f"Nothing new: {self.dataset} has all of this already."]
        theirs = [note for companion in self.companions for note in companion.notes()]
        notes = [*guess_note(self.corpus), *self.known.notes(), *theirs, *self.notes, *self.corpus.notes()]
        return " ".join([*lead, *notes])


def import_path(
    path: Path | str, dataset: str, *, report: Report = report_nothing, **chosen: object
) -> Import:
    """Add a file, folder or zip file to a dataset without a job. `chosen` are `DocumentOptions`."""
    delivery = Delivery(Path(path), str(path), Path(path).resolve().name)
    return _import(delivery, DocumentOptions.of({"dataset": dataset, **chosen}), report)


def _read(delivery: Delivery, options: DocumentOptions, reading: Callable[[float], None]) -> Corpus:
    # Only a command may name a file that lies on this machine.
    answers = partial(take_answers, passages=options.passages, on_disk=bool(delivery.shown))
    return read_corpus(delivery.path, options, delivery.shown, reading, first=answers)


def _import(delivery: Delivery, options: DocumentOptions, report: Report) -> Import:
    corpus = _read(delivery, options, lambda done: report(READING * done, "Reading."))
    with staging(IMPORTING):
        additions = Additions(corpus, options, delivery.name)
        dataset, is_new = Dataset.with_hidden.get_or_create(
            name=options.dataset, defaults={"published": False}
        )
        draft = Import.with_hidden.create(dataset=dataset, source=delivery.name)
        topic_ids = store_topics(additions.topics, draft)
        for companion in additions.companions:
            companion.write(topic_ids, draft, lambda: report(READING, "Storing summaries."))
        store_documents(
            corpus,
            topic_ids,
            draft,
            lambda done: report(READING + (1 - READING) * done, "Cutting sentences."),
        )
        draft.message = additions.message("Added", draft.sentences)
        with transaction.atomic():
            dataset.publish() if is_new else hold(dataset)
            for companion in additions.companions:
                companion.publish(draft)
            draft.publish()
        # There may be too many for one transaction. After a crash, the job's next attempt sets the rest.
        store_dates(additions.known.dates)
    return draft


def _write(delivery: Delivery, chosen: Chosen, report: Report) -> Outcome:
    done = _import(delivery, DocumentOptions.of(chosen), report)
    return delivery.outcome(
        done.message, "Open the dataset", done.dataset.get_absolute_url, import_id=done.pk
    )


def _preview(delivery: Delivery, chosen: Chosen, report: Report) -> Preview:
    options = DocumentOptions.of(chosen)
    corpus = _read(delivery, options, lambda done: report(done, "Reading."))
    files = describe_files(corpus)
    additions = Additions(corpus, options, delivery.name)
    offers = [name for companion in additions.companions for name in companion.offers]
    more, guesses = max(len(files) - MAX_FILES, 0), list(corpus.guesses)[:MAX_FILES]
    return Preview(additions.message("This would add"), files[:MAX_FILES], more, guesses, offers)


DOCUMENTS = ImportKind(
    "documents", lambda chosen: DocumentOptions.of(chosen).dataset, _preview, _write, outlives_command=True
)

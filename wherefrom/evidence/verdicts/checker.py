"""What `wherefrom.verify`, the commands and the jobs all call. The web process never imports this."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from wherefrom.evidence.embedding import Vectors
from wherefrom.evidence.verdicts import choices
from wherefrom.evidence.verdicts.claims import claims_something, standalone
from wherefrom.evidence.verdicts.llm import EndpointJudge
from wherefrom.evidence.verdicts.local import LocalJudge
from wherefrom.evidence.verdicts.readings import Readings
from wherefrom.evidence.verdicts.records import Claim, Origin, Part, Ruling
from wherefrom.evidence.verdicts.searching import Leads, Shelf
from wherefrom.models import hub, neural
from wherefrom.models.vectors import DiskStore, NoStore
from wherefrom.text.sentences import spans_of
from wherefrom.text.sources import Source

T = TypeVar("T")
R = TypeVar("R")


class Judge(Protocol):
    """Gets a statement that can stand alone, and counts its parts in that text. Threads call it at once."""

    concurrency: int
    # The judge, its model and the model's revision, for the record.
    settings: dict[str, str]

    def decide(self, statement: str, leads: Leads) -> Ruling: ...

    def support(self, statement: str, leads: Leads) -> float | None:
        """Only the probability of support, with no search for the reason. None if it cannot tell."""
        ...


class Checker:
    def __init__(
        self, settings: Mapping[str, str] | None = None, cache: Path | None = None, judge: Judge | None = None
    ) -> None:
        """Loads the models. `self.settings` gains their revisions, and given back, gets the same ones again.

        Sentence vectors and the model's readings are kept in the folder `cache`, if given.
        """
        if cache:
            cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        wanted = {**choices.verdict_settings(), **(settings or {})}
        retriever = choices.RETRIEVER
        if judge is None and wanted["judge"] == "endpoint":
            from wherefrom.models.endpoint import Endpoint

            judge = EndpointJudge(wanted["model"], Endpoint(wanted["model"]))
        elif judge is None:
            readings = Readings(wanted["model"], wanted.get("revision", ""), cache)
            judge = LocalJudge(wanted["model"], readings)
            retriever = choices.MULTILINGUAL_RETRIEVER if readings.is_multilingual else retriever
        retriever = wanted.get("retriever", retriever)
        folder, revision = hub.locate(retriever, wanted.get("retriever_revision", ""))
        with hub.refusing_unusable(retriever):
            embedder = neural.load(neural.Embedder, folder, revision, True)
        identity = f"{retriever} {revision} {embedder.precision}" + " onnx" * embedder.int8
        self.judge, self.vectors = (
            judge,
            Vectors(embedder, DiskStore(cache, identity) if cache else NoStore()),
        )
        self.settings = wanted | judge.settings | {"retriever": retriever, "retriever_revision": revision}

    def prepare(self, sources: Iterable[Source], origins: Mapping[int, Origin] | None = None) -> Shelf:
        """Index sentences, given in reading order. `origins` has each document under its `document_id`."""
        return Shelf(sources, origins or {}, self.vectors)

    def check(self, claims: Iterable[Claim], shelf: Shelf) -> Iterator[Ruling]:
        """A ruling for each claim, in order, each as soon as it is known."""
        return self.in_order(partial(self.check_one, shelf=shelf), claims)

    def check_one(self, claim: Claim, shelf: Shelf) -> Ruling:
        if not claims_something(claim):
            return Ruling("not_checked")
        if not shelf.texts:
            return Ruling("unsupported", 0, unsupported=Part(0, len(claim.text)), refutation=0)
        statement = standalone(claim)
        ruling = self.judge.decide(statement, shelf.search(statement))
        return _as_written(ruling, statement, claim.text)

    def support(self, claim: Claim, passages: Sequence[str] | Shelf) -> float | None:
        """The probability that exactly these passages support a claim. None if it is not checked."""
        if not claims_something(claim):
            return None
        shelf = passages if isinstance(passages, Shelf) else self.prepare(sentences_of(passages))
        statement = standalone(claim)
        return self.judge.support(statement, shelf.search(statement)) if shelf.texts else 0

    def in_order(self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Spread calls of `check_one` or `support` over the cores, only a little ahead of the caller."""
        pool = ThreadPoolExecutor(self.judge.concurrency)
        waiting: deque[Future[R]] = deque()
        try:
            for item in items:
                waiting.append(pool.submit(work, item))
                while waiting and (waiting[0].done() or len(waiting) >= 4 * self.judge.concurrency):
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def sentences_of(passages: Iterable[str]) -> list[Source]:
    """Each passage as a document, whose `document_id` is its place."""
    sources: list[Source] = []
    for place, passage in enumerate(passages):
        for number, (start, end, kind) in enumerate(spans_of(passage)):
            sources.append(Source(len(sources), place, number, passage[start:end], kind, False))
    return sources


def _as_written(ruling: Ruling, judged: str, written: str) -> Ruling:
    """Move the parts from the text that the judge read to the one that the author wrote."""
    blocks = SequenceMatcher(None, judged, written, autojunk=False).get_matching_blocks()

    def moved(part: Part | None) -> Part | None:
        if part is None:
            return None
        kept = [
            at - a + b for a, b, size in blocks for at in range(max(a, part.start), min(a + size, part.end))
        ]
        kept = [at for at in kept if written[at] not in " ,;:("]
        return Part(kept[0], kept[-1] + 1) if kept else None

    conflicts = []
    for conflict in ruling.conflicts:
        part = moved(conflict.part)
        # A name that stands in for a pronoun, or a table's head, is not there to be replaced.
        if part and conflict.part and _letters(written, part) == _letters(judged, conflict.part):
            conflicts.append(replace(conflict, part=part))
        else:
            conflicts.append(replace(conflict, part=None, replacement=""))
    return replace(ruling, conflicts=tuple(conflicts), unsupported=moved(ruling.unsupported))


def _letters(text: str, part: Part) -> list[str]:
    return list(filter(str.isalnum, text[part.start : part.end]))

"""`wherefrom.compare`: files of answers in, a comparison out. Answers wait on disk, so memory stays flat."""

import pickle
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from wherefrom.answers import inputs
from wherefrom.answers.cache import VerdictCache, digest
from wherefrom.answers.citing import cited_text
from wherefrom.answers.comparison import CountedAnswer, SystemComparison, compare_scores
from wherefrom.answers.inputs import AnswerSource, FilePath
from wherefrom.answers.records import SystemAnswer
from wherefrom.answers.scores import ScoredAnswer
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.choices import verdict_settings
from wherefrom.text.counts import counted

MAX_SYSTEMS, MAX_NOTES = 100, 5
# Hears how many answers are done, and of how many.
Watcher = Callable[[int, int], None]


def compare(
    *files: AnswerSource,
    passages: FilePath | None = None,
    judge: str = "local",
    model: str = "",
    fast: bool = False,
    cache: FilePath | None = None,
    progress: Watcher | None = None,
) -> SystemComparison:
    """Score the answers in each file or list of dicts. The first is the baseline.

    `passages` is the file that holds the texts of a TREC RAG run. Verdicts are kept in the folder `cache`.
    """
    settings = verdict_settings(judge=judge, model=model, fast=fast)
    with opened(files, passages) as answers:
        return answers.compare(settings, Path(cache).expanduser() if cache else None, progress)


@contextmanager
def opened(files: Sequence[AnswerSource], passages: FilePath | None = None) -> Iterator["AnswerFiles"]:
    """Reads all the files first, so that a bad line is refused before any model loads."""
    if not files:
        raise Refusal("Name at least one file of answers.")
    with tempfile.TemporaryFile() as spool:
        yield AnswerFiles(files, inputs.collection_in(passages) if passages else None, spool)


class AnswerFiles:
    def __init__(self, files: Sequence[AnswerSource], collection: Any, spool: BinaryIO) -> None:
        self._spool, self._notes = spool, list[str]()
        labels = inputs.labels_of(files)
        found: dict[tuple[int, str], list[int]] = {}
        for file, (source, label) in enumerate(zip(files, labels, strict=True)):
            bare = 0
            for answer in inputs.answers_in(source, label, collection, self._notes):
                found.setdefault((file, answer.system), []).append(self._put(answer))
                bare += not any(passage.text.strip() for passage in answer.passages)
                if len(found) > MAX_SYSTEMS:
                    raise Refusal(f"{answer.place}: one comparison takes up to {MAX_SYSTEMS} systems.")
            if bare:
                self._notes.append(f"{label}: {counted(bare, 'answer')} came with no passage.")
        names = dict(zip(found, inputs.distinct_names(list(found), labels), strict=True))
        self.systems = {names[key]: places for key, places in found.items()}
        self.total = sum(map(len, found.values()))
        first = next(iter(self.systems))
        # A first file may hold several systems. Each is then the baseline of its namesakes.
        self.baselines = {
            name: names.get((0, given), first) if file else first
            for (file, given), name in names.items()
            if (file if len(files) > 1 else name != first)
        }
        # A bar that the baseline misses must not stop the change that clears it.
        self.gated = list(self.baselines if len(files) > 1 else self.systems)

    def compare(
        self, settings: Mapping[str, str], cache: Path | None, progress: Watcher | None = None
    ) -> SystemComparison:
        with ExitStack() as stack:
            # Even if nothing is kept, what two systems or measures share is read once.
            folder = cache or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise Refusal(f"The cache cannot be kept in {folder}: {error.strerror}.") from None
            try:
                return self._compare(settings, folder, progress or (lambda done, total: None))
            except sqlite3.Error as error:
                raise Refusal(
                    f"The cache in {folder} cannot be used: {error}. Delete it, or name another."
                ) from None

    def _compare(self, settings: Mapping[str, str], folder: Path, progress: Watcher) -> SystemComparison:
        from wherefrom.answers.scoring import score_answer
        from wherefrom.evidence.verdicts.checker import Checker

        checker = Checker(settings, folder)

        def score(item: tuple[str, SystemAnswer]) -> tuple[str, str, ScoredAnswer]:
            system, answer = item
            text = cited_text(answer)
            found = score_answer(checker, answer.question, text, answer.passages, verdicts)
            return (
                system,
                digest(answer.question_key),
                ScoredAnswer(answer.question, text, answer.passages, found),
            )

        waiting = ((system, self._get(place)) for system, places in self.systems.items() for place in places)
        counts: dict[str, list[CountedAnswer]] = {system: [] for system in self.systems}
        causes, left_out = Counter[str](), Counter[str]()
        progress(0, self.total)
        with closing(VerdictCache(folder, checker.settings)) as verdicts:
            scored: Any = checker.in_order(score, waiting)
            with closing(scored):
                for done, (system, question, answer) in enumerate(scored, 1):
                    counts[system].append(CountedAnswer(question, answer.score.counts, self._put(answer)))
                    causes.update(one.ruling.note for one in answer.score.sentences if one.ruling.note)
                    left_out[system] += answer.text.left_out
                    progress(done, self.total)
        notes = [f"{counted(count, 'statement')}: {cause}" for cause, count in causes.most_common(MAX_NOTES)]
        notes += [
            f"{system}: left out {counted(lines, 'line')} that listed sources or held reasoning."
            for system, lines in (+left_out).items()
        ]
        return compare_scores(
            counts,
            look_up=self._get,
            baselines=self.baselines,
            gated=self.gated,
            settings=checker.settings,
            notes=self._notes + notes,
        )

    def _put(self, record: SystemAnswer | ScoredAnswer) -> int:
        place = self._spool.seek(0, 2)
        pickle.dump(record, self._spool)
        return place

    def _get(self, place: int) -> Any:
        self._spool.seek(place)
        return pickle.load(self._spool)

"""What an app supplies for one kind of import. The job, the page and the API's waiting are shared."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from common.parts import supplied
from jobs.steps import Outcome, Report
from wherefrom.errors import Refusal
from wherefrom.reading.previews import Preview

# Options as a job stores them. Each kind makes its own record of them.
Chosen = Mapping[str, Any]


class Delivery(NamedTuple):
    """A file or folder to import. Messages call it `shown`, which for an upload is nothing."""

    path: Path
    shown: str
    # What the history of a dataset calls it.
    name: str

    def only_file(self) -> tuple[Path, str]:
        """Its path and its name in messages, for a kind that reads one file."""
        if self.shown:
            return self.path, self.shown
        file, *others = self.path.iterdir()
        if others or file.is_dir():
            raise Refusal("Choose one file.")
        return file, file.name

    def outcome(self, message: str, label: str, url: Callable[[], str], **result: object) -> Outcome:
        """A command offers no button: finding its URL would load every page, which takes half a second."""
        return Outcome(message, result=result) if self.shown else Outcome(message, label, url(), result)


@dataclass(frozen=True)
class ImportKind:
    # Jobs store the name, so it never changes.
    name: str
    # Refuses bad options before any file is kept, and names what the import goes into.
    target: Callable[[Chosen], str]
    # Reads and checks everything, and stores nothing.
    preview: Callable[[Delivery, Chosen, Report], Preview]
    # Reads, writes hidden rows, and publishes them.
    write: Callable[[Delivery, Chosen, Report], Outcome]
    # Whether a worker finishes it when the command that started it is killed. It must be safe to repeat.
    outlives_command: bool = False


def kind_named(name: str) -> ImportKind:
    from corpus.importing.documents import DOCUMENTS

    kinds: list[ImportKind] = [DOCUMENTS, *supplied("importing", "KINDS")]
    return next(kind for kind in kinds if kind.name == name)

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attribution.verdicts.options import DatasetVerdictOptions
from common.file_commands import FileCommand, write_output
from common.options import add_options
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.choices import VerdictOptions
from wherefrom.evidence.verdicts.records import PROBLEMS, VERDICTS
from wherefrom.text.counts import counted

if TYPE_CHECKING:
    from wherefrom.writing.checking import CheckedSentence

DRAFTS = {".docx": "docx", ".md": "md", ".markdown": "md", ".html": "html", ".htm": "html"}
ON_A_FILE = ("draft", "sources", "json", "output", "clean", "fail_on", "cache")


class Command(FileCommand):
    help = "Say whether the sources support each statement of a draft, a dataset or a study."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument_group("a draft in a file, with no database").add_argument
        add("draft", nargs="?", metavar="DRAFT", help="a Word, Markdown, text or PDF file, or - for input")
        add("--sources", action="append", type=Path, metavar="PATH", help="a file or folder; may be repeated")
        add("--json", action="store_true", help="print the verdicts as JSON")
        add("--output", type=Path, metavar="FILE", help="write the checked draft as .docx, .md or .html")
        add("--clean", action="store_true", help="leave comments out of that file")
        add("--fail-on", default="", metavar="VERDICT,...", help="exit with 1 if any statement gets one")
        add("--cache", type=Path, metavar="FOLDER", help="keep vectors and readings here for the next run")
        add = parser.add_argument_group("what is stored").add_argument
        add("--dataset", metavar="NAME", help="check this dataset's summaries, and keep the verdicts")
        add("--study", metavar="NAME", help="check this study's items against the sources that they show")
        add_options(parser, DatasetVerdictOptions)

    def handle(self, *, dataset: str | None, study: str | None, **given: Any) -> None:
        options = DatasetVerdictOptions.of(given)
        if (options.systems or options.run) and not dataset:
            raise Refusal("--system and --run go with --dataset.")
        if not dataset and not study:
            self.check_file(options, **given)
        elif (dataset and study) or any(given[name] for name in ON_A_FILE):
            raise Refusal(
                "Check one of a draft, a --dataset or a --study. The options for a draft go with a draft "
                "alone; `wherefrom export verdicts` writes out a dataset's verdicts."
            )
        else:
            with self.database():
                _check_stored(dataset, study, options)

    def check_file(
        self,
        options: VerdictOptions,
        *,
        draft: str | None,
        sources: list[Path] | None,
        output: Path | None,
        clean: bool,
        fail_on: str,
        cache: Path | None,
        **given: Any,
    ) -> None:
        from wherefrom.writing import checking, reports
        from wherefrom.writing.manuscripts import read_manuscript

        if not draft or not sources:
            raise Refusal("Name a draft and its sources: wherefrom verify DRAFT --sources PATH.")
        failing, settings = _verdicts(fail_on), options.settings(allow_folder=True)
        path = None if draft == "-" else Path(draft).expanduser()
        form: Any = _form(output, path, clean, given["json"])
        data = checking.draft_bytes(path)
        manuscript = read_manuscript(data, path.name if path else "standard input")
        documents = checking.sources_beside(path, sources)
        total = len(manuscript.sentences)
        self.say(f"Checking {counted(total, 'sentence')} against {counted(len(documents), 'document')}.")
        from wherefrom.evidence.verdicts.checker import Checker

        checker = Checker(settings, cache)
        checked = self._followed(checking.checked_sentences(checker, manuscript, documents), total)
        if form and output:
            from wherefrom.writing.handing import hand_in

            sentences = [one.current for one in checked]
            write_output([hand_in(manuscript, data, sentences, form, clean=clean)], output)
        report = reports.as_json(checked, checker.settings) if given["json"] else reports.as_text(checked)
        write_output([report.encode()], None if form else output)
        if output:
            self.say(f"Wrote {output}.")
        if found := [one for one in checked if one.current.verdict in failing]:
            raise Refusal(f"--fail-on is met: {reports.tally(found)}.")

    def _followed(self, found: Iterable["CheckedSentence"], total: int) -> list["CheckedSentence"]:
        """A line for each verdict. On a terminal, only those of problems stay."""
        from wherefrom.writing.reports import progress_line

        checked: list[CheckedSentence] = []
        on_terminal = sys.stderr.isatty()
        for one in found:
            checked.append(one)
            if one.current.verdict != "not_checked":
                ending = "\n" if not on_terminal or one.current.verdict in PROBLEMS else ""
                line = "\r\x1b[K" * on_terminal + progress_line(one, total)
                print(line, end=ending, file=sys.stderr, flush=True)
        print("\r\x1b[K" * on_terminal, end="", file=sys.stderr, flush=True)
        return checked


def _check_stored(dataset: str | None, study: str | None, options: DatasetVerdictOptions) -> None:
    from annotate.models import Study
    from annotate.verdicts.actions import start_item_verdicts
    from attribution.verdicts.actions import start_verdicts
    from common.names import find
    from corpus.models import Dataset
    from jobs.following import run_to_end

    if dataset:
        start = partial(start_verdicts, find(Dataset.objects.all(), dataset))
    else:
        start = partial(start_item_verdicts, find(Study.objects.all(), study or ""))
    # Workers on other machines may not see a folder of this one.
    here = Path(options.settings(allow_folder=True)["model"]).is_absolute()
    run_to_end(lambda: start(options, allow_folder=True), here=here)


def _verdicts(listed: str) -> Sequence[str]:
    names = [name for part in listed.split(",") if (name := "_".join(part.replace("-", " ").lower().split()))]
    if unknown := [name for name in names if name not in VERDICTS]:
        raise Refusal(f"--fail-on does not know “{unknown[0]}”. Choose from: {', '.join(VERDICTS)}.")
    return names


def _form(output: Path | None, draft: Path | None, clean: bool, as_json: bool) -> str | None:
    """The format of the checked draft, if one is wanted. A wrong name is refused before the long work."""
    form = DRAFTS.get(output.suffix.lower()) if output else None
    if clean and not form:
        raise Refusal("--clean goes with --output and a .docx, .md or .html file.")
    if output is None:
        return None
    if not form and not as_json:
        raise Refusal(f"--output writes .docx, .md or .html, or with --json the verdicts, not {output.name}.")
    if not output.parent.is_dir() or output.is_dir():
        raise Refusal(f"{output} cannot be written: name a file in a folder that exists.")
    if draft and output.exists() and draft.exists() and output.samefile(draft):
        raise Refusal("--output would replace the draft itself. Give it another name.")
    return form

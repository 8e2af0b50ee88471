import json
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from common.file_commands import FileCommand, write_output
from common.options import add_options
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.choices import VerdictOptions
from wherefrom.text.counts import counted

# An error exits with 1, and a wrong argument with 2.
GATE_FAILED = 3
REPORTS = (".html", ".htm")


class Command(FileCommand):
    help = "Say which system's answers are better grounded in their passages, and gate a build on it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", metavar="FILE", help="JSON Lines, JSON, CSV or a spreadsheet; baseline first")
        add("--passages", type=Path, metavar="FILE", help="the texts of passages that answers give by id")
        add("--json", action="store_true", help="print the comparison as JSON")
        add("--output", type=Path, metavar="FILE", help="write the report as .html, or the figures as .json")
        where = parser.add_mutually_exclusive_group().add_argument
        where("--cache", type=Path, metavar="DIR", help="keep verdicts here (default: ~/.cache/wherefrom)")
        where("--no-cache", action="store_true", help="keep nothing for the next run")
        add_options(parser, VerdictOptions)
        add = parser.add_argument_group(
            f"the gate, which exits with {GATE_FAILED} when it fails"
        ).add_argument
        limits: dict[str, Any] = {"action": "append", "default": [], "metavar": "MEASURE=RATE"}
        add("--fail-under", **limits, help="as in supported=0.8; may be repeated")
        add("--fail-over", **limits, help="the same for contradicted and refusals")
        add("--fail-if-worse", action="store_true", help="fail on a clear drop, or a clear rise in refusals")

    def handle(self, *, files: list[str], output: Path | None, **given: Any) -> None:
        from wherefrom.answers import comparing, wording
        from wherefrom.answers.gate import NO_BASELINE, AnswerGate
        from wherefrom.answers.report import report

        settings = VerdictOptions.of(given).settings(allow_folder=True)
        gate = AnswerGate(_limits(given["fail_under"]), _limits(given["fail_over"]), given["fail_if_worse"])
        is_report = _is_report(output, [*files, given["passages"]], given["json"])
        with comparing.opened(files, given["passages"]) as answers:
            if gate.if_worse and not answers.baselines:
                raise Refusal(NO_BASELINE)
            self.say(
                f"Checking {counted(answers.total, 'answer')} of {counted(len(answers.systems), 'system')}."
            )
            cache = given["cache"] or (None if given["no_cache"] else _usual_cache())
            with _progress_bar() as progress:
                comparison = answers.compare(settings, cache and cache.expanduser(), progress)
        failures = gate.failures(comparison) if gate.is_set else None
        outcome = None if failures is None else {"passed": not failures, "failures": failures}
        figures = json.dumps(comparison.as_json() | {"gate": outcome}, ensure_ascii=False, indent=2) + "\n"
        if output:
            write_output([(report(comparison, failures) if is_report else figures).encode()], output)
            self.say(f"Wrote {output}.")
        if not given["json"]:
            write_output([f"{comparison}\n".encode()], None)
        elif is_report or not output:
            write_output([figures.encode()], None)
        if failures:
            self.say(wording.UNPRINTABLE.sub(" ", "\n- ".join(["The gate fails.", *failures])))
            sys.exit(GATE_FAILED)
        if gate.is_set:
            self.say("The gate passes.")


def _limits(given: Sequence[str]) -> dict[str, float]:
    limits = {}
    for pair in (pair for listed in given for pair in listed.split(",")):
        if not (found := re.fullmatch(r"\s*([\w -]+?)\s*=\s*(\d+\.?\d*|\.\d+)\s*(%?)\s*", pair)):
            raise Refusal(f"“{pair}” is not a measure and a rate, such as supported=0.8.")
        limits[re.sub("[ -]", "_", found[1].lower())] = float(found[2] + "e-2" * bool(found[3]))
    return limits


def _is_report(output: Path | None, read: Sequence[str | Path | None], as_json: bool) -> bool:
    """A wrong name is refused before the long work."""
    if output is None:
        return False
    if output.suffix.lower() not in (*REPORTS, ".json") and not as_json:
        raise Refusal(f"--output writes .html or .json, not {output.name}.")
    if not output.parent.is_dir() or output.is_dir():
        raise Refusal(f"{output} cannot be written: name a file in a folder that exists.")
    if output.exists() and any(name and Path(name).exists() and output.samefile(name) for name in read):
        raise Refusal("--output would replace a file that is compared. Give it another name.")
    return output.suffix.lower() in REPORTS


def _usual_cache() -> Path | None:
    """None for a user who has no home, as in many containers."""
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wherefrom")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder if os.access(folder, os.W_OK) else None
    return None


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from tqdm import tqdm

    bars: list[Any] = []

    def show(done: int, total: int) -> None:
        if not bars:
            # A build's log keeps every line.
            pause = 0.2 if sys.stderr.isatty() else 15
            bars.append(tqdm(total=total, unit="answer", mininterval=pause, maxinterval=60, miniters=1))
        bars[0].update(done - bars[0].n)

    try:
        yield show
    finally:
        for bar in bars:
            bar.close()

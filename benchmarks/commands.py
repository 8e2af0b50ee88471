"""How long commands that need no model take on a small installation, start-up included.

python -m benchmarks.commands [--quick]
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.studies import seconds
from tests.support.site import ROOT, Site

FILL = """
from tests.annotate.factories import make_study
make_study(items=30, arms=("a", "b"), people=["ann", "bob", "cy"], judged=True)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="not used: this benchmark takes the demo's sample")
    parser.add_argument("--quick", action="store_true", help="one run each instead of the median of five")
    times = 1 if parser.parse_args().quick else 5
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder) / "home")
        files = {"SAMPLE": ROOT / "server/demo/sample/sample.jsonl", "FILE": Path(folder) / "backup.zip"}
        site.python(FILL)
        bare = "import django.contrib.admin, django.core.management"
        floor = seconds(partial(subprocess.run, [sys.executable, "-c", bare], check=True), times)
        print(f"| Command | Seconds | Times importing Django ({floor:.2f} s) |\n|---|---:|---:|")
        for command in (
            "--help",
            "import SAMPLE --dataset news",
            "summarize news --method extractive",
            "score news",
            "export sentences news",
            "study assign pilot --to ann,bob,cy",
            "export judgments pilot",
            "results pilot",
            "backup FILE",
        ):
            taken = seconds(partial(site.run, *(files.get(word, word) for word in command.split())), times)
            print(f"| `{command}` | {taken:.2f} | {taken / floor:.1f} |", flush=True)


if __name__ == "__main__":
    main()

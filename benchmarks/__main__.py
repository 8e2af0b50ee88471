"""Run every benchmark, each in a process of its own. docs/performance.md says what DATA holds."""

import argparse
import subprocess
import sys

ALL = (
    "judging",
    "studies",
    "results",
    "replay",
    "importing",
    "reading",
    "commands",
    "summaries",
    "attribution",
    "attribution_scale",
    "verify_start",
    "verdicts",
    "verdicts_speed",
    "drafts",
    "answers",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--quick", action="store_true", help="smaller inputs")
    options = parser.parse_args()
    failed = []
    for name in ALL:
        print(f"\n## {name}\n", flush=True)
        if subprocess.call(
            [sys.executable, "-m", f"benchmarks.{name}", options.data, *["--quick"] * options.quick]
        ):
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


main()

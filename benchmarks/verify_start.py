"""How long `wherefrom verify` takes on a short draft, from the command's start to its first verdict."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wherefrom.cli import own_command

STATEMENTS = 9


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verify_start", description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--quick", action="store_true", help="only the fast setting")
    options = parser.parse_args()
    with (options.data / "corpora/wikinews.jsonl").open() as lines:
        topic = json.loads(next(lines))
    planted = map(json.loads, (options.data / "drafts/planted.jsonl").read_text().splitlines())
    statements = [one["statement"] for one in planted if one["sources"] == f"wikinews:{topic['topic']}"]
    with tempfile.TemporaryDirectory() as folder:
        draft, sources = Path(folder, "draft.txt"), Path(folder, "sources")
        draft.write_text(" ".join(statements[:STATEMENTS]))
        sources.mkdir()
        for document in topic["documents"]:
            (sources / f"{document['id']}.txt").write_text(document["text"])
        for setting in ["--fast"] if options.quick else ["--no-fast", "--fast"]:
            print(setting, timed(own_command("verify", str(draft), "--sources", str(sources), setting)))
    print(f"Load on the machine: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


def timed(command: list[str]) -> str:
    started, first = time.perf_counter(), ""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
        for line in child.stderr or ():
            if not first and re.match(r"\d+/\d+ ", line):
                waited = time.perf_counter() - started
                first = f"first verdict {waited:.1f} s ({cpu_seconds(child.pid):.1f} CPU s)"
            elif line.startswith("Error"):
                sys.exit(line)
        used = os.wait4(child.pid, 0)[2]
    whole = f"all {time.perf_counter() - started:.1f} s ({used.ru_utime + used.ru_stime:.1f} CPU s)"
    return f"{first}, {whole}, {used.ru_maxrss / 10**6:.1f} GB"


def cpu_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    main()

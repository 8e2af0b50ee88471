"""Time and memory of `wherefrom import` at two sizes, and how long another writer waits meanwhile."""

import argparse
import csv
import json
import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path

from tests.support.site import ROOT, Site
from wherefrom.text.sentences import split

SAMPLE = ROOT / "server/demo/sample/sample.jsonl"
DELETE = """
from corpus.actions import delete_datasets
from corpus.models import Dataset
from jobs.following import run_to_end
run_to_end(lambda: delete_datasets(Dataset.objects.all()), here=True)
"""


def source_texts(data: Path | None) -> list[str]:
    files = sorted(data.glob("corpora/*.jsonl")) if data else [SAMPLE]
    lines = [line for file in files for line in file.read_text().split("\n") if line]
    texts = [document["text"] for line in lines for document in json.loads(line)["documents"]]
    return texts + ([file.read_text() for file in sorted(data.glob("corpora/*/*.md"))] if data else [])


def repeated(texts: list[str], size: int) -> Iterator[tuple[int, str]]:
    for number, text in enumerate(cycle(texts)):
        yield number, text
        if (size := size - len(text.encode())) <= 0:
            return


def write_articles(folder: Path, texts: list[str], size: int) -> Path:
    with (path := folder / "articles.jsonl").open("w") as file:
        for number, text in repeated(texts, size):
            topic = {"topic": f"t{number // 10}", "documents": [{"id": f"d{number}", "text": text}]}
            print(json.dumps(topic, ensure_ascii=False), file=file)
    return path


def write_files(folder: Path, texts: list[str], size: int) -> Path:
    for number, text in repeated(texts, size):
        (topic := folder / "files" / f"t{number // 10}").mkdir(parents=True, exist_ok=True)
        (topic / f"d{number}.txt").write_text(text)
    return folder / "files"


def write_posts(folder: Path, texts: list[str], size: int) -> Path:
    posts = [f"{sentence} 🔥" for text in texts for sentence in split(text)]
    with (path := folder / "posts.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["topic", "id", "date", "stream", "text"])
        rows.writerows((n // 50_000, n, "2024-03-01 14:05:00", "social", t) for n, t in repeated(posts, size))
    return path


@contextmanager
def rival_writer(site: Site) -> Iterator[list[float]]:
    """Takes the write lock as a judgment does, and collects how long each try waited."""
    waits, over = [0.0], threading.Event()

    def write() -> None:
        with closing(sqlite3.connect(site.home / "wherefrom.sqlite3", timeout=0.001)) as database:
            while not over.wait(0.05):
                began = time.monotonic()
                while not database.in_transaction:
                    try:
                        database.execute("BEGIN IMMEDIATE")
                    except sqlite3.OperationalError:
                        time.sleep(0.001)
                database.commit()
                waits.append(time.monotonic() - began)

    rival = threading.Thread(target=write)
    rival.start()
    try:
        yield waits
    finally:
        over.set()
        rival.join()


def measure(site: Site, *arguments: object) -> list[str]:
    with rival_writer(site) as waits:
        began = time.monotonic()
        _, status, used = os.wait4(site.start(*arguments).pid, 0)
        seconds = time.monotonic() - began
    site.processes.clear()
    if status:
        raise SystemExit(site.log.read_text())
    cpu = used.ru_utime + used.ru_stime
    return [f"{seconds:.1f}", f"{cpu:.1f}", f"{used.ru_maxrss / 1024:,.0f}", f"{1000 * max(waits):,.0f}"]


def trial(name: str, write: Callable[[Path, list[str], int], Path], texts: list[str], megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder), texts, megabytes * 10**6)
        site = Site(Path(folder, "home"))
        site.python("")
        commands = {
            "import": ["import", path, "--dataset", "large"],
            "delete": ["shell", "--no-imports", "-c", DELETE],
        }
        for action, arguments in commands.items():
            print(
                "|", " | ".join([name, str(megabytes), action, *measure(site, *arguments)]), "|", flush=True
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a folder with corpora/; else the demo's sample")
    parser.add_argument("--quick", action="store_true", help="1 and 10 MB in place of 10 and 100")
    chosen = parser.parse_args()
    texts = source_texts(chosen.data)
    print("| Input | MB of text | Action | Seconds | CPU seconds | Peak MB | Longest wait of a writer, ms |")
    print("|---|---:|---|---:|---:|---:|---:|")
    shapes = {
        "Articles, JSON Lines": write_articles,
        "Articles, files": write_files,
        "Posts, CSV": write_posts,
    }
    for name, write in shapes.items():
        for megabytes in (1, 10) if chosen.quick else (10, 100):
            trial(name, write, texts, megabytes)


if __name__ == "__main__":
    main()

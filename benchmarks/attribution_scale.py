"""`wherefrom attribute` on one very large topic, on very many topics, and on one Celery worker against two.

python -m benchmarks.attribution_scale DATA [--quick] [--only topic|topics|workers]
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from benchmarks import attribution_data as data
from benchmarks.attribution_reworded import NOT_FITTED
from tests.support.services import Postgres, Redis, wait_for
from tests.support.site import Site
from wherefrom.evidence.base import Citable
from wherefrom.text.sentences import split

WORKERS = "from jobs.models import Worker; print(Worker.objects.serving('gpu').count())"
DURATION = (
    "from jobs.models import Job; j = Job.objects.first(); print((j.ended_at - j.created_at).total_seconds())"
)

# The first step loads the models.
STEPS = """
import time
from django.db.models import Q
from attribution.actions import start_attribution
from corpus.models import Dataset
from jobs.worker import WorkerProcess
started = time.process_time()
job = start_attribution(Dataset.objects.get())
queued = time.process_time() - started
(worker := WorkerProcess()).arrive()
worker.run_next(Q(pk=job.pk))
started = time.process_time()
assert all(worker.run_next(Q(pk=job.pk)) for _ in range(200))
print(f"{queued:.1f} {(time.process_time() - started) * 1000 / 200:.1f}")
worker.leave()
"""


def real_sentences(folder: Path) -> list[str]:
    texts = [
        t for path in sorted(folder.glob("gold*/*.jsonl")) for c in data.read_gold(path) for t in c.pool.texts
    ]
    reports = sorted((folder / "corpora").rglob("*.md"))
    return texts + [text for path in reports for text in split(path.read_text())]


def large_topic(folder: Path, scratch: Path, size: int) -> None:
    """Ten rewordings are hidden among real sentences, and ten statements are real ones."""
    texts = real_sentences(folder)[:size]
    topic = data.plant(NOT_FITTED[:10], Citable(texts, [0] * len(texts)))
    real = [text for each in data.read_gold(folder / "gold" / "news.jsonl") for text in each.statements][:10]
    sentences = topic.pool.texts
    record = {
        "topic": "large",
        "documents": [
            {"id": str(n), "sentences": sentences[n : n + 50]} for n in range(0, len(sentences), 50)
        ],
        "summaries": [{"system": "human", "sentences": topic.statements + real}],
    }
    (scratch / "large.jsonl").write_text(json.dumps(record))
    data.print_header(
        f"{len(sentences):,} sentences", "Seconds", "CPU seconds", "Peak MB", "Rewordings in top 3"
    )
    with closing(Site(scratch / "large")) as site:
        site.run("download-models", "fused")
        site.run("import", scratch / "large.jsonl", "--dataset", "large")
        for name in ("first", "again"):
            started = time.monotonic()
            _, status, usage = os.wait4(site.start("attribute", "large", "--name", name).pid, 0)
            seconds = time.monotonic() - started
            assert status == 0, site.log.read_text()
            links = {(int(row["summary_sentence"]), row["text"]) for row in site.export("citations", "large")}
            found = sum((number, case[1]) in links for number, case in enumerate(NOT_FITTED[:10]))
            cpu = usage.ru_utime + usage.ru_stime
            data.print_row(name, f"{seconds:.1f}", f"{cpu:.1f}", usage.ru_maxrss // 1024, f"{found} of 10")


def many_topics(scratch: Path, sizes: Sequence[int]) -> None:
    """Topics of two sentences, so that the database's share of a step shows."""
    data.print_header("Topics", "CPU seconds to queue the job", "CPU ms a topic, over 200")
    record = {
        "documents": [{"id": "d", "sentences": ["The river flooded Marden on Monday.", "A shelter opened."]}],
        "summaries": [{"system": "human", "sentences": ["The river flooded Marden."]}],
    }
    for size in sizes:
        file = scratch / f"{size}.jsonl"
        file.write_text("\n".join(json.dumps(record | {"topic": f"t{number}"}) for number in range(size)))
        with closing(Site(scratch / str(size))) as site:
            site.run("import", file, "--dataset", "many")
            data.print_row(f"{size:,}", *site.python(STEPS).split())


def workers(folder: Path, scratch: Path, topics: int) -> None:
    lines = (folder / "gold-extra" / "wiki.jsonl").read_text().split("\n")
    (scratch / "many.jsonl").write_text("\n".join(lines[:topics]))
    seconds = []
    with ExitStack() as stack:
        stack.callback((postgres := Postgres()).remove)
        stack.callback((redis := Redis()).stop)
        environment = {
            "DATABASE_URL": postgres.new_database(),
            "REDIS_URL": redis.url,
            "OMP_NUM_THREADS": "1",
        }
        site = stack.enter_context(closing(Site(scratch / "team", **environment)))
        site.run("import", scratch / "many.jsonl", "--dataset", "many")
        data.print_header("Celery workers, a core each", "Seconds", "Speed")
        for count, core in enumerate(sorted(os.sched_getaffinity(0))[:2], 1):
            site.start("worker", preexec_fn=partial(os.sched_setaffinity, 0, {core}))
            wait_for(lambda count=count: site.python(WORKERS) == str(count), what="the worker")
            # The first run has the new worker load its models. Neither finds any vectors stored.
            for name in (f"warm-{count}", f"timed-{count}"):
                shutil.rmtree(site.home / "vectors", ignore_errors=True)
                site.run("attribute", "many", "--name", name)
            seconds.append(float(site.python(DURATION)))
            data.print_row(count, f"{seconds[-1]:.1f}", f"{seconds[0] / seconds[-1]:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--only", choices=["topic", "topics", "workers"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.only in (None, "topic"):
            large_topic(options.data, Path(scratch), 6_000 if options.quick else 50_000)
        if options.only in (None, "topics"):
            many_topics(Path(scratch), [1_000, 5_000 if options.quick else 100_000])
        if options.only in (None, "workers"):
            workers(options.data, Path(scratch), 6 if options.quick else 150)


if __name__ == "__main__":
    main()

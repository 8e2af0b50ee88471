"""How long a draft takes to open, and an edit to get its verdict, in Chromium against a real server.

python -m benchmarks.drafts DATA [--quick]

DATA holds corpora/threat-reports, which are the sources. The drafts are made of their sentences, with each
figure changed in the edits. `--quick` takes the quick checker. Run it on an otherwise idle machine.
"""

import argparse
import re
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

from playwright.sync_api import Page, expect, sync_playwright

import wherefrom
from tests.support.browsing import log_in
from tests.support.services import program
from tests.support.site import Site

LARGE, EDITS = 2000, 12
# Gives the large draft the small one's verdicts and evidence, since checking it would take most of an hour.
COPY = """
from itertools import cycle
from jobs.models import Job
from reader.drafts.starting import NewDraft, create_draft
from reader.drafts.models import Draft, DraftSentence
from reader.drafts.sources import sources_digest
from django.db import transaction
from corpus.importing.uploads import Upload
from django.core.files.uploadedfile import SimpleUploadedFile
small = Draft.objects.get()
with transaction.atomic():
    new = NewDraft(text=open({path!r}).read(), sources=Upload([SimpleUploadedFile("a.txt", b"a")]))
    large = create_draft(small.owner, new)
    Job.objects.filter(params__draft=large.pk).delete()
    small.sources.update(draft=large)
    for row, model in zip(large.sentences.all(), cycle(small.sentences.all())):
        for name in ("due", "verdict", "state", "found", "conflicts"):
            setattr(row, name, getattr(model, name))
        row.save()
    large.checker, large.sources_digest, large.sources_clock = small.checker, sources_digest(large), 1
    large.save()
print(large.pk, large.sentences.count())
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    reports = options.data / "corpora" / "threat-reports"
    sentences = [
        text
        for document in wherefrom.read(reports)
        for start, end, kind in document.sentences
        if kind == "prose" and re.fullmatch(r"[A-Z][\w ,'-]{60,200}\.", text := document.text[start:end])
    ]
    chance = Random(0)
    edits = chance.sample([text for text in sentences if re.search(r"\b\d+\b", text)], EDITS)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Site(Path(folder) / "home")
        try:
            site.add_user("ann")
            site.serve()
            page = playwright.chromium.launch(executable_path=program("chromium", "chromium")).new_page()
            log_in(page, site.url, "ann")
            _start(page, chance.sample(sentences, EDITS), reports, "quick" if options.quick else "careful")
            print("| | Median, s | Slowest, s |\n|---|---:|---:|")
            _print("An edit, from Enter to its verdict", _edits(page, edits))
            large = Path(folder) / "large.md"
            paragraphs = (" ".join(chance.sample(sentences, 5)) for _ in range(LARGE // 5))
            large.write_text("\n\n".join(paragraphs))
            pk, count = site.python(COPY.format(path=str(large))).split()
            _print(
                f"Opening a draft of {int(count):,} statements", _openings(page, f"{site.url}/drafts/{pk}/")
            )
            _print("An edit in that draft", _edits(page, [f"Also, {edit}" for edit in edits]))
        finally:
            site.close()


def _start(page: Page, sentences: list[str], reports: Path, checker: str) -> None:
    page.fill("#text", "\n\n".join(sentences))
    page.set_input_files("[name=sources]", sorted(reports.iterdir()))
    page.select_option("#checker", checker, force=True)
    page.click("#go")
    expect(page.locator("#draft")).to_have_attribute("data-state", "ready", timeout=1_800_000)


def _edits(page: Page, texts: list[str]) -> list[float]:
    """Half are true and half have a wrong figure. The first, which may load the sources, is left out."""
    times = []
    for place, text in enumerate(texts):
        text = re.sub(r"\b\d+\b", lambda found: str(int(found[0]) + 3), text, count=1) if place % 2 else text
        pk = page.locator(".sentence").nth(place).get_attribute("id")
        page.dblclick(f"#{pk}")
        page.fill(".editor textarea", text)
        began = time.perf_counter()
        page.keyboard.press("Enter")
        done = (
            "([pk, text]) => (({ dataset: d }) => d.text === text && d.outcome)(document.getElementById(pk))"
        )
        while not page.evaluate(done, [pk, text]):
            time.sleep(0.05)
        times.append(time.perf_counter() - began)
        expect(page.locator("#draft")).to_have_attribute("data-state", "ready", timeout=600_000)
    return times[1:]


def _openings(page: Page, url: str) -> list[float]:
    times = []
    for _ in range(7):
        page.goto("about:blank")
        began = time.perf_counter()
        page.goto(url)
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        times.append(time.perf_counter() - began)
    return times


def _print(what: str, times: list[float]) -> None:
    print(f"| {what} | {statistics.median(times):.2f} | {max(times):.2f} |", flush=True)


if __name__ == "__main__":
    main()

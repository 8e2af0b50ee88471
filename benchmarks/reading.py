"""How well and how fast files are read: small faulty files, saved web pages, dates and ordinary files."""

import argparse
import json
import re
import runpy
import tempfile
from collections import Counter
from collections.abc import Callable, Collection
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

import pypdfium2

import wherefrom
from benchmarks.importing import measure, source_texts, write_articles, write_files, write_posts
from tests.support.site import ROOT, Site
from wherefrom.errors import Refusal
from wherefrom.reading import read_corpus
from wherefrom.reading.dates import iso_date
from wherefrom.reading.options import Options
from wherefrom.text.sentences import EXTRACTABLE, split
from wherefrom.text.sources import SourceDocument

NOT_BOILERPLATE = ("prose", "list", "heading", "table", "code")


def sentences(documents: list[SourceDocument], kinds: Collection[str] | None = None) -> list[str]:
    spans = ((document.text, span) for document in documents for span in document.sentences)
    return [" ".join(text[s.start : s.end].split()) for text, s in spans if kinds is None or s.kind in kinds]


def faults(path: Path, expected: dict) -> list[str]:
    if "command" in expected:
        return study_faults(path, expected)
    documents = wherefrom.read(path)
    prose, everything = sentences(documents, EXTRACTABLE), sentences(documents)
    equals = str.startswith if expected.get("compare") == "startswith" else str.__eq__
    checks: dict[str, Callable[[str], bool]] = {
        "must_have_sentences": lambda text: any(equals(sentence, text) for sentence in prose),
        "must_have_within_a_sentence": lambda text: any(text in sentence for sentence in prose),
        "must_not_have": lambda text: not any(text in sentence for sentence in prose),
        "must_have_text": lambda text: any(text in sentence for sentence in everything),
    }
    found = [
        f"{key}: {text}" for key, holds in checks.items() for text in expected.get(key, []) if not holds(text)
    ]
    if "date" in expected and iso_date(documents[0].date) != expected["date"]:
        found.append(f"date: {documents[0].date!r}")
    topics = {document.topic for document in documents}
    if len({topic.casefold() for topic in topics}) < len(topics):
        notes = " ".join(read_corpus(path, Options(), path.name).notes())
        found += [f"topic not named: {topic}" for topic in topics if topic not in notes]
    return found


def study_faults(path: Path, expected: dict) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch, "home"))
        words = [{"FILE": path, "NAME": "study"}.get(word, word) for word in expected["command"].split()]
        if (done := site.run(*words, check=False)).returncode:
            return [done.stderr.strip()]
        stored = site.export("judgments", "study")[0]["judged_at"]
    is_right = datetime.fromisoformat(stored) == datetime.fromisoformat(expected["judged_at"])
    return [] if is_right else [f"judged_at: {stored}"]


def small_files(folder: Path) -> None:
    expected = json.loads((folder / "expected.json").read_text())
    passed = 0
    for name, checks in expected.items():
        try:
            found = faults(folder / name, checks)
        except Refusal as refusal:
            found = [str(refusal)]
        passed += not found
        for fault in found:
            print(f"{name}: {fault}")
    print(f"reading/: {passed} of {len(expected)}\n")


def words(texts: list[str]) -> Counter[str]:
    return Counter(re.findall(r"\w+", " ".join(texts).lower()))


def web_pages(folder: Path) -> None:
    print("| Page | Precision | Recall | Date | From |\n|---|---|---|---|---|")
    scores, dated, right, known = [], 0, 0, 0
    for path in sorted((folder / "html").glob("*.html")):
        expected = json.loads((folder / "expected" / f"{path.stem}.json").read_text())
        [page] = documents = wherefrom.read(path)
        article, prose = words([expected["text"]]), words(sentences(documents, EXTRACTABLE))
        kept = words(sentences(documents, NOT_BOILERPLATE))
        scores.append(
            ((prose & article).total() / max(prose.total(), 1), (kept & article).total() / article.total())
        )
        dated += bool(page.date)
        if expected.get("date"):
            known += 1
            right += iso_date(page.date) == iso_date(expected["date"])
        print(
            f"| {path.stem} | {scores[-1][0]:.3f} | {scores[-1][1]:.3f} | {page.date} | {page.date_source} |"
        )
    precision, recall = map(mean, zip(*scores, strict=True))
    found = f"{dated} of {len(scores)} | {right} of {known} as expected"
    print(f"| mean | {precision:.3f} | {recall:.3f} | {found} |\n")


def dates(folder: Path) -> None:
    for path in (folder / "wikinews.jsonl", folder / "threat-reports"):
        documents = wherefrom.read(path)
        sources = Counter(document.date_source or "none" for document in documents)
        print(f"Dates of {path.name}: {', '.join(f'{source} {count}' for source, count in sources.items())}")
    named = [(d, found[0]) for d in documents if (found := re.search(r"\d{4}-\d\d-\d\d", d.name))]
    print(
        f"{sum(iso_date(d.date) == day for d, day in named)} of {len(named)} agree with their file's name\n"
    )


def ordinary_files(folder: Path) -> None:
    for path in sorted(folder.iterdir()):
        try:
            documents = wherefrom.read(path)
            print(f"{path.name}: {len(sentences(documents))} sentences in {len(documents)} documents")
        except Refusal as refusal:
            print(f"{path.name}: refused. {refusal}")


def speed(data: Path, pages: int, sheets: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, report = Path(scratch, "pages"), Path(scratch, "report.pdf")
        folder.mkdir()
        for number, path in enumerate(islice(cycle(sorted(data.glob("pages/html/*.html"))), pages)):
            (folder / f"{number}.html").write_bytes(path.read_bytes())
        pdf, source = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(data / "files/multi-column.pdf")
        pdf.import_pages(source, list(islice(cycle(range(len(source))), sheets)))
        pdf.save(report)
        site = Site(Path(scratch, "home"))
        site.python("")
        print("\n| Import | Seconds | CPU seconds | Peak MB |\n|---|---:|---:|---:|")
        for name, path in ((f"{pages:,} web pages", folder), (f"A PDF of {sheets} pages", report)):
            figures = measure(site, "import", path, "--dataset", path.stem)[:3]
            print(f"| {name} | {' | '.join(figures)} |", flush=True)


def golden_rules(path: Path) -> None:
    cases = runpy.run_path(str(path))["GOLDEN_EN_RULES"]
    print(f"Golden Rules: {sum(split(text) == expected for text, expected in cases)} of {len(cases)}")


def against(data: Path, checkout: Path, megabytes: int) -> None:
    """The two versions take turns, and each one's best of two counts."""
    print("\n| Input | CPU seconds | The other checkout's | Ratio |\n|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        sites = [
            Site(Path(scratch, f"home{n}"), PYTHONPATH=str(root), PYTHONSAFEPATH="1")
            for n, root in enumerate((ROOT, checkout))
        ]
        for site in sites:
            site.python("")
        for write in (write_files, write_posts, write_articles):
            path = write(Path(scratch), source_texts(data), megabytes * 10**6)
            turns = [
                [float(measure(site, "import", path, "--dataset", f"{path.stem}{n}")[1]) for site in sites]
                for n in range(2)
            ]
            ours, theirs = map(min, zip(*turns, strict=True))
            print(f"| {path.name} | {ours} | {theirs} | {ours / theirs:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--quick", action="store_true", help="smaller inputs")
    parser.add_argument("--golden-rules", type=Path, metavar="FILE", help="pySBD's english_golden_rules.py")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="compare import speed with it")
    options = parser.parse_args()
    small_files(options.data / "reading")
    web_pages(options.data / "pages")
    dates(options.data / "corpora")
    ordinary_files(options.data / "files")
    if options.golden_rules:
        golden_rules(options.golden_rules)
    if options.against:
        against(options.data, options.against.resolve(), 2 if options.quick else 10)
    speed(options.data, *((100, 30) if options.quick else (1000, 300)))


if __name__ == "__main__":
    main()

"""Whether `compare` tells spoiled answers from real ones, and what it costs beside `verify`.

    python -m benchmarks.answers DATA [--answers N] [--model NAME] [--only variants|cost|memory|gate]

Times are processor seconds with the models loaded, unless a line says otherwise.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

import wherefrom
from benchmarks.answer_variants import VARIANTS, Line
from wherefrom.answers.citing import cited_text
from wherefrom.answers.comparison import CountedAnswer, compare_scores
from wherefrom.answers.reading import read_answers
from wherefrom.answers.scores import AnswerCounts
from wherefrom.answers.wording import gap_in_words, rate_in_words
from wherefrom.cli import own_command
from wherefrom.evidence.verdicts.choices import FAST_MODEL

T = TypeVar("T")
SMALL_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.answers", description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--quick", action="store_true", help="20 answers, and shorter trials")
    parser.add_argument("--answers", type=int, metavar="N", help="a seeded sample in place of all")
    parser.add_argument("--model", default=FAST_MODEL, metavar="NAME")
    parser.add_argument("--only", choices=["variants", "cost", "memory", "gate"])
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep the verdicts of the variants here")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the report of the variants here")
    options = parser.parse_args()
    lines = (options.data / "answers/expertqa.jsonl").read_text().splitlines()
    answers = [json.loads(line) | {"system": "real"} for line in lines]
    sample = random.Random(0).sample(answers, options.answers or (20 if options.quick else len(answers)))
    if options.only in (None, "variants"):
        variants(sample, options.model, options.cache, options.report)
    if options.only in (None, "cost"):
        with tempfile.TemporaryDirectory() as folder:
            cost(sample, options.model, Path(folder))
    if options.only in (None, "memory"):
        memory(answers, (200, 1000) if options.quick else (1000, 10_000))
    if options.only in (None, "gate"):
        gate(100 if options.quick else 500)
    print(f"Load on the machine: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


def cost(answers: list[Line], model: str, folder: Path) -> None:
    print(f"{len(answers)} answers, {model}", flush=True)
    _, loading = timed(lambda: wherefrom.verify("It rose.", ["It rose a lot."], model=model))
    read = read_answers(json.dumps(answers).encode(), "real.json")
    texts = [(cited_text(one).text, [passage.text for passage in one.passages], one.question) for one in read]
    _, verifying = timed(lambda: [wherefrom.verify(t, p, question=q, model=model) for t, p, q in texts])

    # The last twentieth is held back, to be the new answers of a rerun.
    old = answers[: round(0.95 * len(answers))]
    _, first = timed(lambda: wherefrom.compare(old, model=model, cache=folder))
    _, rerun = timed(lambda: wherefrom.compare(answers, model=model, cache=folder))
    whole = first + rerun
    print(f"verify {verifying:.0f} s, compare {whole:.0f} s: {whole / verifying:.2f} times")
    print(f"Rerun with 5% new: {rerun:.1f} s, {rerun / whole:.1%} of the whole run")
    print(f"With {loading:.1f} s to load the models: {(rerun + loading) / (whole + loading):.1%}", flush=True)


def variants(answers: list[Line], model: str, folder: Path | None, report: Path | None) -> None:
    print(f"{len(answers)} answers, {model}", flush=True)
    spoiled = [[one | {"system": name} for one in spoil(answers)] for name, spoil in VARIANTS.items()]
    comparison = wherefrom.compare(answers, *spoiled, model=model, cache=folder)
    for name, scores in comparison.systems.items():
        rates = (scores.supported, scores.citation_recall, scores.citation_precision)
        print(f"| {name} | {scores.statements} | {' | '.join(map(rate_in_words, rates))} |")
    for gap in comparison.differences:
        if gap.measure in ("supported", "citation_recall"):
            print(f"{gap.system}, {gap.measure}: {gap_in_words(gap)}: {gap.outcome}")
    if report:
        report.write_text(comparison.as_html())


def memory(answers: Sequence[Line], sizes: Sequence[int]) -> None:
    """Every line has its own question, and passages of full size. Four texts repeat, to spare the model."""
    shortest = sorted(answers, key=lambda answer: len(answer["answer"]))[20:24]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "answers.jsonl")
        for size in sizes:
            with path.open("w") as file:
                for number in range(size):
                    line = shortest[number % 4]
                    print(json.dumps(line | {"question": f"{line['question']} ({number})"}), file=file)
            command = own_command("compare", str(path), "--model", SMALL_MODEL, "--no-cache")
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
                _, status, used = os.wait4(child.pid, 0)
            if status:
                sys.exit("The command failed.")
            print(
                f"{size:,} answers, {path.stat().st_size / 10**6:.0f} MB: {used.ru_maxrss / 1000:.0f} MB of "
                f"memory, {used.ru_utime + used.ru_stime:.0f} s from the command's start",
                flush=True,
            )


def gate(trials: int) -> None:
    """Simulated answers of six statements. Half of an answer's quality is its question's."""
    rng = np.random.default_rng(0)

    def system(ease: np.ndarray, mean: float) -> list[CountedAnswer]:
        chances = mean + 0.15 * (ease + rng.uniform(-1, 1, len(ease)))
        answers = []
        for question, chance in enumerate(np.clip(chances, 0, 1)):
            size = 6 * int(rng.random() > 0.05)
            backed = rng.binomial(supported := rng.binomial(size, chance), 0.8)
            counts = AnswerCounts(size, supported, 0, 0, backed, size, backed, size, 0, 0, 0, size, 20 * size)
            answers.append(CountedAnswer(str(question), counts, question))
        return answers

    for questions in (30, 100, 300):
        shares = []
        for drop in (0, 0.05, 0.1, 0.2):
            failed = 0
            for _ in range(trials):
                ease = rng.uniform(-1, 1, questions)
                comparison = compare_scores({"old": system(ease, 0.7), "new": system(ease, 0.7 - drop)})
                failed += bool(comparison.failures(fail_if_worse=True))
            shares.append(f"{failed / trials:.0%} at a drop of {100 * drop:.0f}")
        print(f"{questions} questions: the gate fails {', '.join(shares)}", flush=True)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.process_time()
    return work(), time.process_time() - started


if __name__ == "__main__":
    main()

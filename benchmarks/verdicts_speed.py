"""What verdicts cost: a draft against ten articles, SummaC beside them, memory, and 50,000 sentences.

python -m benchmarks.verdicts_speed DATA [--quick] [--fast]
"""

import argparse
import random
import resource
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.attribution_data import print_header, print_row
from benchmarks.verdicts_data import PLANTED, corpus, planted_in, shelf_of
from wherefrom.evidence import nli, recipes
from wherefrom.evidence.base import Citable
from wherefrom.evidence.verdicts.checker import Checker, sentences_of
from wherefrom.evidence.verdicts.choices import verdict_settings
from wherefrom.evidence.verdicts.records import Claim
from wherefrom.models import hub, neural
from wherefrom.text.sources import SourceDocument, sources_of

TOPIC = "wikinews:M000"
# SummaC reads every pair, so its cost for all sentences follows from its cost for a sample of them.
SUMMAC_PAIRS = 60


def draft(checker: Checker, claims: Sequence[Claim], documents: Sequence[SourceDocument]) -> float:
    """Nothing is stored beforehand. Returns the CPU seconds."""
    start, cpu = time.perf_counter(), time.process_time()
    waits = [time.perf_counter() - start for _ in checker.check(claims, shelf_of(checker, documents))]
    spent = time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print_header("Statements", "Seconds to the first verdict", "To the last", "CPU seconds", "Peak GB")
    print_row(len(claims), waits[0], waits[-1], spent, peak)
    return spent


def scale(settings: dict[str, str], claims: Sequence[Claim], data: Path, sizes: Sequence[int]) -> None:
    """The topic among other news. Vectors are stored by a first pass; the model's readings never are."""
    own = [document.text for document in corpus(data, TOPIC)]
    others = [document.text for document in corpus(data, "multinews.jsonl")]
    # When the other news runs out its words are shuffled, so that no sentence comes twice.
    filler, chance = [one.text.split() for one in sentences_of(others)], random.Random(0)
    print_header("Source sentences", "CPU seconds to index", "To check", "Times the first")
    costs = []
    for size in sizes:
        sources = sentences_of(own)
        for place in range(len(sources), size):
            words = filler[place % len(filler)]
            text = " ".join(words if place < len(filler) else chance.sample(words, len(words)))
            sources.append(sources[0]._replace(id=place, document_id=len(own) + place // 25, text=text))
        with tempfile.TemporaryDirectory() as folder:
            checker = Checker(settings, Path(folder))
            stored = checker.prepare(sources)
            for claim in claims:
                stored.search(claim.text)
            start = time.process_time()
            shelf = checker.prepare(sources)
            indexed = time.process_time()
            list(checker.check(claims, shelf))
            costs.append(time.process_time() - start)
        print_row(len(sources), indexed - start, costs[-1] - (indexed - start), costs[-1] / costs[0])


def summac(claims: Sequence[Claim], documents: Sequence[SourceDocument], spent: float) -> None:
    scorer = neural.load(neural.Entailer, *hub.locate(recipes.DEFAULT_MODELS["nli"]), False)
    texts = [source.text for source in sources_of(documents) if len(source.text) > nli.TOO_SHORT]
    chance, cost = random.Random(0), 0.0
    for claim in chance.sample(list(claims), 3):
        sample = chance.sample(texts, SUMMAC_PAIRS // 3)
        start = time.process_time()
        nli.summac([claim.text], Citable(sample, [0] * len(sample)), scorer)
        cost += (time.process_time() - start) / SUMMAC_PAIRS
    whole = cost * len(texts) * len(claims)
    print_header("Pairs", "SummaC's CPU seconds, from a sample", "Times those of verdicts")
    print_row(len(texts) * len(claims), whole, whole / spent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true", help="ten statements and 5,000 sentences")
    parser.add_argument("--fast", action="store_true", help="the smaller model")
    options = parser.parse_args()
    settings, documents = verdict_settings(fast=options.fast), corpus(options.data, TOPIC)
    statements = [one.statement for one in planted_in(PLANTED) if one.sources == TOPIC]
    claims = [Claim(text) for text in random.Random(0).sample(statements, 10 if options.quick else 40)]
    spent = draft(Checker(settings), claims, documents)
    scale(settings, claims[:10], options.data, (500, 5_000 if options.quick else 50_000))
    summac(claims, documents, spent)


if __name__ == "__main__":
    main()

"""Extracts against lead and LexRank, and their speed.

python -m benchmarks.summaries DATA [--quick]
"""

import argparse
import json
import random
import resource
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.support.site import Site
from wherefrom.reading.records import MAX_DOCUMENT_CHARACTERS
from wherefrom.stats.means import estimate
from wherefrom.summarizing.extraction.extracts import extract
from wherefrom.summarizing.metrics.rouge import rouge_n
from wherefrom.text.blocks import is_terminated
from wherefrom.text.sentences import EXTRACTABLE, cut
from wherefrom.text.words import stems


class CutSentence(NamedTuple):
    document_id: int
    text: str
    kind: str
    is_snippet: bool = False


def read(*paths):
    """Each topic's sentences and its references' stems."""
    topics = []
    for topic in (json.loads(line) for path in paths for line in path.read_text().splitlines()):
        texts = enumerate(map(text_of, topic["documents"]))
        sentences = [
            CutSentence(n, text[start:end], kind) for n, text in texts for start, end, kind in cut(text)
        ]
        topics.append((sentences, [stems(text_of(summary)) for summary in topic["summaries"]]))
    return topics


def text_of(record):
    return record.get("text") or "\n\n".join(record["sentences"])


def candidates(sentences):
    """The baselines get the same help as the extract: prose alone, six words or more, no repeats."""
    first = {}
    for sentence in sentences:
        if sentence.kind in EXTRACTABLE and len(sentence.text.split()) >= 6:
            first.setdefault(sentence.text, sentence)
    return list(first.values())


def fill(ranked, budget):
    chosen, left = [], budget + 1
    for sentence in ranked:
        if len(sentence.text) < left:
            chosen.append(sentence)
            left -= len(sentence.text) + 1
    return chosen


def lead(sentences, budget):
    """Each document's next sentence in turn."""
    turns, taken = {}, defaultdict(int)
    for sentence in candidates(sentences):
        turns[sentence] = taken[sentence.document_id]
        taken[sentence.document_id] += 1
    return fill(sorted(turns, key=turns.get), budget)


def lexrank(sentences, budget):
    """Continuous LexRank (Erkan and Radev 2004), passing over a sentence that is much like a better one."""
    sentences = candidates(sentences)
    vectors = TfidfVectorizer(analyzer=stems).fit_transform([sentence.text for sentence in sentences])
    likeness = (vectors @ vectors.T).toarray() + 1e-9
    walk, rank = likeness / likeness.sum(axis=1, keepdims=True), np.ones(len(sentences))
    for _ in range(50):
        rank = 0.15 + 0.85 * rank @ walk
    order = []
    for index in np.argsort(-rank, kind="stable"):
        if not (likeness[index, order] > 0.5).any():
            order.append(index)
    return fill([sentences[index] for index in order], budget)


def rouge_2(method, topics, budget):
    scores = []
    for sentences, references in topics:
        summary = stems(" ".join(sentence.text for sentence in method(sentences, budget)))
        scores.append(100 * max(rouge_n(reference, summary, 2).f1 for reference in references))
    return np.array(scores)


def quality(data):
    news = read(data / "corpora/multinews.jsonl")
    sets = [
        ("Multi-News, the half that the weights were fitted on", news[::2], 1200),
        ("Multi-News, held out", news[1::2], 1200),
        ("Multi-News, held out", news[1::2], 600),
        ("Multi-News, all", news, 1200),
        ("Wikinews, held out", read(data / "corpora/wikinews.jsonl"), 1500),
        (
            "Search answers, held out",
            read(data / "gold/answers.jsonl", data / "gold-extra/answers.jsonl"),
            400,
        ),
    ]
    print("| Topics | n | Budget | Extract | Lead | LexRank | Over lead | Over LexRank | CPU s a topic |")
    print("|---" * 9 + "|")
    for name, topics, budget in sets:
        start = time.process_time()
        ours = rouge_2(extract, topics, budget)
        seconds = (time.process_time() - start) / len(topics)
        others = [rouge_2(method, topics, budget) for method in (lead, lexrank)]
        means = [f"{fmean(scores):.1f}" for scores in (ours, *others)]
        gaps = [
            "{mean:+.1f} ({low:+.1f} to {high:+.1f})".format(**estimate(ours - o, -100, 100)) for o in others
        ]
        print("|", " | ".join([name, str(len(topics)), f"{budget:,}", *means, *gaps, f"{seconds:.3f}"]), "|")


def spliced(sentences, chance):
    first, second = chance.sample(sentences, 2)
    return " ".join(first[: len(first) // 2 + 1] + second[len(second) // 2 :])


def long_document(data, size):
    """Paragraphs of distinct sentences, each spliced from two of news, Wikipedia or web pages."""
    topics = read(*data.glob("corpora/*.jsonl"), *data.glob("gold*/*.jsonl"))
    real = [sentence.text.split() for sentences, _ in topics for sentence in candidates(sentences)]
    real = [words for words in real if is_terminated(words[-1])]
    chance, paragraphs, length = random.Random(0), [], 0
    while length < size:
        paragraphs.append(" ".join(spliced(real, chance) for _ in range(chance.randint(1, 6))))
        length += len(paragraphs[-1]) + 2
    return [{"id": "long", "text": "\n\n".join(paragraphs)[:size]}]


def snippets(data, count):
    """Distinct posts, each spliced from halves of two real crisis facts."""
    events = json.loads((data / "corpora/crisisfacts/CrisisFACTs-2022.facts.json").read_text())
    facts = [fact["fact"].split() for event in events for fact in event["allFacts"]]
    chance, posts = random.Random(0), {}
    while len(posts) < count:
        posts[spliced(facts, chance)] = None
    return [{"id": f"s{n}", "text": post, "stream": "posts"} for n, post in enumerate(posts)]


def speed(data, quick):
    topics = {f"{count:,} snippets": snippets(data, count) for count in ([5000] if quick else [5000, 50_000])}
    size = MAX_DOCUMENT_CHARACTERS // (10 if quick else 1)
    topics[f"One document of {size:,} characters"] = long_document(data, size)
    print("\n| Topic | `wherefrom summarize`, CPU s | Wall s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        site, file = Site(Path(folder, "home")), Path(folder, "posts.jsonl")
        for number, (name, documents) in enumerate(topics.items()):
            file.write_text(json.dumps({"topic": "stream", "documents": documents}))
            site.run("import", file, "--dataset", number)
            cpu, wall = children_seconds(), time.perf_counter()
            site.run("summarize", number, "--method", "extractive")
            print(f"| {name} | {children_seconds() - cpu:.1f} | {time.perf_counter() - wall:.1f} |")


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    quality(arguments.data)
    speed(arguments.data, arguments.quick)

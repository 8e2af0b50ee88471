from collections.abc import Sequence
from itertools import pairwise

from corpus.sentences import EXTRACTABLE
from summaries.extraction.coverage import Coverage
from summaries.extraction.weights import weigh
from summaries.words import length, stems


def extract(sources, budget: int, unit: str = "characters"):
    sources = [s for s in sources if s.text.strip() and (s.kind in EXTRACTABLE or s.is_snippet)]
    stemmed = [stems(s.text) for s in sources]
    weights = weigh(stemmed, [s.document_id for s in sources])
    index = {pair: n for n, pair in enumerate(weights)}
    terms = [list({index[pair] for pair in pairwise(s)}) for s in stemmed]
    space = unit == "characters"
    costs = [length(s.text, unit) + space for s in sources]
    return [sources[n] for n in Coverage(terms, costs, list(weights.values())).solve(budget + space)]


def most_important_first(sources):
    return list(sources)

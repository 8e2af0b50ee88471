"""Finding the source sentences that bear on a statement, for it or against it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from itertools import groupby
from threading import Lock

import numpy as np

from wherefrom.evidence.embedding import Vectors
from wherefrom.evidence.lexical import WordIndex
from wherefrom.evidence.verdicts.claims import plain
from wherefrom.evidence.verdicts.clauses import clauses
from wherefrom.evidence.verdicts.records import Objection, Origin, Part
from wherefrom.models.arrays import Floats
from wherefrom.text.references import leans_back, names
from wherefrom.text.sources import Source

# Sources of up to this many sentences are all embedded. Of more, only those that share most words are.
EMBED_ALL, EMBED_EACH = 1000, 100
CANDIDATES = 60
# A fact still needs a source when half of the sentences repeat it.
LEAST_IDF = 1.5
# A sentence joins the core while it adds this share of the statement's words.
LEAST_GAIN, LARGEST_CORE = 0.06, 5
WIDE_WORDS = 190
# What it costs a sentence that its document never mentions whom the statement is about.
NAMES_MISSING = 1.5
# A sentence of a second document must be this like the statement, and not just have one of its words.
LEAST_JOINING_COSINE = 0.3
_STRETCH = re.compile(r"[;,] | (?:and|but|while|whereas|after|before|than) ")
# The embedder uses every core by itself, and two threads would embed the same sentences.
_EMBEDDING = Lock()
_SPEAKER = re.compile(r"[A-Z][\w.'-]*(?: [\w.'()-]+){0,3}:(?=\s|$)")


class Shelf:
    """A set of sources, indexed once for any number of statements. A sentence is known by its place."""

    def __init__(self, sources: Iterable[Source], origins: Mapping[int, Origin], vectors: Vectors) -> None:
        self.sources = [one for one in sources if any(map(str.isalnum, one.text))]
        self.origins, self.vectors = origins, vectors
        self.texts: list[str] = []
        firsts: list[int] = []
        for _, group in groupby(self.sources, lambda source: source.document_id):
            texts = _with_speakers([plain(source.text) or source.text for source in group])
            firsts += [len(self.texts)] * len(texts)
            self.texts += texts
        # The place at which each sentence's document begins.
        self.firsts = np.array(firsts)
        # What looks like a page's furniture may still be the only sentence that says a thing.
        self.handicaps = np.array([one.kind == "boilerplate" for one in self.sources], np.float32) / 2
        self._posts = np.array([one.is_snippet for one in self.sources], np.float32)
        self.index = WordIndex(self.texts)
        self._embedded: dict[int, Floats] = {}

    def origin(self, place: int) -> Origin:
        return self.origins.get(self.sources[place].document_id, Origin())

    def day(self, place: int) -> date | None:
        """The day of a sentence's document."""
        try:
            return date.fromisoformat(self.origin(place).date[:10])
        except ValueError:
            return None

    def moment(self, place: int) -> datetime:
        """For sorting. An undated document comes first, and one with no hour opens its day."""
        try:
            found = datetime.fromisoformat(self.origin(place).date)
        except ValueError:
            found = datetime.combine(self.day(place) or date.min, datetime.min.time())
        return found if found.tzinfo else found.replace(tzinfo=UTC)

    def precedes(self, place: int, other: int) -> bool:
        """Whether one's document is known to be older than the other's. Hours count if both have them."""
        first, second = self.day(place), self.day(other)
        if not first or not second:
            return False
        moments = self.moment(place), self.moment(other)
        timed = all(moment.time() != datetime.min.time() for moment in moments)
        return moments[0] < moments[1] if timed else first < second

    def objection(self, place: int, opening: str, part: Part | None, replacement: str) -> Objection:
        reason = f"{opening} {replacement or 'otherwise'}"
        return Objection(self.sources[place], self.origin(place).date, reason, part, replacement)

    def search(self, statement: str) -> "Leads":
        columns = self.index.find(statement)
        bm25 = self.index.bm25(columns)
        everything = len(self.texts) <= EMBED_ALL
        places = np.arange(len(bm25)) if everything else np.argsort(-bm25, kind="stable")[:EMBED_EACH]
        cosine = np.zeros_like(bm25)
        with _EMBEDDING:
            cosine[places] = self._vectors(places.tolist()) @ self.vectors.of_statements([statement])[0]
        weights = np.maximum(self.index.idf[columns], LEAST_IDF)
        holds = self.index.counts[:, columns].toarray() > 0
        named = self._named(statement)
        nearness = bm25 + 1.5 * cosine - self.handicaps - NAMES_MISSING * (named.max() - named)
        weights /= max(weights.sum(), 1)
        return Leads(self, statement, holds, weights, cosine, nearness, named)

    def is_name(self, capitalised: str, statement: str) -> bool:
        """Not if it has its capital only for coming first, as "Police" and "Builders" do."""
        if not (statement.startswith(capitalised) and capitalised.istitle()) or " " in capitalised:
            return True
        holders = (self.texts[place] for place in self.holders(capitalised)[:CANDIDATES])
        return not (capitalised.endswith(("s", "ly")) or any(capitalised.lower() in one for one in holders))

    def holders(self, words: str) -> list[int]:
        """The sentences that have any of these words."""
        return np.unique(self.index.counts[:, self.index.find(words)].tocoo().row).tolist()

    def _named(self, statement: str) -> Floats:
        """For each sentence, the best share of one stretch's names that its document has."""
        shares = []
        for stretch in _STRETCH.split(statement):
            found = (self.holders(name.text) for name in names(stretch) if self.is_name(name.text, statement))
            if known := [np.isin(self.firsts, self.firsts[places]) for places in found if places]:
                shares.append(np.mean(known, axis=0))
        # A post is too short to say what it is about.
        best = np.max(shares, axis=0) if shares else np.ones(len(self.texts))
        return np.maximum(best, self._posts).astype(np.float32)

    def with_antecedents(self, places: Iterable[int]) -> list[int]:
        """In reading order, with what each sentence needs: the one that "he" points to, or a table's head."""
        needed = set()
        for place in places:
            needed.add(place)
            first, before = self.firsts[place], place
            if self.sources[place].kind == "table":
                while before > first and self.sources[before - 1].kind == "table":
                    before -= 1
            elif place > first and leans_back(self.texts[place]):
                before -= 1
            needed.add(before)
        return sorted(needed)

    def passage(self, places: Iterable[int]) -> str:
        """One text for a model, which must not take two documents for one story."""
        parts = []
        for first, own in groupby(sorted(set(places)), self.firsts.__getitem__):
            title = self.origin(first).title
            texts = dict.fromkeys([*([title] if title else []), *(self.texts[place] for place in own)])
            parts.append(" ".join(f"{text}." if text[-1].isalnum() else text for text in texts))
        return " Another report: ".join(parts)

    def _vectors(self, places: list[int]) -> Floats:
        if missing := [place for place in places if place not in self._embedded]:
            self._embedded.update(
                zip(missing, self.vectors.of([self.texts[i] for i in missing]), strict=True)
            )
        return np.stack([self._embedded[place] for place in places])


@dataclass(frozen=True)
class Leads:
    """How each sentence compares with one statement. `holds` has a column for each term of the statement."""

    shelf: Shelf
    statement: str
    holds: Floats
    weights: Floats
    cosine: Floats
    nearness: Floats
    named: Floats

    @cached_property
    def nearest(self) -> list[int]:
        return np.argsort(-self.nearness, kind="stable")[:CANDIDATES].tolist()

    def cover(self, places: Sequence[int]) -> float:
        """The share of the statement's words that these sentences hold. Rare words weigh more."""
        return float(self.holds[list(places)].any(axis=0) @ self.weights)

    def core(self, without: Iterable[int] = ()) -> list[int]:
        """The few sentences that together say most of the statement, best first."""
        chosen: list[int] = []
        barred = list(without)
        while len(chosen) < LARGEST_CORE and (place := self._next(chosen, barred)) is not None:
            if chosen and self.cover([*chosen, place]) - self.cover(chosen) < LEAST_GAIN:
                break
            chosen.append(place)
        return chosen

    def wide(self, core: Sequence[int], without: Iterable[int] = ()) -> list[int]:
        """The core, its document's opening, the next best sentences, and the best for each clause."""
        opening, barred = int(self.shelf.firsts[core[0]]), list(without)
        chosen = [*core] if opening in barred else [*core, opening]
        while (place := self._next(chosen, barred)) is not None:
            more = self.shelf.with_antecedents([*chosen, place])
            if len(self.shelf.passage(more).split()) > WIDE_WORDS:
                break
            chosen.append(place)
        return self.shelf.with_antecedents([*chosen, *self.by_clause(barred)])

    def by_clause(self, without: Sequence[int] = ()) -> list[int]:
        """The best sentence for each clause. Reworded, a clause can be lost among the others' words."""
        firsts = ((own, place) for _, own in self._clauses for place in own.core(without)[:1])
        return [
            place for own, place in firsts if own.named[place] and own.cosine[place] >= LEAST_JOINING_COSINE
        ]

    def about(self, offset: int) -> "Leads":
        """Those of the clause that has this character of the statement."""
        return next((own for end, own in self._clauses if offset < end), self)

    @cached_property
    def _clauses(self) -> list[tuple[int, "Leads"]]:
        found = clauses(self.statement)
        return [(clause.end, self.shelf.search(clause.text)) for clause in found if len(found) > 1]

    def _next(self, chosen: list[int], barred: list[int]) -> int | None:
        gain = self.holds @ (self.weights * ~self.holds[chosen].any(axis=0))
        worth = 3 * gain + 0.5 * self.nearness
        firsts = self.shelf.firsts
        begun = np.isin(firsts, firsts[chosen])
        worth[begun] += 0.3
        if chosen:
            # Two documents about different actors would be read as one story: "A" from here, "did it" there.
            joins = (np.minimum(self.named, self.named[chosen[0]]) == 1) & (
                self.cosine >= LEAST_JOINING_COSINE
            )
            worth[~begun & ~joins] = -np.inf
        beside = {near for place in chosen for near in (place - 1, place + 1) if 0 <= near < len(firsts)}
        worth[list(beside)] += 0.15
        worth[chosen + barred] = -np.inf
        return int(worth.argmax()) if np.isfinite(worth.max()) else None


def _with_speakers(texts: list[str]) -> list[str]:
    """In a transcript, only the first sentence of a turn names its speaker. This gives the name to each."""
    labels = [found[0] if (found := _SPEAKER.match(text)) else "" for text in texts]
    turns = Counter(filter(None, labels))
    if sum(count > 1 for count in turns.values()) < 2 or turns.total() < max(2 * len(turns), len(texts) / 12):
        return texts
    spoken, speaker = [], ""
    for text, label in zip(texts, labels, strict=True):
        speaker = label or speaker
        spoken.append(text if label else f"{speaker} {text}".lstrip())
    return spoken

"""Checking one answer's statements and citations. The citation scores follow ALCE (Gao et al. 2023)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from wherefrom.answers.cache import VerdictCache, digest
from wherefrom.answers.declining import claim_starts
from wherefrom.answers.records import CitedSentence, CitedText, RetrievedPassage
from wherefrom.answers.scores import AnswerScore, SentenceScore
from wherefrom.evidence.verdicts.checker import Checker, sentences_of
from wherefrom.evidence.verdicts.claims import claims_of, claims_something, standalone
from wherefrom.evidence.verdicts.records import Claim, Origin, Part, Ruling
from wherefrom.evidence.verdicts.searching import Shelf
from wherefrom.text.sources import Source
from wherefrom.text.words import words

Places = frozenset[int]
UNREAD = "The judge gave no verdict on the passages that it cites."


def score_answer(
    checker: Checker,
    question: str,
    text: CitedText,
    passages: Sequence[RetrievedPassage],
    cache: VerdictCache | None = None,
) -> AnswerScore:
    """Works in the caller's thread: `checker.in_order` spreads answers over the cores."""
    evidence = _Evidence(checker, passages, cache)
    claims = list(claims_of(((one.text, one.kind) for one in text.sentences), question))
    scores = tuple(map(evidence.score, text.sentences, claims, claim_starts(claims)))
    return AnswerScore(scores, len(words(text.text)))


class _NoVerdict(Exception):
    pass


class _Evidence:
    """One answer's passages. Nothing is cut or indexed until a verdict is missing from the cache."""

    def __init__(
        self, checker: Checker, passages: Sequence[RetrievedPassage], cache: VerdictCache | None
    ) -> None:
        self.checker, self.passages, self.cache = checker, passages, cache
        self.digests = [digest(one.text, one.title, one.date) for one in passages]
        self.everything = frozenset(range(len(passages)))
        self.shelves: dict[Places, Shelf] = {}

    def score(self, sentence: CitedSentence, claim: Claim, start: int | None) -> SentenceScore:
        citations = self._citations(sentence.cited)
        score = SentenceScore(
            Ruling("not_checked"), start is None, len(citations) + len(sentence.bad), len(sentence.bad)
        )
        if start is None or not claims_something(claim := replace(claim, text=claim.text[start:])):
            return score
        ruling = self._ruling(claim)
        score = replace(score, ruling=_shifted(ruling, start))
        if ruling.verdict == "not_checked" or sentence.bad or not citations:
            return score
        known = {self.everything: ruling.verdict == "supported", Places(): False}

        def supports(places: Places) -> bool:
            if places not in known:
                known[places] = self._supports(claim, places)
            return known[places]

        cited = frozenset(sentence.cited)
        try:
            if not supports(cited):
                return score
            earned = tuple(min(one) for one in citations if supports(one) or not supports(cited - one))
        except _NoVerdict:
            return replace(score, ruling=Ruling("not_checked", note=UNREAD))
        return replace(score, backed=True, earned=earned)

    def _citations(self, cited: Iterable[int]) -> list[Places]:
        """Passages that share an id are one citation."""
        groups: dict[str | int, set[int]] = {}
        for place in cited:
            groups.setdefault(self.passages[place].id or place, set()).add(place)
        return list(map(frozenset, groups.values()))

    def _ruling(self, claim: Claim) -> Ruling:
        def decide() -> Ruling:
            return self.checker.check_one(claim, self._shelf(self.everything))

        about = ("verdict", claim.text, standalone(claim), self.digests)
        return self.cache.ruling(about, decide) if self.cache else decide()

    def _supports(self, claim: Claim, places: Places) -> bool:
        def decide() -> Ruling:
            chance = self.checker.support(claim, self._shelf(places))
            if chance is None:
                return Ruling("not_checked")
            return Ruling("supported" if chance >= 0.5 else "unsupported", chance)

        about = ("support", standalone(claim), [self.digests[place] for place in sorted(places)])
        ruling = self.cache.ruling(about, decide) if self.cache else decide()
        # To a local model, a passage in a language that it cannot read gives no support.
        if ruling.verdict == "not_checked" and self.checker.settings["judge"] == "endpoint":
            raise _NoVerdict
        return ruling.verdict == "supported"

    def _shelf(self, places: Places) -> Shelf:
        if places not in self.shelves:
            origins = {at: Origin(self.passages[at].title, self.passages[at].date) for at in places}
            sources = [source for source in self._sources if source.document_id in places]
            self.shelves[places] = self.checker.prepare(sources, origins)
        return self.shelves[places]

    @cached_property
    def _sources(self) -> list[Source]:
        return sentences_of(passage.text for passage in self.passages)


def _shifted(ruling: Ruling, by: int) -> Ruling:
    def moved(part: Part | None) -> Part | None:
        return part and Part(part.start + by, part.end + by)

    conflicts = tuple(replace(one, part=moved(one.part)) for one in ruling.conflicts)
    return replace(ruling, conflicts=conflicts, unsupported=moved(ruling.unsupported))

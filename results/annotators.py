"""How far annotators agree, and who stands apart from colleagues who judged the same items."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from results.answers import NOT_ASKED, Answers, crosstab
from results.figures import (
    Agreement,
    AnnotatorFigures,
    CheckScore,
    Coefficients,
    PairAgreement,
    PeerAgreement,
    Share,
    SupportCoefficients,
)
from wherefrom.stats import agreement as coefficients

# Pairs grow with the square of the team, so a crowd is represented by its busiest members.
MAX_PEOPLE_IN_PAIRS = 30
# A flag needs this many judgments, and a gap of this many standard errors.
FLAG_JUDGMENTS = 10
FLAG_ERRORS = 3
# A flag also needs a gap that matters, since a large study makes every small one certain.
REFUTE_GAP = 0.1
LABEL_GAP = 0.2
HASTE = 1 / 3
CHECK_SCORE = 0.75


def agreement(answers: Answers) -> Agreement:
    # Unclear, the last label, has no place on the scale.
    ordinal = answers.support[:, :-1]
    support = SupportCoefficients(
        **vars(_coefficients(answers.support, _pairs(answers, "support"))),
        ordinal_alpha=coefficients.krippendorff_alpha(ordinal, ordinal=True),
        ordinal_items=len(coefficients.comparable(ordinal)),
        ordinal_undefined=coefficients.why_undefined(ordinal),
    )
    refute = _coefficients(answers.refute, _pairs(answers, "refute"))
    unasked = len(answers) and not answers.refute.any()
    return Agreement(support, replace(refute, undefined="Nobody was asked.") if unasked else refute)


def _coefficients(votes: np.ndarray, pairs: list[PairAgreement]) -> Coefficients:
    votes = votes[votes.any(axis=1)]
    compared = coefficients.comparable(votes)
    return Coefficients(
        alpha=coefficients.krippendorff_alpha(votes),
        fleiss=coefficients.fleiss_kappa(votes),
        ac1=coefficients.gwet_ac1(votes),
        observed=coefficients.observed_agreement(votes),
        items=len(compared),
        judgments=int(compared.sum()),
        undefined=coefficients.why_undefined(votes),
        pairs=pairs,
    )


def _pairs(answers: Answers, question: str) -> list[PairAgreement]:
    rows = answers.rows[answers.sizes[answers.rows["item"]] >= 2]
    people, workloads = np.unique(rows["person"], return_counts=True)
    people = np.sort(people[np.argsort(-workloads, kind="stable")[:MAX_PEOPLE_IN_PAIRS]])
    rows = rows[np.isin(rows["person"], people)]
    items, places = np.unique(rows["item"], return_inverse=True)
    labels = np.full((len(items), len(people)), NOT_ASKED, np.int8)
    labels[places, np.searchsorted(people, rows["person"])] = rows[question]
    names = [answers.people[person] for person in people]
    pairs = coefficients.cohen_kappas(labels)
    return [PairAgreement(names[pair.first], names[pair.second], *pair[2:]) for pair in pairs]


class Contrast(NamedTuple):
    """By person: how often they gave an answer, and how often colleagues did on the same items."""

    own: np.ndarray
    colleagues: np.ndarray
    certain: np.ndarray
    # Measured from the median person, so that one outlier does not make outliers of the rest.
    gap: np.ndarray


class Peers:
    """The answers to one question, on items where somebody else answered it too."""

    def __init__(self, answers: Answers, votes: np.ndarray, question: str) -> None:
        others = votes.sum(axis=1)[answers.rows["item"]] - 1
        shared = (others > 0) & (answers.rows[question] != NOT_ASKED)
        self.rows, self.others = answers.rows[shared], others[shared]
        self.votes, self.given = votes, self.rows[question]
        self.counts = np.bincount(self.rows["person"], minlength=len(answers.people))
        self.agreeing = self.mean((votes[self.rows["item"], self.given] - 1) / self.others)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows["person"], values, len(self.counts)) / np.maximum(self.counts, 1)

    def agreement_of(self, person: int) -> float | None:
        return float(self.agreeing[person]) if self.counts[person] else None

    def median(self, by_person: np.ndarray) -> float:
        return float(np.median(by_person[self.counts > 0])) if len(self.rows) else 0.0

    def contrast(self, answer: int) -> Contrast:
        own = (self.given == answer).astype(float)
        theirs = (self.votes[self.rows["item"], answer] - own) / self.others
        gap = self.mean(own - theirs)
        certain = self.counts * gap**2 > FLAG_ERRORS**2 * self.mean((own - theirs) ** 2)
        return Contrast(self.mean(own), self.mean(theirs), certain, gap - self.median(gap))


def annotators(answers: Answers, label_names: dict[str, str]) -> list[AnnotatorFigures]:
    """Everyone who has answered, by name."""
    size = len(answers.people)
    support, refute = Peers(answers, answers.support, "support"), Peers(answers, answers.refute, "refute")
    checks = crosstab(answers.checks["person"], answers.passed.astype(int), size, 2)
    labels = {name: support.contrast(n) for n, name in enumerate(label_names.values())}
    refuting, usual = refute.contrast(1), support.median(support.agreeing)
    rows = answers.rows[np.argsort(answers.rows["person"], kind="stable")]
    people = []
    for person, own in enumerate(np.split(rows, np.searchsorted(rows["person"], np.arange(1, size)))[:size]):
        if not len(own) and not checks[person].any():
            continue
        name, compared = answers.people[person], int(support.counts[person])
        flags = _refute_flags(refuting, person) + _label_flags(labels, person)
        flags += _agreement_flags(support.agreeing[person], usual, compared)
        seconds = own["seconds"][~np.isnan(own["seconds"])]
        figures = AnnotatorFigures(
            name=name,
            coordinator=name in answers.coordinators,
            groups=[answers.groups[group] for group in np.unique(own["group"])],
            judgments=len(own),
            support={label: _share(own["support"] == n) for n, label in enumerate(answers.labels)},
            refute=_share(own["refute"][own["refute"] != NOT_ASKED]),
            median_seconds=float(np.median(seconds)) if len(seconds) else None,
            checks=CheckScore(int(checks[person, 1]), int(checks[person].sum())),
            agreement=PeerAgreement(support.agreement_of(person), refute.agreement_of(person), compared),
            flags=flags if compared >= FLAG_JUDGMENTS else [],
        )
        people.append(figures)
    _flag_inattention(people)
    return people


def _share(hits: np.ndarray) -> Share:
    count = int(hits.sum())
    return Share(count, count / len(hits) if len(hits) else None)


def _refute_flags(contrast: Contrast, person: int) -> list[str]:
    own, colleagues = contrast.own[person], contrast.colleagues[person]
    if contrast.certain[person] and (own == 0 or abs(contrast.gap[person]) >= REFUTE_GAP):
        return [f"Marks a refutation on {own:.0%} of shared items, against {colleagues:.0%} for colleagues."]
    return []


def _label_flags(contrasts: dict[str, Contrast], person: int) -> list[str]:
    """Only the widest gap, since more of one label is always less of another."""
    name, contrast = max(contrasts.items(), key=lambda each: round(abs(each[1].gap[person]), 9))
    own, colleagues = contrast.own[person], contrast.colleagues[person]
    if contrast.certain[person] and abs(contrast.gap[person]) >= LABEL_GAP:
        return [f"Answers {name} on {own:.0%} of shared items, against {colleagues:.0%} for colleagues."]
    return []


def _agreement_flags(own: float, usual: float, compared: int) -> list[str]:
    error = np.sqrt(usual * (1 - usual) / max(compared, 1))
    if usual - own >= max(LABEL_GAP, FLAG_ERRORS * error):
        return [f"Agrees with colleagues on support {own:.0%} of the time, where {usual:.0%} is usual."]
    return []


def _flag_inattention(people: list[AnnotatorFigures]) -> None:
    busy = [person for person in people if person.judgments >= FLAG_JUDGMENTS]
    timed = [(person, person.median_seconds) for person in busy if person.median_seconds is not None]
    usual = float(np.median([pace for _, pace in timed])) if timed else 0
    for person, pace in timed:
        if pace < HASTE * usual:
            person.flags.append(f"Takes {pace:.1f} s an item, where {usual:.1f} s is usual.")
    for person in people:
        passed, answered = person.checks.passed, person.checks.answered
        # Anyone can slip once.
        if answered - passed >= 2 and passed < CHECK_SCORE * answered:
            person.flags.append(f"Missed {answered - passed} of {answered} check items.")

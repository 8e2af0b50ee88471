"""How far annotators agree, and who stands apart from colleagues who judged the same items."""

from typing import Any, NamedTuple

import numpy as np

from results.answers import Answers, crosstab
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


def agreement(answers: Answers) -> dict[str, Any]:
    # Unclear, the last label, has no place on the scale.
    ordinal = answers.support[:, :-1]
    return {
        "support": {
            **_coefficients(answers.support),
            "ordinal_alpha": coefficients.krippendorff_alpha(ordinal, ordinal=True),
            "ordinal_items": len(coefficients.comparable(ordinal)),
            "ordinal_undefined": coefficients.why_undefined(ordinal),
            "pairs": _pairs(answers, "support"),
        },
        "refute": {**_coefficients(answers.refute), "pairs": _pairs(answers, "refute")},
    }


def _coefficients(votes: np.ndarray) -> dict[str, Any]:
    votes = votes[votes.any(axis=1)]
    compared = coefficients.comparable(votes)
    return {
        "alpha": coefficients.krippendorff_alpha(votes),
        "fleiss": coefficients.fleiss_kappa(votes),
        "ac1": coefficients.gwet_ac1(votes),
        "observed": coefficients.observed_agreement(votes),
        "items": len(compared),
        "judgments": int(compared.sum()),
        "undefined": coefficients.why_undefined(votes),
    }


def _pairs(answers: Answers, question: str) -> list[dict[str, Any]]:
    rows = answers.rows[answers.refute.sum(axis=1)[answers.rows["item"]] >= 2]
    people, workloads = np.unique(rows["person"], return_counts=True)
    people = np.sort(people[np.argsort(-workloads, kind="stable")[:MAX_PEOPLE_IN_PAIRS]])
    rows = rows[np.isin(rows["person"], people)]
    items, places = np.unique(rows["item"], return_inverse=True)
    labels = np.full((len(items), len(people)), -1, np.int8)
    labels[places, np.searchsorted(people, rows["person"])] = rows[question]
    names = [answers.people[person] for person in people]
    return [
        {**pair._asdict(), "first": names[pair.first], "second": names[pair.second]}
        for pair in coefficients.cohen_kappas(labels)
    ]


class Contrast(NamedTuple):
    """By person: how often they gave an answer, and how often colleagues did on the same items."""

    own: np.ndarray
    colleagues: np.ndarray
    certain: np.ndarray
    # Measured from the median person, so that one outlier does not make outliers of the rest.
    gap: np.ndarray


class Peers:
    """The judgments of items that somebody else judged too."""

    def __init__(self, answers: Answers) -> None:
        others = answers.refute.sum(axis=1)[answers.rows["item"]] - 1
        self.rows, self.others = answers.rows[others > 0], others[others > 0]
        self.counts = np.bincount(self.rows["person"], minlength=len(answers.people))

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows["person"], values, len(self.counts)) / np.maximum(self.counts, 1)

    def agreeing(self, votes: np.ndarray, question: str) -> np.ndarray:
        return self.mean((votes[self.rows["item"], self.rows[question]] - 1) / self.others)

    def median(self, by_person: np.ndarray) -> float:
        return float(np.median(by_person[self.counts > 0])) if len(self.rows) else 0.0

    def contrast(self, votes: np.ndarray, question: str, answer: int) -> Contrast:
        own = (self.rows[question] == answer).astype(float)
        theirs = (votes[self.rows["item"], answer] - own) / self.others
        gap = self.mean(own - theirs)
        certain = self.counts * gap**2 > FLAG_ERRORS**2 * self.mean((own - theirs) ** 2)
        return Contrast(self.mean(own), self.mean(theirs), certain, gap - self.median(gap))


def annotators(answers: Answers, label_names: dict[str, str]) -> list[dict[str, Any]]:
    """Everyone who has answered, by name."""
    size, peers = len(answers.people), Peers(answers)
    checks = crosstab(answers.checks["person"], answers.passed.astype(int), size, 2)
    on_support, on_refute = (
        peers.agreeing(answers.support, "support"),
        peers.agreeing(answers.refute, "refute"),
    )
    labels = {
        name: peers.contrast(answers.support, "support", n) for n, name in enumerate(label_names.values())
    }
    refuting, usual = peers.contrast(answers.refute, "refute", 1), peers.median(on_support)
    rows = answers.rows[np.argsort(answers.rows["person"], kind="stable")]
    people = []
    for person, own in enumerate(np.split(rows, np.searchsorted(rows["person"], np.arange(1, size)))[:size]):
        if not len(own) and not checks[person].any():
            continue
        compared = int(peers.counts[person])
        flags = _refute_flags(refuting, person) + _label_flags(labels, person)
        flags += _agreement_flags(on_support[person], usual, compared)
        people.append(
            {
                "name": answers.people[person],
                **_habits(own, answers),
                "checks": {"passed": int(checks[person, 1]), "answered": int(checks[person].sum())},
                "agreement": {
                    "support": float(on_support[person]) if compared else None,
                    "refute": float(on_refute[person]) if compared else None,
                    "items": compared,
                },
                "flags": flags if compared >= FLAG_JUDGMENTS else [],
            }
        )
    _flag_inattention(people)
    return people


def _habits(rows: np.ndarray, answers: Answers) -> dict[str, Any]:
    support = np.bincount(rows["support"], minlength=len(answers.labels))
    seconds = rows["seconds"][~np.isnan(rows["seconds"])]
    return {
        "groups": [answers.groups[group] for group in np.unique(rows["group"])],
        "judgments": len(rows),
        "support": {label: _share(n, len(rows)) for label, n in zip(answers.labels, support, strict=True)},
        "refute": _share(rows["refute"].sum(), len(rows)),
        "median_seconds": float(np.median(seconds)) if len(seconds) else None,
    }


def _share(count: int, total: int) -> dict[str, Any]:
    return {"count": int(count), "rate": int(count) / total if total else None}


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


def _flag_inattention(people: list[dict[str, Any]]) -> None:
    timed = [p for p in people if p["median_seconds"] is not None and p["judgments"] >= FLAG_JUDGMENTS]
    usual = float(np.median([person["median_seconds"] for person in timed])) if timed else 0
    for person in timed:
        if (pace := person["median_seconds"]) < HASTE * usual:
            person["flags"].append(f"Takes {pace:.1f} s an item, where {usual:.1f} s is usual.")
    for person in people:
        passed, answered = person["checks"]["passed"], person["checks"]["answered"]
        # Anyone can slip once.
        if answered - passed >= 2 and passed < CHECK_SCORE * answered:
            person["flags"].append(f"Missed {answered - passed} of {answered} check items.")

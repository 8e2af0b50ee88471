"""Whether a finding hangs on one annotator."""

from collections import Counter

from results import rates, wording
from results.answers import Answers
from results.figures import Difference, Sensitivity

# Each person left out costs a pass over every judgment, so a large study tries its busiest people.
MAX_WORK = 1_500_000
WORK_OF_AN_ARM = 2500
MIN_PEOPLE = 3
# Among many arms, the differences nearest to tipping over are those that are tried.
NEAREST = 3


def leave_one_out(answers: Answers, differences: list[Difference], *, by_majority: bool) -> Sensitivity:
    workloads = Counter(answers.rows["person"].tolist())
    if len(workloads) < 2 or not differences:
        return Sensitivity(0, [])
    compared = {arm for each in differences for arm in each.ranked}
    few = len(compared) <= rates.MAX_ARMS_FOR_ALL_PAIRS
    chosen = compared if few else _deciding_arms(differences)
    affordable = MAX_WORK // (len(answers) + WORK_OF_AN_ARM * len(chosen))
    names = [answers.people[person] for person, _ in workloads.most_common(max(affordable, MIN_PEOPLE))]

    def conclusion(left_out: list[str]) -> object:
        """Every difference shown or, among many arms, the one that the headline states."""
        rest = answers.without(left_out)
        votes = (rates.ArmVotes(rest, arm, by_majority=by_majority) for arm in rest.arms if arm in chosen)
        found = rates.differences(votes, answers.labels[0], len(compared - chosen))
        claims = {(each.measure, each.ranked) for each in found if each.shown}
        return claims if few or not claims else wording.leading(found)

    stated = conclusion([])
    return Sensitivity(len(names), sorted(name for name in names if conclusion([name]) != stated))


def _deciding_arms(differences: list[Difference]) -> set[str]:
    nearest = sorted(differences, key=lambda each: min(abs(each.low), abs(each.high)))[:NEAREST]
    arms = {arm for each in (differences[0], *nearest) for arm in each.ranked}
    claim = wording.leading(differences)
    return arms | {claim.higher, claim.lower or claim.higher} if claim else arms

"""Whether a finding hangs on one annotator."""

from collections import Counter

from results import rates, wording
from results.answers import Answers
from results.figures import Difference, Sensitivity

# Each person left out costs a pass over every judgment and arm, so a large study tries its busiest people.
MAX_WORK = 1_500_000
WORK_OF_AN_ARM = 2500
MIN_PEOPLE = 3


def leave_one_out(answers: Answers, differences: list[Difference], *, by_majority: bool) -> Sensitivity:
    workloads = Counter(answers.rows["person"].tolist())
    if len(workloads) < 2 or not differences:
        return Sensitivity(0, [])
    affordable = MAX_WORK // (len(answers) + WORK_OF_AN_ARM * len(answers.arms))
    names = [answers.people[person] for person, _ in workloads.most_common(max(affordable, MIN_PEOPLE))]
    few = len(answers.arms) <= rates.MAX_ARMS_FOR_ALL_PAIRS

    def conclusion(found: list[Difference]) -> object:
        """Every difference shown or, among many arms, the one that the headline states."""
        claims = {(each.measure, each.ranked) for each in found if each.shown}
        return claims if few or not claims else wording.leading(found)

    def without(name: str) -> list[Difference]:
        rest = answers.without([name])
        votes = (rates.ArmVotes(rest, arm, by_majority=by_majority) for arm in rest.arms)
        return rates.differences(votes, answers.labels[0])

    stated = conclusion(differences)
    return Sensitivity(len(names), sorted(name for name in names if conclusion(without(name)) != stated))

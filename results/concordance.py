"""The automatic verdicts beside people's, on the items that have both."""

from collections.abc import Iterator

import numpy as np

from results.answers import Answers
from results.figures import Concordance, Rate
from results.wording import coefficient, percent, span
from wherefrom.stats import agreement, estimates
from wherefrom.text.counts import counted


def concordances(answers: Answers) -> list[Concordance]:
    """For support and for refutation: over all arms and, if there are several, for each."""
    return list(_concordances(answers)) if len(answers) and answers.predictions.known.any() else []


def in_words(found: list[Concordance], labels: dict[str, str]) -> list[str]:
    if not found or (whole := found[0]).measure == "refute":
        return []
    return [
        f"Automatic verdicts: on {labels[whole.measure].lower()}, the model agrees with people on "
        f"{percent(whole.same.rate)} of {counted(whole.items, 'item')} ({span(whole.same)}; kappa "
        f"{coefficient(whole.kappa)}). It passes {whole.model_only:,} that they do not, and fails "
        f"{whole.people_only:,} that they pass."
    ]


def _concordances(answers: Answers) -> Iterator[Concordance]:
    best = answers.support[:, 0]
    questions = {answers.labels[0]: np.column_stack([answers.sizes - best, best]), "refute": answers.refute}
    arms = answers.arms if len(answers.arms) > 1 else {}
    for measure, votes in questions.items():
        said = answers.predictions.said("refute" if measure == "refute" else "support")
        both = votes.any(axis=1) & ~np.isnan(said)
        for arm, items in ((None, np.arange(len(votes))), *arms.items()):
            if found := _concordance(answers, measure, arm, items[both[items]], votes, said):
                yield found


def _concordance(
    answers: Answers, measure: str, arm: str | None, judged: np.ndarray, votes: np.ndarray, said: np.ndarray
) -> Concordance | None:
    if not len(items := judged[votes[judged, 0] != votes[judged, 1]]):
        return None
    people, model = votes[items, 1] > votes[items, 0], said[items] == 1
    topics = None if answers.topics is None else answers.topics[items]
    clustering = estimates.Clustering(answers.sentences[items], topics)

    def rate(hits: np.ndarray) -> Rate:
        estimate = estimates.rate(hits.astype(int), np.ones(len(hits), int), clustering)
        return Rate(int(hits.sum()), *estimate.among(1, 0 if answers.completion.is_complete else len(hits)))

    return Concordance(
        measure=measure,
        arm=arm,
        items=len(items),
        tied=len(judged) - len(items),
        people=rate(people),
        model=rate(model),
        same=rate(people == model),
        kappa=agreement.cohen_kappas(np.column_stack([people, model]).astype(int))[0].kappa,
        model_only=int((model & ~people).sum()),
        people_only=int((people & ~model).sum()),
        among_people=agreement.observed_agreement(votes[judged]),
    )

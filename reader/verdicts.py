"""What analysts said of a summary's sentences, as counts. Names and comments stay with the study."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import Count

from annotate.labels import SUPPORT_LABELS
from annotate.models import Placement, Study
from attribution.models import Run
from results.models import counted_judgments
from summaries.models import Summary


@dataclass
class Verdict:
    """One study's current judgments of one sentence with one run's citations."""

    study: Study
    support: Counter[str] = field(default_factory=Counter)
    refute: int = 0

    @property
    def final(self) -> bool:
        return self.study.is_finished

    @property
    def judgments(self) -> int:
        return self.support.total()

    @property
    def tallies(self) -> list[tuple[str, str, int]]:
        """Each label that was given: its key, its wording and how often."""
        labels = SUPPORT_LABELS[self.study.task]
        return [(key, label, self.support[key]) for key, label in labels.items() if self.support[key]]


def sentence_verdicts(summary: Summary, run: Run) -> dict[int, list[Verdict]]:
    placements = Placement.objects.filter(sentence__summary=summary, arm__run=run).select_related(
        "arm__study"
    )
    places = [(p.sentence_id, p.item_id, Verdict(p.arm.study)) for p in placements.order_by("arm__study")]
    judgments = counted_judgments().filter(assignment__item__in=[item for _, item, _ in places])
    counts = defaultdict(list)
    for item, *answer in judgments.values_list("assignment__item", "support", "refute").annotate(Count("pk")):
        counts[item].append(answer)
    verdicts = defaultdict(list)
    for sentence, item, verdict in places:
        for support, refute, count in counts[item]:
            verdict.support[support] += count
            verdict.refute += count * bool(refute)
        if sentence and verdict.judgments:
            verdicts[sentence].append(verdict)
    return verdicts

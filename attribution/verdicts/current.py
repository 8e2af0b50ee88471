"""The verdicts that still count: those given on the documents and dates that their summary has now."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Count, F, QuerySet

from attribution.models import AutomaticVerdict, Verifier
from attribution.verdicts.verifiers import digest_of
from corpus.models import Dataset, Document
from corpus.sources import SourceSet
from summaries.models import Summary, SummarySentence, listed_systems
from wherefrom.evidence.verdicts.records import VERDICTS

TOPIC = "summary_sentence__summary__topic"
RETRIEVAL = "summary_sentence__summary__retrieval"


def source_digests(documents: QuerySet[Document]) -> Mapping[SourceSet, str]:
    """For each set, a digest that changes when a document comes or goes or gets another date."""
    rows = documents.order_by("topic_id", "retrieval_id", "pk").values_list(
        "topic", "retrieval", "pk", "date"
    )
    sets = groupby(rows.iterator(5000), key=lambda row: SourceSet(*row[:2]))
    digests = {key: digest_of([(topic, pk, date) for topic, _, pk, date in own]) for key, own in sets}
    return defaultdict(str, digests)


def dataset_digests(dataset: Dataset) -> Mapping[SourceSet, str]:
    return source_digests(Document.objects.filter(topic__dataset=dataset))


def set_digest(source_set: SourceSet) -> str:
    return source_digests(source_set.documents())[source_set]


def summaries_of(dataset: Dataset, systems: Sequence[int] = ()) -> QuerySet[Summary]:
    summaries = Summary.objects.filter(system__in=listed_systems().filter(dataset=dataset))
    return summaries.filter(system__in=systems) if systems else summaries


def unchecked_summaries(
    summaries: QuerySet[Summary], digests: Mapping[SourceSet, str], request: str
) -> list[int]:
    """Those with a sentence that has no current verdict by the judge asked for, topic by topic."""
    found = ("automatic_verdict__sources", "automatic_verdict__verifier__request")
    sentences = SummarySentence.objects.filter(summary__in=summaries)
    rows = sentences.values_list("summary__topic", "summary__retrieval", "summary", *found).distinct()
    lacking = {
        (topic, pk)
        for topic, retrieval, pk, sources, by in rows
        if (sources, by) != (digests[SourceSet(topic, retrieval)], request)
    }
    return [pk for _, pk in sorted(lacking)]


def current_verdicts(sentences: Iterable[int]) -> dict[int, AutomaticVerdict]:
    """By sentence, with their grounds. For a page's worth of sentences."""
    verdicts = list(
        AutomaticVerdict.objects.filter(summary_sentence__in=sentences)
        .annotate(topic=F(TOPIC), retrieval=F(RETRIEVAL))
        .select_related("verifier")
        .prefetch_related("grounds")
    )
    digests = source_digests(Document.objects.filter(topic__in={verdict.topic for verdict in verdicts}))
    return {
        v.summary_sentence_id: v for v in verdicts if v.sources == digests[SourceSet(v.topic, v.retrieval)]
    }


@dataclass
class SystemVerdicts:
    """How many of a system's sentences have each verdict."""

    system: str
    sentences: int
    counts: Counter[str]

    @property
    def verdicts(self) -> dict[str, int]:
        return {name: self.counts[name] for name in VERDICTS}

    @property
    def waiting(self) -> int:
        return self.sentences - self.counts.total()

    @property
    def statements(self) -> int:
        """The sentences that were found to claim something."""
        return self.counts.total() - self.counts["not_checked"]

    @property
    def supported(self) -> float | None:
        return self.counts["supported"] / self.statements if self.statements else None


@dataclass
class DatasetVerdicts:
    systems: list[SystemVerdicts]
    verifiers: list[Verifier]

    @property
    def waiting(self) -> int:
        return sum(system.waiting for system in self.systems)


def count_verdicts(dataset: Dataset) -> DatasetVerdicts:
    summaries = summaries_of(dataset)
    sizes = SummarySentence.objects.filter(summary__in=summaries).values_list("summary__system__name")
    systems = {name: SystemVerdicts(name, n, Counter()) for name, n in sorted(sizes.annotate(Count("pk")))}
    digests, verifiers = dataset_digests(dataset), set()
    groups = AutomaticVerdict.objects.filter(summary_sentence__summary__in=summaries).values_list(
        "summary_sentence__summary__system__name", TOPIC, RETRIEVAL, "sources", "verifier", "verdict"
    )
    for system, topic, retrieval, sources, verifier, verdict, count in groups.annotate(Count("pk")):
        if system in systems and sources == digests[SourceSet(topic, retrieval)]:
            systems[system].counts[verdict] += count
            verifiers.add(verifier)
    return DatasetVerdicts(list(systems.values()), list(Verifier.objects.filter(pk__in=verifiers)))

from collections import defaultdict
from collections.abc import Iterator

from attribution.models import AutomaticVerdict, Ground
from attribution.verdicts.current import TOPIC, dataset_digests, summaries_of
from common.exports import Table
from corpus.models import Dataset, Document
from wherefrom.chunks import chunks

COLUMNS = (
    *("topic", "system", "summary", "summary_sentence", "verdict", "score", "statement", "unsupported_part"),
    *("conflict_reason", "conflict_document", "conflict_date", "conflict_text", "conflicts", "note", "judge"),
)


def verdict_table(dataset: Dataset) -> Table:
    # The name of a question's topic holds only its first words.
    asked = dataset.topics.exclude(question="").exists()
    return Table((*COLUMNS, *["question"] * asked), _rows(dataset, asked))


def _rows(dataset: Dataset, asked: bool) -> Iterator[tuple[object, ...]]:
    digests = dataset_digests(dataset)
    verdicts = (
        AutomaticVerdict.objects.filter(summary_sentence__summary__in=summaries_of(dataset))
        .select_related("verifier", TOPIC, "summary_sentence__summary__system")
        .defer("summary_sentence__summary__text", "summary_sentence__summary__details")
        .order_by("summary_sentence_id")
    )
    for chunk in chunks(verdicts.iterator(500), 500):
        conflicts = _conflicts([verdict.pk for verdict in chunk])
        for verdict in chunk:
            sentence, summary = verdict.summary_sentence, verdict.summary_sentence.summary
            if verdict.sources == digests[summary.source_set]:
                own = conflicts[verdict.pk]
                yield (
                    *(summary.topic.name, summary.system.name, summary.number, sentence.number),
                    *(verdict.verdict, verdict.score, sentence.text),
                    sentence.text[slice(*verdict.unsupported)] if verdict.unsupported else "",
                    *(own[0] if own else ("", "", "", "")),
                    *(len(own), verdict.note, f"automatic: {verdict.verifier}"),
                    *[summary.topic.question] * asked,
                )


def _conflicts(verdicts: list[int]) -> dict[int, list[tuple[str, str, str, str]]]:
    grounds = list(Ground.objects.filter(verdict__in=verdicts, conflicts=True).select_related("source"))
    documents = Document.with_hidden.in_bulk({ground.source.document_id for ground in grounds})
    found = defaultdict(list)
    for ground in grounds:
        source, document = ground.source, documents[ground.source.document_id]
        text = document.text[source.start : source.end]
        found[ground.verdict_id].append((ground.reason, document.name, document.date, text))
    return found

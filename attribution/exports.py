from collections.abc import Iterator
from typing import Any

from django.db.models import OuterRef, Subquery

from attribution.models import Assessment, Run
from attribution.runs import summac_by_summary
from common.exports import Table
from corpus.models import Dataset, Sentence
from corpus.sources import cut_out, document_texts
from summaries.models import Summary
from wherefrom.chunks import chunks

COLUMNS = (
    *("topic", "system", "summary", "run", "summary_sentence", "rank", "cited"),
    *("document", "sentence", "score", "text", "statement", "summac", "summary_summac"),
)
# In place of a sentence's number, where a whole passage is cited.
WHOLE = "all"


def citation_table(dataset: Dataset, run: Run | None = None) -> Table:
    runs = [run] if run else Run.objects.filter(dataset=dataset).order_by("pk")
    rows = (row for run in runs for row in _rows(run))
    return Table(COLUMNS, rows)


def _rows(run: Run) -> Iterator[tuple[Any, ...]]:
    means = summac_by_summary(run.assessments.all())
    assessment = Assessment.objects.filter(run=OuterRef("run"), summary_sentence=OuterRef("summary_sentence"))
    citations = run.citations.filter(summary_sentence__summary__in=Summary.objects.all())
    rows = citations.order_by("summary_sentence_id", "rank").values_list(
        "summary_sentence__summary__topic__name",
        "summary_sentence__summary__system__name",
        "summary_sentence__summary__number",
        "run__name",
        "summary_sentence__number",
        "rank",
        "cited",
        "source__document__name",
        "source__number",
        "score",
        "summary_sentence__text",
        Subquery(assessment.values("summac")),
        "summary_sentence__summary",
        "whole",
        "source__document",
        "source",
    )
    for chunk in chunks(rows.iterator(1000), 1000):
        cuts = cut_out(Sentence.with_hidden.filter(pk__in={row[-1] for row in chunk}))
        texts = {cut.source.id: cut.source.text for cut in cuts}
        passages = document_texts({document for *_, whole, document, _ in chunk if whole})
        for *keys, cited, name, number, score, statement, summac, summary, whole, document, source in chunk:
            yield (
                *keys,
                "yes" if cited else "no",
                name,
                WHOLE if whole else number,
                score,
                passages[document] if whole else texts[source],
                statement,
                summac,
                means.get(summary),
            )

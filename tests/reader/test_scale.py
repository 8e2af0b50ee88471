import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate.actions.assigning import assign
from annotate.actions.studies import create_study
from tests.annotate.factories import judge, make_people
from tests.corpus.factories import make_dataset
from tests.reader.conftest import THAW
from tests.reader.support import attributed_topic, entry, long_document, posts, tree, url


def cost(client, address):
    with CaptureQueriesContext(connection) as queries:
        response = client.get(address)
    assert response.status_code == 200
    return len(queries), len(response.content)


@pytest.mark.parametrize("documents", [posts, long_document])
def test_a_large_topic_takes_no_more_queries_and_stays_light(desk, documents):
    costs = []
    for size, cited in ((12, 2), (3000, 20)):
        summary = [entry(n) for n in range(5, size, size // cited)]
        topic = attributed_topic(f"size {size}", documents(size), summary)
        study = create_study(f"size {size}", topic.dataset, 2, ["alpha:fused"])
        assign(study, make_people("ann", "ben"), 2)
        for assignment in study.assignments.all():
            judge(assignment)
        routes = [("reader-topic",), ("api:reader-topic",), ("reader-documents",), ("reader-export", "html")]
        costs.append([cost(desk, url(name, topic, *more)) for name, *more in routes])
    assert [queries for queries, _ in costs[0]] == [queries for queries, _ in costs[1]]
    assert max(queries for queries, _ in costs[1]) <= 23
    assert max(size for _, size in costs[1]) < 100_000


def test_lists_take_no_more_queries_as_they_grow(desk):
    counts = []
    for size in (1, 60):
        make_dataset(f"size {size}", [THAW | {"topic": f"t{n}"} for n in range(size)])
        make_people(*(f"person{n}" for n in range(size)))
        routes = [
            reverse(name, args=[f"size {size}"])
            for name in ("reader-dataset", "api:reader-dataset", "reader-access")
        ]
        counts.append([cost(desk, route)[0] for route in [reverse("reader"), *routes]])
    assert counts[0] == counts[1]


@pytest.mark.parametrize("end", [0, -1])
def test_opening_every_gap_shows_each_sentence_once(desk, end):
    topic = attributed_topic("long", long_document(700), [entry(n) for n in (20, 31, 350, 694)])

    def opened(element):
        for part in element.xpath(".//p[@class='gap' or starts-with(@class, 'is-')]"):
            if links := part.xpath("a/@href"):
                fragment = tree(desk.get(links[end]))
                yield from opened(fragment.getroottree().getroot())
            else:
                yield part.text_content().strip()

    page = tree(desk.get(url("reader-topic", topic)))
    assert len(page.find_class("gap")) >= 3
    assert list(opened(page)) == [entry(n) for n in range(700)]


@pytest.mark.parametrize(
    ("start", "stop", "status"), [(9, 2, 200), (50, 99, 200), (-1, 2, 404), ("x", 2, 404)]
)
def test_a_gap_that_is_not_there(topic, desk, start, stop, status):
    gap = url("reader-sentences", topic, topic.documents.first().pk)
    response = desk.get(gap, {"start": start, "stop": stop})
    assert response.status_code == status and (status == 404 or not response.text.strip())


def test_a_summary_that_cites_a_thousand_documents(desk):
    topic = attributed_topic("facts", posts(1100), [entry(0)])
    run, sentence = topic.dataset.runs.get(), topic.summaries.get().sentences.get()
    run.citations.all().delete()
    sources = topic.documents.values_list("sentences", flat=True)
    run.citations.bulk_create(
        run.citations.model(run=run, summary_sentence=sentence, rank=rank, source_id=source)
        for rank, source in enumerate(sources, 1)
    )
    assert len(re.findall('id="passage-', desk.get(url("reader-topic", topic)).text)) == 1100

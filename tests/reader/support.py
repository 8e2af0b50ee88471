from django.urls import reverse
from lxml import html

from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset


def url(name, topic, *more):
    return reverse(name, args=[topic.dataset.name, topic.pk, *more])


def tree(response):
    assert response.status_code == 200
    return html.fromstring(response.content.decode())


def texts(page, css_class):
    return [" ".join(element.text_content().split()) for element in page.find_class(css_class)]


def attributed_topic(name, documents, summary, **more):
    """A dataset of one topic, whose summary cites one sentence for each of its own."""
    summaries = [{"system": "alpha", "sentences": summary}]
    dataset = make_dataset(name, [{"topic": "t", "documents": documents, "summaries": summaries, **more}])
    make_run(dataset, cited=1)
    return dataset.topics.get()


def entry(number):
    return f"Entry {number} was logged."


def posts(count):
    return [
        {"id": f"p{n}", "stream": "social", "date": f"2024-03-{1 + n % 28:02}", "text": entry(n)}
        for n in range(count)
    ]


def long_document(count):
    return [{"id": "log", "sentences": [entry(n) for n in range(count)]}]

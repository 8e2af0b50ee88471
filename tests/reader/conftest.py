import pytest

from corpus.importing.documents import import_path
from reader.actions import share_dataset
from server.demo.loading import SAMPLE
from tests.attribution.factories import make_run, make_verdict
from tests.corpus.factories import make_dataset

STORM = {
    "topic": "storm",
    "title": "The storm",
    "documents": [
        {
            "id": "late",
            "title": "Toll rises",
            "date": "2024-03-05",
            "text": "Nine people died in the storm. Ferries sailed again on Tuesday.",
        },
        {
            "id": "early",
            "title": "Storm hits",
            "date": "2024-03-01",
            "url": "https://news.example.org/storm",
            "text": "The harbour wall collapsed overnight. Schools stayed shut.\n\n"
            "About 300 homes lost power.",
        },
    ],
    "summaries": [
        {
            "system": "alpha",
            "sentences": [
                "The harbour wall collapsed.",
                "",
                "About 450 homes in Zandor lost power.",
                "A harbour cat won a prize for bravery.",
                "Ferries sailed again.",
            ],
        },
        {"system": "beta", "text": "Schools stayed shut."},
    ],
}
THAW = {
    "topic": "thaw",
    "documents": [{"id": "d", "text": "The ice melted early. Anglers went home."}],
    "summaries": [{"system": "alpha", "text": "Anglers left."}, {"system": "beta", "text": "Ice melted."}],
}


@pytest.fixture
def dataset(db):
    dataset = make_dataset("news", [STORM, THAW])
    make_run(dataset, "other", method="embedding", worst=True)
    make_run(dataset, cited=1)
    return dataset


@pytest.fixture
def topic(dataset):
    return dataset.topics.get(name="storm")


@pytest.fixture
def checked(topic):
    """The topic, with automatic verdicts on alpha's summary."""
    wall, _, homes, cat, ferries = topic.summaries.get(system__name="alpha").sentences.order_by("number")
    make_verdict(wall, "supported", 0.98, supports=["wall collapsed"])
    make_verdict(homes, "contradicted", conflicts=[("300 homes", "the source says 300", "450", "300")])
    make_verdict(cat, "unsupported")
    make_verdict(ferries, "partly_supported", 0.4, supports=["Nine people"], unsupported=(15, 20))
    return topic


@pytest.fixture
def guest(dataset, analyst, client_of):
    """A client logged in as an analyst who may read the dataset."""
    share_dataset(dataset, [analyst])
    return client_of(analyst)


@pytest.fixture
def sample(db):
    return import_path(SAMPLE, "sample").dataset

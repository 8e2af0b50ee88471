import pytest

from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset

THINGS = ["bridge", "ferry", "school", "market", "tunnel", "clinic"]


def topic(number):
    facts = [f"The {thing} of town {number} closed." for thing in THINGS]
    return {
        "topic": f"t{number}",
        "documents": [{"id": "report", "sentences": facts}],
        "summaries": [
            {
                "system": "human",
                "sentences": [f"Town {number} lost its {thing}." for thing in THINGS[:4]],
            },
            {"system": "machine", "sentences": [f"No {thing} in town {number}." for thing in THINGS[:3]]},
        ],
    }


@pytest.fixture
def dataset(db):
    """Five topics, two systems, and three runs, of which `best` and `twin` cite the same sentences."""
    dataset = make_dataset("news", [topic(number) for number in range(5)])
    make_run(dataset, "best")
    make_run(dataset, "twin")
    make_run(dataset, "worst", worst=True)
    return dataset

import pytest

from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset


def topic(number):
    facts = [f"Fact{n} of topic{number} concerns thing{n}." for n in range(6)]
    return {
        "topic": f"t{number}",
        "documents": [{"id": "report", "sentences": facts}],
        "summaries": [
            {
                "system": "human",
                "sentences": [f"People say that fact{n} holds in topic{number}." for n in range(4)],
            },
            {"system": "machine", "sentences": [f"Output on fact{n} and topic{number}." for n in range(3)]},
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

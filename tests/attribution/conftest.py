import pytest

from attribution.actions import start_attribution
from jobs.models import State
from tests.corpus.factories import make_dataset
from tests.support.jobs import run_jobs

# Invented.
FLOOD = {
    "topic": "flood",
    "documents": [
        {
            "id": "monday",
            "sentences": [
                "The river Orle flooded the town of Marden on Monday.",
                "Officials said that 12 people had died in the flood.",
                "",
                "The school gymnasium was opened as a shelter.",
            ],
        },
        {
            "id": "friday",
            "sentences": [
                "By Friday the flood's death toll stood at 45 people.",
                "The mayor, Ines Balco, promised a new dam.",
                "A football match was postponed.",
            ],
        },
    ],
    "summaries": [
        {
            "system": "human",
            "sentences": [
                "Officials said that 45 people had died in the flood.",
                "The gymnasium became a shelter, and mayor Ines Balco promised a dam.",
            ],
        }
    ],
}
FIRE = {
    "topic": "fire",
    "documents": [{"id": "d", "sentences": ["A barn burned down near Tessel.", "No animals were hurt."]}],
    "summaries": [{"system": "human", "sentences": ["Fire destroyed a barn.", ""]}],
}


@pytest.fixture
def dataset(db):
    return make_dataset("news", [FLOOD, FIRE])


def attribute(dataset, method="fused", **options):
    job = start_attribution(dataset, method, **options)
    run_jobs()
    job.refresh_from_db()
    assert job.state == State.DONE, job.error
    return dataset.runs.get(name=options.get("name") or method)

from common.names import find
from corpus.models import Dataset
from summaries.models import Method, System, listed_systems
from wherefrom.errors import Refusal

USUAL_NAMES = ("human", "reference")


def reference_system(dataset: Dataset, name: str = "") -> System:
    """The system that others are measured by: the one named, or `human`, or the only one imported."""
    if name:
        return find(listed_systems().filter(dataset=dataset), name)
    imported = {system.name: system for system in dataset.systems.filter(method=Method.IMPORTED)}
    for usual in USUAL_NAMES:
        if usual in imported:
            return imported[usual]
    if len(imported) == 1:
        return imported.popitem()[1]
    raise Refusal(f"{dataset} has no reference summaries. Import some as the system “human”.")

import pytest

from summaries.references import reference_system
from summaries.scoring import tasks
from summaries.scoring.table import content_table
from tests.corpus.factories import make_dataset
from tests.summaries.factories import topic
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal


def dataset_of(**topics):
    lines = [
        topic(name) | {"summaries": [{"system": system, "text": text} for system, text in summaries]}
        for name, summaries in topics.items()
    ]
    return make_dataset("scored", lines)


def rouge_1(dataset):
    reference = reference_system(dataset)
    assert tasks.update_scores(reference) is None
    table = content_table(reference)
    rows = table["systems"] + table["differences"]
    return {
        (row["system"], row.get("minus")): (row["topics"], row["scores"]["ROUGE-1"]["mean"]) for row in rows
    }


def test_topics_count_once_and_differences_use_shared_topics(db):
    dataset = dataset_of(
        one=[("human", "a b"), ("old", "a b"), ("old", "x y"), ("new", "a b")],
        two=[("human", "a b"), ("old", "x y")],
        three=[("old", "a b"), ("new", "a b")],
    )
    assert rouge_1(dataset) == {("old", None): (2, 0.25), ("new", None): (1, 1), ("new", "old"): (1, 0.5)}


def test_a_later_reference_brings_the_scores_up_to_date(db):
    dataset = dataset_of(one=[("human", "a b"), ("old", "a x")])
    assert rouge_1(dataset) == {("old", None): (1, 0.5)}
    make_dataset("scored", [{"topic": "one", "summaries": [{"system": "human", "text": "a x"}]}])
    assert rouge_1(dataset) == {("old", None): (1, 1)}


def test_much_text_is_scored_by_a_job(db, monkeypatch):
    monkeypatch.setattr(tasks, "QUICK_CHARACTERS", 3)
    dataset = dataset_of(one=[("editors", "a b"), ("human", "a x")])
    assert tasks.update_scores(reference_system(dataset)).is_active
    run_jobs()
    assert rouge_1(dataset) == {("editors", None): (1, 0.5)}


def test_without_references_the_message_says_what_to_import(db):
    with pytest.raises(Refusal, match="“human”"):
        reference_system(dataset_of(one=[]))

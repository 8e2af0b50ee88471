from collections import Counter

import pytest

from annotate.actions.studies import create_study, draw_more, plan_study
from annotate.exports import item_table
from annotate.models import Study
from annotate.sampling import possible_arms
from attribution.models import Assessment, Citation, Run
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset
from wherefrom.errors import Refusal

ARMS = ["human:best", "human:worst", "machine:best"]


def rows(study):
    return sorted(item_table(study).rows)


def column(study, arm, field):
    return list(study.items.filter(placements__arm__name=arm).values_list(field, flat=True))


@pytest.mark.parametrize("size", [3, 12])
def test_arms_share_sentences_or_else_topics_spread_evenly(dataset, size):
    study = create_study("s", dataset, 2, ARMS, sample=size)
    assert sorted(column(study, ARMS[0], "key")) == sorted(column(study, ARMS[1], "key"))
    topics = [Counter(column(study, arm, "topic")) for arm in ARMS]
    assert topics[0] == topics[1] == topics[2]
    assert sorted(topics[0].values()) == {3: [1, 1, 1], 12: [2, 2, 2, 3, 3]}[size]


def test_the_seed_alone_decides_the_sample(dataset):
    first, again, other = (
        create_study(name, dataset, 2, ARMS, sample=4, seed=seed)
        for name, seed in [("a", 1), ("b", 1), ("c", 2)]
    )
    assert rows(first) == rows(again) != rows(other)


def test_adding_items_gives_what_a_larger_sample_would_have(dataset):
    grown = create_study("grown", dataset, 2, ARMS, sample=4)
    assert draw_more(grown, 3) == "Added 9 items."
    assert rows(grown) == rows(create_study("large", dataset, 2, ARMS, sample=7))
    assert Study.objects.get(name="grown").sample == 7


def test_adding_items_goes_on_past_the_uncited_statements_already_drawn(dataset):
    Citation.objects.filter(summary_sentence__number__gt=1).update(cited=False)
    grown = create_study("grown", dataset, 2, ARMS, sample=6)
    draw_more(grown, 4)
    draw_more(grown, 3)
    assert rows(grown) == rows(create_study("large", dataset, 2, ARMS, sample=13))


def test_an_item_that_two_arms_yield_is_stored_once(dataset):
    study = create_study("s", dataset, 2, ["human:best", "human:twin"], sample=5)
    assert study.items.count() == 5
    assert Counter(row[1] for row in rows(study)) == {"human:best": 5, "human:twin": 5}


def test_task_1_shows_the_first_source_between_its_neighbours(dataset):
    study = create_study("s", dataset, 1, ["human:best"], sample=20)
    first, inner = (study.items.get(summary=f"Town 2 lost its {thing}.") for thing in ("bridge", "market"))
    assert (first.context_before, first.context_after) == ("", "The ferry of town 2 closed.")
    assert (inner.context_before, inner.evals, inner.context_after) == (
        "The school of town 2 closed.",
        ["The market of town 2 closed."],
        "The tunnel of town 2 closed.",
    )


def test_snippets_get_no_context_and_the_social_guidelines(db):
    posts = [{"id": n, "stream": "twitter", "text": f"Fire at {n}. Stay away."} for n in ("mill", "farm")]
    summary = {"system": "human", "text": "The farm is on fire."}
    dataset = make_dataset("posts", [{"topic": "t", "documents": posts, "summaries": [summary]}])
    make_run(dataset)
    one, two = (create_study(f"s{task}", dataset, task, ["human:fused"]) for task in (1, 2))
    assert rows(one)[0][3:8] == ("Fire at farm. Stay away.", "", "", "", "")
    assert len(two.items.get().evals) == 2
    assert one.guideline.flavour == "social"


@pytest.mark.parametrize(("cited_only", "shown"), [(False, 3), (True, 2)])
def test_task_2_shows_three_sources_unless_only_cited_ones_are_wanted(dataset, cited_only, shown):
    study = create_study("s", dataset, 2, ["human:best"], sample=3, cited_only=cited_only)
    assert [len(item.evals) for item in study.items.all()] == [shown] * 3


@pytest.mark.parametrize("uploaded", [False, True])
def test_uncited_statements_are_drawn_and_counted_but_make_no_item(dataset, uploaded):
    everything = plan_study("s", dataset, 2, ["human:best"], sample=10).sample.items
    risky = {"run__name": "worst", "summary_sentence__number__gt": 0}
    if uploaded:
        Run.objects.filter(name="worst").update(method="imported")
        Assessment.objects.filter(**risky).delete()
        Citation.objects.filter(**risky).delete()
    else:
        Citation.objects.filter(**risky).update(cited=False)
    plan = plan_study("s", dataset, 2, ARMS[:2], sample=10)
    drawn = {item.texts.summary for item in everything}
    shown = [{item.texts.summary for item in plan.sample.items if arm in item.arms} for arm in ARMS[:2]]
    assert shown == [drawn, {text for text in drawn if "bridge" in text}]
    assert f"human:worst has no citation for {10 - len(shown[1])} of the 10" in plan.message
    pools = Counter((pool.arm.name, pool.statements, pool.cited) for pool in plan.sample.pools)
    assert pools == {("human:best", 4, 4): 5, ("human:worst", 4, 1): 5}


def test_what_could_not_be_drawn_is_said(dataset):
    Assessment.objects.filter(run__name="worst", summary_sentence__summary__topic__name="t0").delete()
    plan = plan_study("s", dataset, 2, ARMS, sample=13)
    assert plan.arm_sizes == dict(zip(ARMS, [13, 13, 12], strict=True))
    assert "t0" not in {item.topic for item in plan.sample.items}
    for note in ("4 of the 20 sentences of human", "covers 1 of the topics", "machine has only 12 sentences"):
        assert note in plan.message
    assert not Study.with_hidden.exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"arms": ["human"]}, "An arm is SYSTEM:RUN"),
        ({"arms": ["human:nli"]}, "no run named 'nli'. Choose from: best,"),
        ({"arms": ["machine:partial"]}, "partial has no citations for machine"),
        ({"arms": []}, "arms must be at least 1"),
        ({"sample": 0}, "at least 1"),
        ({"name": "a/b"}, "cannot name a study"),
        ({"seed": 2**70}, "The seed can be at most"),
        ({"pass_mark": 101}, "pass mark can be at most 100"),
        ({"guideline_version": 9}, "no version 9"),
    ],
)
def test_refusals(dataset, change, message):
    make_run(dataset, "partial", systems=[dataset.systems.get(name="human")])
    assert [arm for arm in possible_arms(dataset) if "partial" in arm] == ["human:partial"]
    with pytest.raises(Refusal, match=message):
        create_study(**{"name": "s", "dataset": dataset, "task": 2, "arms": ARMS} | change)
    assert not Study.with_hidden.exists()

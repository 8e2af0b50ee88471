"""Studies for fewer judgments: chances, one judge an item, assisted rates, stopping early and hunting."""

from collections import Counter

import pytest
from pytest import approx

from annotate.actions.assigning import assign, move_work, top_up
from annotate.actions.importing import import_items, import_study
from annotate.actions.studies import change_options, change_state, create_study, draw_more, plan_study
from annotate.coverage import coverage_of
from annotate.exports import item_table, judgment_table
from annotate.models import Item, Study
from annotate.spreading import chances_in_turn
from common.exports import encode
from results.findings import find_results
from results.output.files import make_file
from results.queues import coding_queue
from tests.annotate.factories import csv_of, item_rows, make_people, make_study
from tests.attribution.factories import make_run
from tests.results import studies
from tests.results.studies import answer, dataset_of, figures, judge_all
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db
HUNT = {"pick": "likely-refuted"}


def number(item):
    return int(item.key[1:])


def is_refuted(item):
    return number(item) % 10 == 0


def is_supported(item):
    return number(item) % 2 == 1


def verify(study, score=is_supported):
    return studies.verify(study, score, is_refuted)


def arm(study, name="alpha"):
    return figures(study)["arms"][name]


def width(rate):
    return rate["high"] - rate["low"]


def loads(study):
    return Counter(Counter(study.assignments.values_list("item", flat=True)).values())


def test_recorded_chances_are_how_often_statements_are_drawn():
    dataset, drawn = dataset_of([1, 3, 8]), Counter()
    for seed in range(60):
        sample = plan_study("s", dataset, 2, ["human:all"], sample=6, seed=seed).sample
        drawn.update(item.topic for item in sample.items)
    assert {pool.topic: pool.chance for pool in sample.pools} == approx(
        {"t0": 1, "t1": 2.5 / 3, "t2": 2.5 / 8}
    )
    assert (drawn["t0"], drawn["t1"] / 60, drawn["t2"] / 60) == approx((60, 2.5, 2.5), abs=0.2)
    assert chances_in_turn({"a": 2, "b": 5}, 1) == {"a": 0.25, "b": 0.1}
    assert chances_in_turn({"a": 2, "b": 5}, 7) == {"a": 1, "b": 1}


def test_the_rate_over_statements_differs_from_the_mean_over_topics():
    study = create_study("pilot", dataset_of([2, 18]), 2, ["human:all"], sample=2)
    draw_more(study, 2)
    assert sorted(row[-1] for row in item_table(study).rows) == approx([1 / 9, 1 / 9, 1, 1])
    found = arm(judge_all(study, lambda item: item.topic == "t1"), "human:all")
    assert found["support"]["full_support"]["rate"] == approx(0.5)
    assert found["all_statements"]["full_support"]["rate"] == approx(0.9)
    assert "full support 90.0%" in figures(study)["finding"]
    assert b"over statements, not topics" in make_file("support.tex", [find_results(study)]).content


def test_a_fifth_is_judged_twice_also_after_items_are_added():
    study, people = make_study(items=20), make_people("ann", "bob", "cy")
    assign(study, people, 1, extra=20)
    assert (loads(study), coverage_of(study).needed) == ({1: 16, 2: 4}, 24)
    assert not assign(study, people, 1, extra=20).assignments
    import_items(study, csv_of(item_rows(10, start=20)), "more.csv")
    assert coverage_of(study).missing == {"Team 1": 12}
    top_up(study)
    assert (loads(study), coverage_of(study).missing) == ({1: 24, 2: 6}, {})
    found = figures(answer(study, is_supported))
    assert found["arms"]["alpha"]["support"]["full_support"]["rate"] == approx(0.5)
    assert found["agreement"]["support"]["items"] == 6
    with pytest.raises(Refusal, match="at least 4 people"):
        assign(study, people, 3, extra=20)


def test_items_that_arms_share_do_not_sway_a_part_of_the_study():
    rows = item_rows(45, arms=("alpha", "beta"))
    rows += [row | {"arm": name} for row in item_rows(5, start=45) for name in ("alpha", "beta")]
    study = import_study(csv_of(rows), "items.csv", name="pilot", task=2).study
    assign(study, make_people("ann"), 1, items=15)
    assert arm(answer(study, lambda item: number(item) >= 45))["support"]["full_support"]["rate"] == approx(
        0.1
    )


def test_verdicts_give_a_narrower_rate_beside_the_plain_one(desk):
    study = make_study(items=200, arms=("alpha", "beta"))
    assign(study, make_people("ann"), 1, items=80)
    before = figures(answer(study, is_supported, is_refuted))
    assert (before["arms"]["alpha"]["assisted"], before["assisted_differences"]) == (None, [])
    found = figures(verify(study, lambda item: is_supported(item) or "version 1" in item.eval_1))
    alpha, beta = found["arms"]["alpha"], found["arms"]["beta"]
    assert alpha["support"] == before["arms"]["alpha"]["support"]
    assert found["differences"] == before["differences"]
    assert alpha["assisted"]["support"]["full_support"]["rate"] == approx(0.5)
    assert alpha["assisted"]["refute"]["rate"] == approx(0.1)
    assert width(alpha["assisted"]["support"]["full_support"]) < 0.7 * width(alpha["support"]["full_support"])
    # The model calls all of beta supported, which gains that arm nothing.
    assert beta["assisted"]["support"]["full_support"] == beta["support"]["full_support"]
    assert not any(each["shown"] for each in found["assisted_differences"])
    assert "What do the automatic verdicts add?" in desk.get("/results/pilot/").text
    assert "invented/model" in desk.get("/results/pilot/report.html").text
    assert desk.get("/results/pilot/assisted-differences.csv").status_code == 200


def test_a_gap_that_a_finished_study_shows_is_not_claimed_midway():
    def supported(item):
        return number(item) % 10 < (5 if "version 1" in item.eval_1 else 7)

    study = make_study(items=100, arms=("alpha", "beta"), people=["ann"])
    answer(study, supported, item__key__in=[f"i{n}" for n in range(30)])
    for _ in range(2):
        found = figures(study)
        assert (found["complete"], found["enough"], found["differences"][0]["shown"]) == (False, False, False)
        assert "Not enough has been judged" in found["finding"]
        # Neither closing the study nor taking the work back makes it one that ran to its end.
        move_work(study, *make_people("ann"), [])
    change_state(study, "close")
    assert not figures(study)["complete"]
    study.teams.update(item_limit=60)
    found = figures(study)
    assert (found["complete"], found["differences"][0]["shown"]) == (True, True)


def test_the_finding_says_when_enough_has_been_judged():
    clear = make_study("clear", items=60, arms=("alpha", "beta"), people=["ann"])
    found = figures(answer(clear, lambda item: "version 0" in item.eval_1, most=60))
    assert found["enough"] and "the lead of alpha in full support holds" in found["finding"]
    level = answer(make_study(items=80, arms=("alpha", "beta"), people=["ann"]), bool, most=120)
    assert not figures(level)["enough"]
    change_options(level, gap=20)
    assert "under the 20 points worth finding" in figures(level)["finding"]


@pytest.fixture
def hunted():
    """Ann has judged the ten refuted items of a hundred."""
    study = verify(make_study(items=100))
    assign(study, make_people("ann"), items=10, **HUNT)
    return answer(study, is_supported, is_refuted)


def test_hunted_items_feed_the_typology_and_no_rate(hunted, desk):
    found = figures(hunted)
    assert (found["hunted"], found["judgments"], found["arms"]["alpha"]["refuted_items"]) == (10, 0, 10)
    assert (
        found["arms"]["alpha"]["refute"]["rate"]
        is found["arms"]["alpha"]["assisted"]["refute"]["rate"]
        is None
    )
    assert len(coding_queue(find_results(hunted)).waiting) == 10
    assert "picked as likely refuted" in desk.get("/results/pilot/").text
    assert "Every refutation" in desk.get("/results/pilot/report.html").text
    assert not assign(hunted, make_people("ann"), items=10, **HUNT).assignments
    assert assign(hunted, make_people("ann"), items=12, **HUNT).assignments == 2


@pytest.mark.parametrize("person", ["ann", "bob"])
@pytest.mark.parametrize("items", [None, 40])
def test_a_later_draw_gives_the_rate_that_it_would_have_without_the_hunt(hunted, person, items):
    plain = make_study("plain", items=100)
    for study in (hunted, plain):
        assign(study, make_people(person), 1, items=items)
    assert (arm(hunted)["refute"]["count"] or 0) <= 2
    for study in (hunted, plain):
        answer(study, is_supported, is_refuted)
    assert arm(hunted)["refute"] == arm(plain)["refute"]
    assert arm(plain)["refute"]["count"] > 0


def test_a_hunt_stays_one_when_it_is_moved_or_exported():
    study = verify(make_study(items=30))
    assign(study, make_people("ann"), items=3, **HUNT)
    move_work(study, *make_people("ann"), make_people("bob"))
    data = b"".join(encode(judgment_table(answer(study, is_supported, is_refuted))))
    for each in (study, import_study(data, "j.csv", name="again", task=2).study):
        assert (figures(each)["hunted"], figures(each)["judgments"]) == (3, 0)


def test_a_hunt_needs_verdicts_and_a_size_and_looks_like_other_work(desk, client_of):
    study, [ann] = make_study(items=30), make_people("ann")
    with pytest.raises(Refusal, match="automatic verdict"):
        assign(study, [ann], items=3, **HUNT)
    with pytest.raises(Refusal, match="number of items"):
        assign(verify(study), [ann], **HUNT)
    desk.post("/api/studies/pilot/assign/", {"to": ["ann"], "items": 3, **HUNT}, "application/json")
    assert all(map(is_refuted, Item.objects.filter(assignments__annotator=ann)))
    assert study.assignments.count() == 3
    for page in ("/", "/judge/pilot/"):
        assert "likely" not in client_of(ann).get(page, follow=True).text.lower()


def test_the_planner_fills_in_a_design_that_assigning_then_suggests(desk):
    dataset = dataset_of([12] * 20)
    make_run(dataset, "worst", worst=True)
    url = f"/admin/annotate/study/create/?dataset={dataset.pk}"
    form = {"name": "s", "task": 2, "arms": ["human:all", "human:worst"], "sample": 30}
    lean, paper = desk.post(url, {**form, "gap": 20, "preview": ""}).context["offers"]
    assert lean.size.gap <= 0.2 >= paper.size.gap and 1.4 < paper.size.judgments / lean.size.judgments < 1.6
    assert lean.hours == approx(lean.size.judgments / 60)
    offers = desk.post(url, {**form, "gap": 5, "budget": 240, "preview": ""}).context["offers"]
    assert [(each.size.sentences, each.size.judgments) for each in offers] == [(100, 240), (40, 240)]
    assert "afford" in offers[0].note
    chosen = desk.post(url, {**form, "gap": 20, "design": "True 100"}).context["form"]
    assert not Study.objects.exists()
    desk.post(url, {name: value for name, value in chosen.cleaned_data.items() if value})
    study = Study.objects.get()
    assert (study.sample, study.gap, study.lean) == (100, 20, True)
    suggested = desk.get(f"/admin/annotate/study/{study.pk}/assign/").context["form"]
    assert (suggested["overlap"].value(), suggested["extra"].value()) == (1, 20)

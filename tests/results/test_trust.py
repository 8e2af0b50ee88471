"""Ways in which a result could mislead."""

import csv
import io

import pytest
from pytest import approx

from annotate.actions.importing import import_study
from annotate.actions.studies import create_study
from annotate.judging.answers import Answer, record_answer
from annotate.models import Pool
from attribution.models import Citation
from results.actions import adjudicate, code_refutations, exclude
from results.findings import find_results
from results.output.files import make_file
from results.queues import adjudication_queue, coding_queue
from tests.annotate.factories import csv_of, item_rows, make_study
from tests.attribution.factories import make_run
from tests.results.studies import dataset_of, figures, item, judge_all, study_of

pytestmark = pytest.mark.django_db


def text_of(name, study):
    return make_file(name, [find_results(study)]).content.decode()


def rows_of(name, study):
    return list(csv.DictReader(io.StringIO(text_of(name, study).lstrip("\ufeff"))))


@pytest.fixture
def choosy():
    """`safe` cites the first of every four statements. Three of the four are supported."""
    dataset = dataset_of([4] * 10)
    make_run(dataset, "safe")
    Citation.objects.filter(run__name="safe", summary_sentence__number__gt=0).update(cited=False)
    study = create_study("pilot", dataset, 2, ["human:all", "human:safe"], sample=40)
    return judge_all(study, lambda item: "clause 3" not in item.summary)


def test_citing_less_does_not_win(choosy):
    found = figures(choosy)
    safe, every = found["arms"]["human:safe"], found["arms"]["human:all"]
    assert (safe["support"]["full_support"]["rate"], safe["cited_share"]) == (approx(1), approx(0.25))
    assert safe["all_statements"]["full_support"]["rate"] == approx(0.25)
    assert safe["all_statements"]["no_support"]["rate"] == approx(0.75)
    assert every["all_statements"]["full_support"]["rate"] == approx(0.75)
    assert found["finding"].startswith("Citations give full support more often for human:all")
    assert float(rows_of("support.csv", choosy)[1]["full_support_rate"]) == approx(0.25)
    assert "25.0% cited" in text_of("support.svg", choosy)


def test_a_stored_study_that_drew_only_cited_statements_says_so(choosy):
    Pool.objects.update(whole=False)
    found = figures(choosy)
    assert found["finding"].startswith("On commonly cited statements only")
    assert found["arms"]["human:safe"]["all_statements"]["full_support"]["rate"] is None


def test_a_question_nobody_was_asked_has_no_rate():
    rows = [row | {"annotator": "ann", "support": "full_support"} for row in item_rows()]
    study = import_study(csv_of(rows), "j.csv", name="pilot", task=2).study
    assert figures(study)["arms"]["alpha"]["refute"]["rate"] is None
    assert "Nobody was asked about refutation" in figures(study)["finding"]
    assert rows_of("support.csv", study)[0]["refute_rate"] == ""
    assert {row["refute"] for row in rows_of("labels.csv", study)} == {""}


def test_an_impossible_time_counts_as_unknown(desk):
    answer = {"annotator": "ann", "support": "full_support", "seconds": "1e308"}
    study = import_study(csv_of([row | answer for row in item_rows(2)]), "j.csv", name="pilot", task=2).study
    assert figures(study)["annotators"][0]["median_seconds"] is None
    assert desk.get("/results/pilot/annotators/").status_code == 200


def test_three_arms_state_a_gap_in_refutation_and_allow_for_the_comparisons():
    finding = figures(study_of({"a": "fff " * 30, "b": "nnn " * 30, "c": "NNN " * 30}))["finding"]
    assert "a difference in refutation: 100.0% for c against 0.0% for a" in finding
    assert "allow for the 6 comparisons among 3 arms" in finding


def test_the_finding_says_when_it_hangs_on_one_person_or_a_coordinator(coordinator):
    study = study_of({"a": "fff " * 30, "b": "ffn " * 30}, people=("ann", "coordinator", "cy"))
    finding = figures(study)["finding"]
    assert "Leaving out cy would change this finding." in finding
    assert "coordinator is a coordinator, and could see" in finding


def test_an_exclusion_reaches_every_figure_file_and_queue_until_it_is_undone(desk):
    study = study_of({"a": "ffN fff"})
    desk.post("/results/pilot/exclusions/", {"name": "cy", "reason": "Cy misread the task."})
    found = find_results(study)
    assert (found.counts.judgments, coding_queue(found).items, adjudication_queue(found).items) == (4, [], [])
    assert {row["basis"] for row in rows_of("labels.csv", study)} == {"unanimous"}
    assert "Annotator 3 is excluded: Annotator 3 misread the task." in text_of("report.html", study)
    assert desk.delete("/api/studies/pilot/exclusions/cy/").status_code == 204
    assert figures(study)["judgments"] == 6
    exclude(study, "cy", "Again.")
    assert figures(study, without=["ann"])["judgments"] == 2


def test_a_revised_answer_sends_its_item_back_to_both_queues(desk, coordinator):
    study = make_study(
        items=1, people=["ann", "bob"], judged=lambda a: {"refute": a.annotator.username == "ann"}
    )
    case, ann = study.items.get(), study.assignments.get(annotator__username="ann")
    code_refutations(case, ["OutE"])
    adjudicate(case, coordinator, "unclear", True)
    before = find_results(study)
    assert not coding_queue(before).waiting | adjudication_queue(before).waiting
    version = before.version
    record_answer(ann.annotator, ann.token, Answer("no_support", "yes"))
    after = find_results(study)
    assert coding_queue(after).waiting == adjudication_queue(after).waiting == {case.pk}
    assert (after.version != version, after.refutations.codes["OutE"]) == (True, 0)
    assert rows_of("labels.csv", study)[0]["basis"] == "unresolved"
    adjudicate(case, coordinator, "unclear", True)
    assert rows_of("labels.csv", study)[0]["basis"] == "adjudicated"
    desk.delete(f"/api/studies/pilot/disagreements/{case.pk}/")
    assert rows_of("labels.csv", study)[0]["basis"] == "unresolved"


def test_notes_stay_out_of_the_report():
    study = study_of({"a": "Fff"})
    code_refutations(item(study, "s0-0"), ["OutE"], note="Annie was tired")
    assert "Annie" in text_of("refutations.csv", study)
    assert "Annie" not in text_of("report.html", study)


def test_the_report_says_when_arms_can_be_told_apart():
    rows = item_rows(arms=("alpha", "beta"))
    rows = [row | {"eval_2": "", "eval_3": ""} if row["arm"] == "beta" else row for row in rows]
    study = import_study(csv_of(rows), "items.csv", name="pilot", task=2).study
    assert "could tell the arms apart by the number of sources" in text_of("report.html", study)


def test_among_many_arms_the_finding_still_says_whom_it_hangs_on():
    arms = {"best": "fff " * 80, "close": "ffn " * 80} | dict.fromkeys("abcdefgh", "nnn " * 80)
    found = figures(study_of(arms))
    assert found["finding"].startswith("Citations give full support more often for best than for any other")
    assert found["sensitivity"] == {"tried": 3, "decisive": ["cy"]}

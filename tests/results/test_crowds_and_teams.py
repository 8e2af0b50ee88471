"""Where results meet crowds, teams, exclusions, hunting and closing."""

import pytest
from pytest import approx

from annotate.actions import crowds
from annotate.actions.assigning import assign, move_work, top_up
from annotate.actions.studies import change_state, closing_warning, create_study, draw_more
from annotate.coverage import coverage_of
from annotate.crowd.roster import roster_of
from annotate.exports import judgment_table
from annotate.judging.answers import Answer, record_answer
from annotate.models import Assignment, Pool
from results.actions import adjudicate, code_refutations, exclude, withdraw_exclusion
from tests.annotate.crowd.visitors import CODE, Visitor, let_time_pass, make_crowd
from tests.annotate.factories import judge, make_people, make_study
from tests.results.studies import answer, dataset_of, figures, verify
from tests.results.test_trust import rows_of, text_of
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db
ID = "5f3a9c0011"


def statuses(study):
    return [row.status for row in roster_of(crowds.find_crowd(study))]


def test_a_platform_id_reaches_no_report_or_export_whoever_types_it(coordinator):
    crowd = make_crowd(items=1, arms=["alpha"], overlap=2)
    study = crowd.study
    Visitor(crowd, ID).join().judge(refute="yes", comment=f"PID-{ID.upper()}.Thanks")
    bob = Visitor(crowd, "bob:12345").join().judge()
    code_refutations(study.items.get(), ["OutE"], note=f"As {ID} says")
    adjudicate(study.items.get(), coordinator, "unclear", True, f"With {ID}")
    exclude(study, bob.row.user.username, "bob:12345 was careless")
    files = [text_of(name, study) for name in ("report.html", "labels.csv", "refutations.csv")]
    for text in [*files, str(list(judgment_table(study, pseudonyms=True).rows))]:
        assert "[platform id]" in text and ID not in text.lower() and "bob:12345" not in text


def test_a_lapsed_code_leaves_the_appendix():
    study = make_study(items=1, people=["ann"], judged=lambda _: {"refute": True})
    code_refutations(study.items.get(), ["OutE"], evals=[2], note="Old")
    assert [(row["codes"], row["note"]) for row in rows_of("refutations.csv", study)] == [("OutE", "Old")]
    ann = study.assignments.get()
    record_answer(ann.annotator, ann.token, Answer("no_support", "yes"))
    [row] = rows_of("refutations.csv", study)
    assert (row["codes"], row["note"], row["sources"][:3]) == ("", "", "[1]")


def test_an_unanswered_item_takes_no_decision_that_would_block_a_deletion(coordinator):
    with pytest.raises(Refusal, match="nothing to decide"):
        adjudicate(make_study(items=1).items.get(), coordinator, "unclear", False)


def test_a_team_judges_an_excluded_persons_items_again(desk):
    study = make_study(items=6, people=["ann", "ben", "cy"], overlap=1)
    ann, ben, _ = make_people("ann", "ben", "cy")
    left = study.assignments.filter(annotator=ben).first()
    for each in study.assignments.exclude(pk=left.pk):
        judge(each)
    exclude(study, "ben", "Misread the task")
    assert (coverage_of(study).judgments, coverage_of(study).missing) == (4, {"Team 1": 1})
    assert figures(study)["complete"]
    assert "given nothing: ben" in top_up(study).message
    assert "Move the work of <bdi>ben" in desk.get(study.get_absolute_url()).text
    with pytest.raises(Refusal, match="ben is excluded"):
        move_work(study, ann, [ben])
    move_work(study, ben, [ann])
    assert coverage_of(answer(study, bool)).levels == [(1, 1, 1, 6)]
    assert (figures(study)["judgments"], figures(study)["complete"]) == (6, True)
    withdraw_exclusion(study, "ben")
    assert coverage_of(study).judgments == 7


def test_a_crowd_is_awaited_whole_and_its_check_items_are_not(desk):
    crowd = make_crowd(items=2, arms=["alpha"], overlap=2, study={"check_items": 1})
    study = crowd.study
    assert "4 answers are to come" in desk.get("/results/pilot/").text
    Visitor(crowd, "ann").join().judge()
    Visitor(crowd, "bob").join()
    assert figures(study)["outstanding"] == 2
    assert figures(answer(study, bool, item__expected_support=""))["complete"]
    # Bob has left, with only a check item to give back.
    let_time_pass(31)
    assert "This study is full" in Visitor(crowd, "cy").open().text


def test_a_newcomer_is_told_how_many_abandoned_items_there_are():
    crowd = make_crowd(arms=["alpha"], overlap=1)
    Visitor(crowd, "ann").join().judge(3)
    let_time_pass(31)
    assert "up to 1 item," in Visitor(crowd, "bob").open().text


def test_nobody_consents_to_a_text_that_they_did_not_see():
    crowd = make_crowd()
    ann = Visitor(crowd, "ann").open()
    crowds.open_crowd(crowd.study, consent="We publish your answers.")
    assert "has changed" in ann.submit(consent="yes").text and not crowd.participants.exists()
    assert ann.submit(consent="yes").row.consent == "We publish your answers."


def test_stopping_early_blames_no_participant_and_promises_no_more_answers(desk):
    crowd = make_crowd(arms=["alpha"], overlap=3)
    study = crowd.study
    Visitor(crowd, "ann").join().judge(1)
    bob = Visitor(crowd, "bob").join()
    let_time_pass(31)
    bob.judge(1)
    assert "1 participant still at work" in closing_warning(study, "close")
    for verb, status in (("pause", "working"), ("close", "cut off")):
        change_state(study, verb)
        let_time_pass(600)
        assert statuses(study) == ["abandoned", status]
    assert (figures(study)["complete"], figures(study)["outstanding"]) == (False, 0)
    for page in ("", "report.html"):
        text = desk.get(f"/results/pilot/{page}").text
        assert "closed before its planned end" in text and "so far" not in text and "to come" not in text
    change_state(study, "reopen")
    assert CODE in bob.open().judge().text


def test_a_hunt_leaves_a_crowds_items_to_the_crowd():
    study = verify(make_study(items=10), lambda _: 0.5, lambda _: 0.5)
    crowd = crowds.open_crowd(study, overlap=1, items=5)
    assign(study, make_people("ann"), items=5, pick="likely-refuted")
    assert not Assignment.objects.filter(item__in=crowd.seats.values("item")).exists()


def test_an_unfinished_study_never_needs_fewer_items_than_it_has():
    study = make_study(items=60, arms=("alpha", "beta"), people=["ann"])
    keys = [f"i{n}" for n in range(40)]
    answer(study, lambda item: "version 0" in item.eval_1 or item.key not in keys[:9], item__key__in=keys)
    [gap, _] = figures(study)["differences"]
    assert not gap["shown"] and gap["items_needed"] > 40


def test_more_items_and_their_chances_are_stored_together(monkeypatch):
    study = create_study("pilot", dataset_of([4]), 2, ["human:all"], sample=1)
    monkeypatch.setattr(Pool.objects, "bulk_create", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        draw_more(study, 1)
    assert (study.items.count(), Pool.objects.get().chance) == (1, approx(0.25))


@pytest.mark.parametrize("arms", [["alpha"], ["alpha", "beta"]])
def test_a_crowd_is_told_of_versions_only_where_there_are_some(arms):
    assert ("two versions" in crowds.describe(make_crowd(items=2, arms=arms))) == (len(arms) == 2)

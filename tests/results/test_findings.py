import json

import pytest
from pytest import approx

from annotate.actions.importing import import_study
from annotate.models import Judgment
from results.actions import adjudicate, code_refutations
from results.findings import find_results
from tests.annotate.factories import csv_of, item_rows, make_study
from tests.results.studies import figures, item, study_of
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db


def counts(rates):
    return [rate["count"] for rate in rates.values()]


def flags(study):
    return {person["name"]: " ".join(person["flags"]) for person in figures(study)["annotators"]}


def test_rates_by_judgment_and_by_majority():
    arm = figures(study_of({"a": "fff ffP NNp fpn fN. u.."}))["arms"]["a"]
    assert (arm["judgments"], arm["items"], counts(arm["support"])) == (15, 6, [7, 3, 4, 1])
    assert (arm["refute"]["count"], arm["refute"]["rate"], arm["refuted_items"]) == (4, approx(1.5 / 6), 3)
    assert arm["any_support"]["count"] == 10
    voted = arm["majority"]
    assert (counts(voted["support"]), voted["no_majority"]["count"]) == ([2, 0, 1, 1], 2)
    assert (voted["refute"]["rate"], voted["any_support"]["count"]) == (approx(1 / 6), 3)


def test_an_item_in_two_arms_counts_for_each_and_once_in_agreement_and_typology():
    texts = {"item": "1", "summary": "Said.", "eval_1": "Source.", "support": "support"}
    answers = [{"annotator": "ann", "refute": "yes", "codes": "EntE"}, {"annotator": "bob", "refute": "no"}]
    rows = [{**texts, "arm": arm, **answer} for arm in "ab" for answer in answers]
    found = figures(import_study(csv_of(rows), "shared.csv", name="shared", task=1).study)
    assert [(arm["judgments"], arm["typology"]["semantic"]) for arm in found["arms"].values()] == [(2, 1)] * 2
    assert (found["judgments"], found["agreement"]["refute"]["items"], found["typology"]["semantic"]) == (
        2,
        1,
        1,
    )


def test_only_current_answers_to_real_items_count(coordinator):
    def answer(assignment):
        check = assignment.item
        if check.expected_support and assignment.annotator.username == "ann":
            return {"support": check.expected_support, "refute": bool(check.expected_refute)}
        wrong = "no_support" if check.expected_support == "unclear" else "unclear"
        return {"support": wrong, "refute": True} if check.expected_support else {}

    study = make_study(items=12, people=["ann", "bob"], judged=answer, check_items=3)
    assignment = study.assignments.filter(item__expected_support="").first()
    for revision, status in ((2, "late"), (3, "superseded")):
        Judgment.objects.create(assignment=assignment, revision=revision, status=status, support="unclear")
    adjudicate(assignment.item, coordinator, "no_support", True)
    found = figures(study)
    assert counts(found["arms"]["alpha"]["support"]) == [24, 0, 0, 0]
    assert (found["refuted_items"], found["agreement"]["support"]["items"]) == (0, 12)
    assert [person["checks"]["passed"] for person in found["annotators"]] == [3, 0]
    assert flags(study) == {"ann": "", "bob": "Missed 3 of 3 check items."}


def test_typology_takes_an_item_once_a_category_and_leaves_out_ne():
    study = study_of({"a": "FFF Fff FFf Fff", "b": "Fff"})
    code_refutations(item(study, "s0-0"), ["PredE", "EntE", "OutE"], tags=["time_shift"])
    code_refutations(item(study, "s0-1"), ["NE"])
    code_refutations(item(study, "s0-2"), ["NE"], annotators=["ann"])
    code_refutations(item(study, "s0-2"), ["OthE"], annotators=["bob"])
    found = figures(study)
    assert found["typology"] == {"semantic": 1, "content": 1, "additional": 1}
    assert [(arm["refute"]["count"], arm["refuted_items"]) for arm in found["arms"].values()] == [
        (7, 3),
        (1, 1),
    ]
    assert (found["uncoded_items"], found["tags"]["time_shift"]) == (2, 1)
    assert figures(study, without=["bob"])["typology"]["additional"] == 0


def test_a_withdrawn_refutation_takes_its_codes_out_of_the_results():
    study = study_of({"a": "Fff"})
    code_refutations(item(study, "s0-0"), ["PredE"])
    Judgment.objects.update(refute=False)
    assert figures(study)["typology"]["semantic"] == 0


def test_groups_repeat_the_figures():
    groups = ("analysts", "analysts", "experts", "experts")
    study = study_of({"a": "pnff Nnff ppnn"}, people=("ann", "bob", "cy", "di"), groups=groups)
    analysts, experts = figures(study)["groups"].values()
    assert counts(analysts["arms"]["a"]["support"]) == [0, 3, 3, 0]
    assert (experts["agreement"]["support"]["alpha"], experts["refuted_items"]) == (1, 0)
    assert figures(study, group="experts")["arms"] == experts["arms"]


def test_a_long_list_of_groups_is_cut_and_says_so():
    people = [f"p{number:02}" for number in range(22)]
    study = study_of({"a": "f" * 22 + " .." + "f" * 20}, people=people, groups=people)
    found = figures(study)
    assert (list(found["groups"]), found["judgments"]) == (people[2:], 42)
    assert "20 largest" in found["notes"][0]
    assert figures(study, group="p00")["judgments"] == 1


def test_leaving_a_person_out_equals_their_never_judging():
    whole = study_of({"a": "ffN pfN nnF"})
    left, absent = figures(whole, without=["cy"]), figures(study_of({"a": "ff pf nn"}, name="two"))
    assert [left[key] for key in ("arms", "agreement")] == [absent[key] for key in ("arms", "agreement")]
    assert figures(whole)["judgments"] == 9
    with pytest.raises(Refusal, match="'zed' has no work"):
        figures(whole, without=["zed"])


def test_ordinal_alpha_leaves_out_unclear():
    unclear, missing = study_of({"a": "ffu pnu nnn fpp"}), study_of({"a": "ff. pn. nnn fpp"}, name="two")
    one, other = (figures(study)["agreement"]["support"] for study in (unclear, missing))
    assert one["ordinal_alpha"] == other["ordinal_alpha"] > other["alpha"] > one["alpha"]


def test_a_clear_gap_leads_the_finding():
    found = figures(
        study_of({"weak": "nnn " * 20 + "fff " * 10, "strong": "fff " * 28 + "nnn " * 2}, paired=True)
    )
    assert found["finding"].startswith("Citations give full support more often for strong than for weak.")
    gap = found["differences"][0]
    assert (gap["difference"], gap["shared_sentences"], gap["items_needed"]) == (approx(0.6), 30, None)


def test_an_unclear_gap_says_how_many_items_it_needs():
    found = figures(study_of({"a": "fff " * 18 + "nnn " * 12, "b": "fff " * 15 + "nnn " * 15}))
    gap = found["differences"][0]
    # The textbook size for 60% against 50% at 80% power is 388.
    assert (gap["shown"], gap["items_needed"]) == (False, approx(388, rel=0.15))
    assert "no clear difference" in found["finding"]
    assert f"about {gap['items_needed']} items" in gap["sentence"]


@pytest.mark.parametrize(
    ("arms", "headline"),
    [
        ({"a": "FFF " * 20, "b": "fff " * 20}, "refute the statement more often for a than for b"),
        ({"a": "fff " * 20, "b": "nnn " * 20, "c": "ppp " * 20}, "for a than for any other arm"),
        ({"a": "fff " * 20, "b": "fff " * 20, "c": "ppp " * 20}, "for a than for c"),
        ({"a": "fff nnn"}, "a give full support 50.0% of the time"),
    ],
)
def test_headlines(arms, headline):
    assert headline in find_results(study_of(arms)).finding.headline


def test_many_arms_are_compared_with_the_best():
    found = figures(study_of({**dict.fromkeys("abcdefg", "nnn"), "best": "fff"}))["differences"]
    assert (len(found), {each["first"] for each in found}) == (14, {"best"})


def test_sixteen_refutations_against_three_and_none_are_flagged():
    found = flags(study_of({"a": "FFf " * 3 + "Fff " * 13 + "fff " * 44}))
    assert "refutation on 27%" in found["ann"]
    assert "refutation on 0%" in found["cy"]
    assert found["bob"] == ""


def test_harder_items_flag_nobody():
    grid = "NN.. " * 20 + "..ff " * 20 + "f.f. " * 5
    assert not any(flags(study_of({"a": grid}, people=("ann", "bob", "cy", "di"))).values())


def test_haste_and_a_lopsided_label_are_flagged():
    def answer(assignment):
        return {"seconds": 1, "support": "unclear"} if assignment.annotator.username == "cy" else {}

    found = flags(make_study(items=20, people=["ann", "bob", "cy"], judged=answer))
    assert all(words in found["cy"] for words in ("Takes 1.0 s", "Answers", "Agrees with colleagues"))
    assert found["ann"] == found["bob"] == ""


def test_an_empty_study_has_nulls():
    found = figures(make_study())
    assert found["arms"]["alpha"]["refute"] == {"count": 0, "rate": None, "low": None, "high": None}
    assert (found["agreement"]["support"]["alpha"], found["groups"], found["differences"]) == (None, {}, [])


def test_the_command(site, tmp_path):
    rows = [{**row, "annotator": "ann", "support": "support"} for row in item_rows(2, task=1)]
    (tmp_path / "rows.csv").write_bytes(csv_of(rows))
    site.run("study", "import", tmp_path / "rows.csv", "--name", "one", "--task", 1)
    assert json.loads(site.run("results", "one", "--json").stdout)["arms"]["alpha"]["judgments"] == 2
    site.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    plain = site.run("results", "one")
    assert "The citations of alpha give support 100.0% of the time." in plain.stdout
    assert not any(heavy in plain.stderr for heavy in ("scipy", "matplotlib", "torch"))
    del site.environment["PYTHONPROFILEIMPORTTIME"]
    site.run("results", "one", "--file", "support.tex", "--output", tmp_path / "support.tex")
    assert r"100.0\%" in (tmp_path / "support.tex").read_text()
    refused = site.run("results", "two", check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)

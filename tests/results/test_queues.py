import csv
import io

import pytest
from django.db.models import ProtectedError

from annotate.models import Judgment
from results.actions import adjudicate, code_refutations
from results.models import Adjudication, Coding
from tests.results.studies import item, study_of
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("key", "given", "message"),
    [
        ("s0-0", {"codes": []}, "at least one code"),
        ("s0-0", {"codes": ["Oops"]}, "'Oops' is not a typology code"),
        ("s0-0", {"codes": ["NE", "OutE"]}, "cannot go with another"),
        ("s0-0", {"codes": ["OutE"], "tags": ["late"]}, "not a tag"),
        ("s0-0", {"codes": ["OutE"], "evals": [2]}, "not an EVAL sentence"),
        ("s0-0", {"codes": ["OutE"], "annotators": ["ann", "bob"]}, "'bob' marked no refutation"),
        ("s0-1", {"codes": ["OutE"]}, "no refutation"),
    ],
)
def test_bad_codes_are_refused_whole(key, given, message):
    study = study_of({"a": "Fff fff"})
    with pytest.raises(Refusal, match=message):
        code_refutations(item(study, key), **given)
    assert not Coding.objects.exists()


def test_an_item_stays_until_each_refutation_is_coded(desk):
    study = study_of({"a": "FFf Fff"})
    first, second = (f"/results/pilot/refutations/{item(study, key).pk}/" for key in ("s0-0", "s0-1"))
    assert desk.post(first, {"codes": "OutE", "annotators": "ann"}).url == first
    assert desk.get(first).context["chosen"]["annotators"] == ["bob"]
    assert desk.post(first, {"codes": "NE", "annotators": "bob"}).url == second
    assert desk.post(second, {"codes": "NE", "annotators": "ann"}).url == "/results/pilot/refutations/"


def test_a_refused_form_keeps_what_was_typed(desk):
    url = f"/results/pilot/refutations/{item(study_of({'a': 'Fff'}), 's0-0').pk}/"
    page = desk.post(url, {"annotators": "ann", "note": "A long thought"}).text
    assert "Choose at least one code" in page
    assert "A long thought" in page
    assert "Null characters" in desk.post(url, {"annotators": "ann", "codes": "NE", "note": "\0"}).text
    assert not Coding.objects.exists()


def test_coding_through_the_api(desk):
    study_of({"a": "fff FFf"})
    [case] = desk.get("/api/studies/pilot/refutations/").json()["results"]
    url = f"/api/studies/pilot/refutations/{case['id']}/"
    answers = desk.put(url, {"codes": ["oute", "PredE"], "evals": [1]}, "application/json").json()["answers"]
    codes = [answer["coding"] and answer["coding"]["codes"] for answer in answers]
    assert codes == [["PredE", "OutE"], ["PredE", "OutE"], None]
    assert desk.put(url, {"codes": ["X"]}, "application/json").status_code == 400
    assert desk.get("/api/studies/pilot/results/").json()["typology"]["content"] == 1


def test_disagreements_come_worst_first(desk):
    study_of({"a": "ffp fff Fnn ffn f.."})
    cases = desk.get("/api/studies/pilot/disagreements/").json()["results"]
    assert [case["item"] for case in cases] == ["s0-2", "s0-3", "s0-0"]


def test_decisions_are_exported_and_change_no_judgment(desk):
    study = study_of({"a": "fff ffP fpn Fn. u.."})
    before = list(Judgment.objects.order_by("pk").values())
    url = f"/api/studies/pilot/disagreements/{item(study, 's0-2').pk}/"
    for support, status in (("support", 400), ("unclear", 200), ("no_support", 200)):
        assert desk.put(url, {"support": support, "refute": True}, "application/json").status_code == status
    text = desk.get("/api/studies/pilot/results/labels.csv/").content.decode("utf-8-sig")
    assert [(row["support"], row["refute"], row["basis"]) for row in csv.DictReader(io.StringIO(text))] == [
        ("full_support", "no", "unanimous"),
        ("full_support", "no", "majority"),
        ("no_support", "yes", "adjudicated"),
        ("", "", "unresolved"),
        ("unclear", "no", "single"),
    ]
    assert list(Judgment.objects.order_by("pk").values()) == before


def test_an_item_is_reached_only_through_its_own_study(desk):
    pk = item(study_of({"a": "Ffn"}), "s0-0").pk
    study_of({"a": "fff"}, name="other")
    assert desk.post(f"/results/other/disagreements/{pk}/", {"support": "unclear"}).status_code == 404
    assert desk.get(f"/results/pilot/refutations/{10**30}/").status_code == 404
    assert not Adjudication.objects.exists()


def test_whoever_decided_cannot_be_deleted(coordinator):
    adjudicate(item(study_of({"a": "ffn"}), "s0-0"), coordinator, "unclear", False)
    with pytest.raises(ProtectedError):
        coordinator.delete()

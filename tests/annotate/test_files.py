"""Judgment files, in and out."""

import csv
import io
from datetime import UTC, datetime

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import User
from annotate.actions.importing import import_items, import_study
from annotate.exports import judgment_table
from annotate.labels import SUPPORT_LABELS
from annotate.models import Judgment, Study
from common.exports import encode
from results.models import Coding
from tests.annotate.factories import csv_of, item_rows, judge, make_people, make_study
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db
ROW = {"item": "007", "arm": "a", "summary": "S.", "eval_1": "E.", "annotator": "ann", "support": "unclear"}


def load(*rows, task=2):
    return import_study(csv_of(rows), "in.csv", name="loaded", task=task)


def exported(study, *args, raw=True, **options):
    text = b"".join(encode(judgment_table(study, *args, **options), raw=raw)).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_two_columns_are_enough():
    study, message = load({"summary": "S.", "eval_1": "E."}, {"summary": "S.", "eval_1": "F."})
    assert message == "Imported 2 items and 0 judgments as loaded."
    assert len({item.key for item in study.items.all()}) == 1
    assert (study.state, study.arms.get().name) == ("draft", "imported")


def test_same_item_and_texts_is_one_item_and_other_texts_its_pair():
    study = load(ROW, ROW | {"arm": "b"}, ROW | {"arm": "c", "eval_1": "F."}, ROW | {"item": "7"}).study
    items = [(item.key, item.placements.count()) for item in study.items.order_by("pk")]
    assert items == [("007", 2), ("007", 1), ("7", 1)]
    assert Judgment.objects.count() == 3
    assert [row["arm"] for row in exported(study)] == ["a", "b", "c", "a"]


def test_known_annotators_are_matched_and_others_cannot_log_in():
    (known,) = make_people("Ann")
    load(
        ROW,
        ROW
        | {"annotator": "w1", "group": "crowd", "support": "No support", "refute": "YES", "codes": "oute"},
    )
    outsider = User.objects.get(username="w1")
    assert not outsider.is_active and not outsider.has_usable_password()
    assert known.batches.exists() and outsider.batches.get().group == "crowd"
    assert Coding.objects.get().codes == "OutE"


def test_missing_values_as_r_writes_them_and_arms_that_look_alike():
    message = load(
        ROW | dict.fromkeys(["seconds", "judged_at", "codes", "comment"], "NA"),
        ROW | {"item": "8", "arm": "A"},
    ).message
    assert Judgment.objects.values_list("seconds", "judged_at", "comment").first() == (None, None, "NA")
    assert "The arms 'A' and 'a' look alike" in message


def test_what_the_task_does_not_show_is_left_out_aloud():
    study, message = load(ROW | {"eval_2": "F."}, task=1)
    assert study.items.get().evals == ["E."]
    assert "eval_2 and eval_3, which Task 1 does not show" in message


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"summary": " "}, "summary is empty"),
        ({"summary": "x" * 200_001}, "summary is longer than 200,000"),
        ({"eval_3": "G."}, "eval_3 is filled, but eval_2 is empty"),
        ({"support": "support"}, "'support' is not a support label of Task 2"),
        ({"support": "no_support"}, "ann judged this item differently"),
        ({"support": "", "refute": "yes"}, "a refutation needs a label"),
        ({"annotator": ""}, "a judgment needs a name"),
        ({"refute": "maybe"}, "refute must be yes or no"),
        ({"codes": "OutE"}, "codes is filled, but refute is not yes"),
        ({"codes": "Oops", "refute": "yes"}, "'Oops' is not a typology code"),
        ({"refuting": "2", "refute": "yes"}, "refuting must list EVAL sentences"),
        ({"seconds": "inf"}, "seconds must be a number"),
        ({"seconds": "1,234"}, "seconds must be a number"),
        ({"judged_at": "01/02/2024"}, "judged_at '01/02/2024' may have its day"),
        ({"judged_at": "Monday"}, "judged_at must look like"),
    ],
)
def test_a_fault_is_named_with_its_line_and_nothing_is_stored(change, cause):
    with pytest.raises(Refusal, match=f"^in.csv, line 3: {cause}"):
        load(ROW, ROW | change)
    assert not Study.with_hidden.exists() and not User.objects.exists()


@pytest.mark.parametrize(
    "line", ["[1]", "{", '{"summary": ["S."]}', "[" * 100_000, '{"summary": "\\u0000"}'], ids=len
)
def test_a_bad_json_line_is_named(line):
    with pytest.raises(Refusal, match=r"^in\.jsonl, line 2"):
        import_study(b'{"summary": "S.", "eval_1": "E."}\n' + line.encode(), "in.jsonl", name="s", task=1)


def test_a_fault_found_while_storing_leaves_no_study_and_no_account():
    with pytest.raises(Refusal, match="'Doe, J' cannot be a name"):
        load(*(ROW | {"annotator": f"w{n}"} for n in range(120)), ROW | {"annotator": "Doe, J"})
    assert not Study.with_hidden.exists() and not User.objects.exists()


def test_adding_a_file_twice_adds_nothing_and_judgments_are_refused():
    study = make_study(items=2)
    data = csv_of(item_rows(3))
    assert [import_items(study, data, "more.csv") for _ in range(2)] == ["Added 1 item.", "Added 0 items."]
    with pytest.raises(Refusal, match="holds judgments"):
        import_items(study, csv_of([ROW]), "more.csv")


def test_only_the_history_holds_answers_that_do_not_count():
    study = make_study(items=1, people=["ann"], check_items=1, judged=lambda _: {"revision": 2})
    assignment = study.assignments.get(item__expected_support="")
    judge(assignment, revision=1, status="superseded", support="unclear")
    judge(assignment, revision=3, status="late", support="no_support")
    assert [row["support"] for row in exported(study)] == ["full_support"]
    history = exported(study, history=True)
    assert [row["status"] for row in history] == ["superseded", "current", "late", "check"]
    assert [row["support"] for row in exported(load(*history).study)] == ["full_support"]


def test_pseudonyms_are_stable_within_a_study_and_differ_between_studies():
    first, second = (make_study(name, people=["ann", "bob"], judged=True) for name in "xy")
    names = [[row["annotator"] for row in exported(study, True)] for study in (first, first, second)]
    assert names[0] == names[1] and len(set(names[0])) == 2
    assert not set(names[0]) & {*names[2], "ann", "bob"}


def test_formulas_are_escaped_unless_raw_and_simulation_is_marked():
    study = load(ROW | {"comment": "=1+1", "simulated": "yes"}).study
    assert [exported(study, raw=raw)[0]["comment"] for raw in (True, False)] == ["=1+1", "'=1+1"]
    assert study.simulated and exported(study)[0]["simulated"] == "yes"


awkward = st.sampled_from(
    ["=A1", '"', "'", "\r", "\r\n", "\n", ",", ";", "\t", "#", "---", "NA", " ", "\ufeff", "שלום"]
)
letters = st.characters(exclude_categories=["Cs"], exclude_characters="\0")
texts = (
    st.lists(awkward | st.text(letters, max_size=5), min_size=1, max_size=4).map("".join).filter(str.strip)
)
answers = st.fixed_dictionaries(
    {
        "refute": st.booleans(),
        "comment": st.just("") | texts,
        "seconds": st.none() | st.floats(0, 1e6),
        "judged_at": st.none() | st.datetimes(min_value=datetime(2000, 1, 1), timezones=st.just(UTC)),
    }
)


@settings(max_examples=40)
@given(st.sampled_from([1, 2]), st.sampled_from(["csv", "jsonl"]), st.data())
def test_a_raw_export_imports_again_with_every_judgment_intact(task, form, data):
    with transaction.atomic():
        make_people("zoë", group="experts")
        study = make_study(task=task, items=2, people=["ann", "zoë"])
        second = study.arms.create(name="=beta")
        for item in study.items.all():
            for field in ("summary", "eval_1", "context_after" if task == 1 else "eval_3"):
                setattr(item, field, data.draw(texts))
            item.save()
        second.placements.create(item=item)
        for assignment in study.assignments.order_by("pk"):
            answer = data.draw(answers) | {"support": data.draw(st.sampled_from(list(SUPPORT_LABELS[task])))}
            judge(assignment, refuting="1" * answer["refute"], **answer)
            if answer["refute"]:
                Coding.objects.create(
                    assignment=assignment, codes="PredE OutE", tags="time_shift", note="Why"
                )
        file = b"".join(encode(judgment_table(study), form))
        again = import_study(file, f"export.{form}", name="again", task=task).study
        before, after = (
            sorted(tuple((row | {"guideline": ""}).items()) for row in exported(s)) for s in (study, again)
        )
        assert len(before) == 6 and after == before
        transaction.set_rollback(True)


def test_an_import_says_when_it_keeps_what_looks_like_an_escape():
    imported = load(ROW | {"summary": "'@ana wrote.", "eval_1": "'Tis so.", "comment": "-5 degrees"})
    assert "apostrophe was kept as part of the text: 1." in imported.message
    assert imported.study.items.get().summary == "'@ana wrote."


@pytest.mark.parametrize(
    ("cells", "exports"),
    [
        ([None, None, None], ["", "", ""]),
        (["", "NA", ""], ["", "", ""]),
        (["yes", "", ""], ["yes", "no", "no"]),
        (["no", "", ""], ["no", "no", ""]),
    ],
)
def test_a_question_that_was_not_asked_stays_empty(cells, exports):
    rows = [
        {"summary": f"Said {n}.", "eval_1": "Source.", "annotator": name, "support": "unclear"}
        | ({} if cell is None else {"refute": cell})
        for n, (name, cell) in enumerate(zip(["ann", "ann", "bob"], cells, strict=True))
    ]
    study = load(*rows).study
    assert [row["refute"] for row in exported(study)] == exports
    again = import_study(b"".join(encode(judgment_table(study))), "export.csv", name="again", task=study.task)
    assert [row["refute"] for row in exported(again.study)] == exports


@pytest.mark.parametrize(
    ("cells", "message"),
    [({"codes": "NE PredE"}, "line 2: NE says"), ({"code_note": "Why"}, "line 2: Choose at least one code")],
)
def test_codes_in_a_file_obey_the_rules_of_the_form(cells, message):
    with pytest.raises(Refusal, match=message):
        load(ROW | {"refute": "yes"} | cells)

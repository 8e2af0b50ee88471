import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate.actions.assigning import assign
from annotate.actions.studies import create_study
from annotate.models import Assignment, Item, Judgment, Study
from common.staging import hidden_rows
from tests.annotate.factories import judge, make_people, make_study
from tests.support.jobs import run_jobs


def try_deleting(client, row, bulk):
    pages = f"admin:{row._meta.app_label}_{row._meta.model_name}"
    address = reverse(f"{pages}_changelist") if bulk else reverse(f"{pages}_delete", args=[row.pk])
    choice = {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}
    return client.post(address, choice, follow=True)


@pytest.mark.parametrize("bulk", [False, True])
def test_nothing_that_judgments_depend_on_can_be_deleted(desk, dataset, bulk):
    study, people = create_study("pilot", dataset, 2, ["human:best"], sample=20), make_people("ann")
    assign(study, people, 1)
    judge(study.assignments.first())
    arm = study.arms.get()
    for row in (study, dataset, arm.system, arm.run, *people):
        with CaptureQueriesContext(connection) as queries:
            response = try_deleting(desk, row, bulk)
        assert type(row).objects.filter(pk=row.pk).exists()
        assert response.templates[0].name == "admin/delete.html" and len(queries) < 40, row
        [reason] = response.context["reasons"]
        assert reason.startswith(f"“{row}” cannot be deleted") and "pilot" in reason
    assert (Judgment.objects.count(), Assignment.objects.count()) == (1, 20)


@pytest.mark.parametrize("bulk", [False, True])
def test_a_study_without_judgments_can_be_deleted(desk, bulk):
    kept = make_study("kept", items=2, people=["ann"], judged=True)
    response = try_deleting(desk, make_study(people=["ann", "bob"], check_items=1), bulk)
    assert "Deleted “pilot”." in response.text and list(Study.objects.all()) == [kept]
    run_jobs()
    assert list(Study.with_hidden.all()) == [kept]
    assert Item.objects.count() == Assignment.objects.count() == 2


def test_one_judged_study_stops_a_bulk_deletion_whole(desk):
    chosen = [make_study("empty").pk, make_study("judged", people=["ann"], judged=True).pk]
    choice = {"action": "delete_selected", "_selected_action": chosen, "post": "yes"}
    assert "Nothing was deleted" in desk.post(reverse("admin:annotate_study_changelist"), choice).text
    assert Study.objects.count() == 2


def test_a_deleted_study_keeps_nothing_even_before_it_is_purged(desk, dataset):
    study = create_study("pilot", dataset, 2, ["human:best"])
    for row in (study, study.arms.get().system, dataset):
        assert f"Deleted “{row}”" in try_deleting(desk, row, bulk=False).text
    run_jobs()
    assert not list(hidden_rows())

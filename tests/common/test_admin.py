import pytest
from django.urls import reverse

HUGE = "9" * 30


@pytest.mark.parametrize("rows", ["accounts_user", "annotate_study", "corpus_dataset", "summaries_system"])
def test_a_list_refuses_ids_that_no_row_can_have(desk, rows):
    url = reverse(f"admin:{rows}_changelist")
    for pk in (HUGE, "x"):
        assert desk.post(url, {"action": "delete_selected", "_selected_action": pk}).status_code == 400
    assert desk.get(url, {"id__in": HUGE}).status_code == 400


def test_the_top_bar_puts_uploading_under_datasets(desk):
    assert 'aria-current="page">Datasets' in desk.get(reverse("admin:corpus_upload")).text

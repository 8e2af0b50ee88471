import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from annotate.models import Study
from results.comparisons.models import StudyComparison
from tests.results.comparisons.test_reduction import store_curves
from tests.support.browsing import accessibility_faults, log_in
from wherefrom.errors import Refusal


def members(name):
    return [str(member) for member in StudyComparison.objects.get(name=name).members()]


def test_grouping_changing_and_deleting_in_the_admin(paper, desk):
    url, cyber = reverse("admin:results_studycomparison_create"), Study.objects.get(name="d")
    assert 'value="c" checked' in desk.get(f"{url}?study=c").text
    assert "Tick at least one study" in desk.post(url, {"name": "new"}).text
    assert "already a comparison" in desk.post(url, {"name": "paper", "study": "c"}).text
    page = desk.post(url, {"name": "new", "study": ["c", "d"], f"label_{cyber.pk}": "Cyber"}, follow=True)
    assert members("new") == ["c", "d:Cyber"]
    assert "Refutation rates by kind of summary" in page.text
    assert desk.get(f"{page.context['files']}support-task2.csv").text.count("Cyber") == 4
    assert desk.get(f"{page.context['files']}support-task1.svg").status_code == 400

    new = page.context["comparison"]
    edit = reverse("admin:results_studycomparison_edit", args=[new.pk])
    opened = {"opened_on": desk.get(edit).context["form"]["opened_on"].value()}
    desk.post(edit, opened | {"study": ["a", "c"]})
    assert "changed after you opened" in desk.post(edit, opened | {"study": "b"}).text
    assert members("new") == ["c", "a"]
    assert "Cyber" in desk.get(reverse("admin:results_studycomparison_changelist")).text
    desk.post(reverse("admin:results_studycomparison_delete", args=[new.pk]), {"post": "yes"})
    assert (StudyComparison.objects.count(), Study.objects.count()) == (1, 4)


def test_the_api(paper, desk, client_of, analyst):
    def send(method, path, **data):
        return getattr(desk, method)(f"/api/comparisons/{path}", data, content_type="application/json")

    assert send("post", "", name="v1.2", studies=["c:News", "c:News"]).json()["studies"] == ["c:News"]
    assert "no study named 'z'" in send("put", "v1.2/", studies=["d", "z"]).json()["detail"]
    assert send("put", "v1.2/", studies=[]).status_code == 400
    assert send("put", "v1.2/", studies=["a"]).json()["studies"] == ["a"]
    tables = desk.get("/api/comparisons/v1.2/results/?by=majority").json()["tables"]
    assert [row["support_rate"] for row in tables["support-task1"]] == [0, 1]
    assert r"\begin{tabular}" in desk.get("/api/comparisons/v1.2/results/support-task1.tex/").text
    assert client_of(analyst).get("/api/comparisons/v1.2/results/").status_code == 403
    assert send("delete", "v1.2/").status_code == 204
    assert [each["name"] for each in desk.get("/api/comparisons/").json()["results"]] == ["paper"]


def test_the_reduction_experiment_in_the_admin_and_the_api(floods, desk):
    store_curves(floods)
    url = reverse("admin:results_reduction", args=[floods.pk])
    assert "Read by invented/nli" in desk.get(url).text
    assert "floods,human,1.0,0.1" in desk.get(f"{url}reduction-curves.csv").text
    [row] = desk.get("/api/datasets/floods/reduction/").json()["systems"]
    assert (row["needed"], row["entailment_at_one_mean"]) == (2, pytest.approx(0.4))
    assert "Sources needed" in desk.get("/api/datasets/floods/reduction/reduction.tex/").text
    assert "not a model" in desk.post(url, {"model": "/models/mine"}).text
    assert desk.post("/api/datasets/floods/reduction/", {"topics": 1}).status_code == 202


@pytest.mark.django_db(transaction=True)
def test_the_command(paper, tmp_path):
    call_command("paper", "add", "new", "c:News", "d")
    call_command("paper", "add", "new", "a", "c")
    call_command("paper", "remove", "new", "d")
    assert members("new") == ["c:News", "a"]
    with pytest.raises(Refusal, match="b is not in"):
        call_command("paper", "remove", "new", "b")
    call_command("paper", "show", "new", "--output", tmp_path / "out")
    assert "Support in Task 1" in (tmp_path / "out").read_text()
    call_command("paper", "show", "new", "--json", "--output", tmp_path / "out")
    assert len(json.loads((tmp_path / "out").read_text())["tables"]["support-task2"]) == 2
    call_command("paper", "delete", "new")
    assert not StudyComparison.objects.filter(name="new").exists()


@pytest.mark.slow
def test_from_ticked_studies_to_charts_in_a_browser(live_server, paper, floods, coordinator, page):
    log_in(page, live_server.url, "coordinator")
    page.goto(f"{live_server.url}/results/")
    page.get_by_label("Compare d", exact=True).check()
    page.get_by_role("button", name="Group them").click()
    page.fill("[name=name]", "cyber")
    assert not accessibility_faults(page)
    page.get_by_role("button", name="Compare them").dblclick()
    page.wait_for_function("() => document.querySelector('#support-task2 img')?.naturalWidth > 0")
    assert members("cyber") == ["d"]
    assert not accessibility_faults(page)
    page.goto(live_server.url + floods.get_absolute_url())
    page.get_by_role("link", name="Set up the paper's design").click()
    assert "floods-c" in page.inner_text("main")
    assert not accessibility_faults(page)

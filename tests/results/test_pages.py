import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from results.actions import code_refutations, exclude
from results.models import Adjudication, Coding
from results.output.files import CHARTS
from tests.annotate.factories import make_study
from tests.results.studies import item, study_of
from tests.support.browsing import accessibility_faults, log_in

TABS = ["", "annotators/", "refutations/", "disagreements/", "methods/"]


def urls(study):
    pk = study.items.order_by("pk").first().pk
    pages = [*TABS, f"refutations/{pk}/", f"disagreements/{pk}/", "refutations.csv", "labels.csv"]
    calls = ["results/", "results/pairs.tex/", "refutations/", "disagreements/"]
    return [
        *("/results/", f"/results/?study={study.name}", f"/results/support.csv?study={study.name}"),
        *(f"/results/{study.name}/{page}" for page in pages),
        *(f"/api/studies/{study.name}/{call}" for call in calls),
    ]


def test_only_coordinators_see_or_change_results(desk, client, client_of, analyst):
    study = make_study(people=[analyst], judged=lambda assignment: {"refute": True})
    pk = study.items.first().pk
    for url in urls(study):
        assert desk.get(url).status_code == 200, url
        assert client_of(analyst).get(url).status_code == 403, url
        assert client.get(url).status_code == (401 if url.startswith("/api") else 302), url
    given = {"codes": ["NE"], "annotators": ["analyst"], "support": "unclear", "refute": True}
    for outsider in (client, client_of(analyst)):
        for queue in ("refutations", "disagreements"):
            assert outsider.post(f"/results/pilot/{queue}/{pk}/", given).status_code in (302, 403)
            call = outsider.put(f"/api/studies/pilot/{queue}/{pk}/", given, "application/json")
            assert call.status_code in (401, 403)
    assert not Coding.objects.exists()
    assert not Adjudication.objects.exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Assign the study"),
        ({"people": ["ann"]}, "6 answers are to come"),
        ({"people": ["ann"], "judged": True}, "No item has answers from two people"),
        (
            {"people": ["ann", "bob"], "judged": lambda a: {} if "version 0" in a.item.eval_1 else None},
            "so far",
        ),
    ],
    ids=["empty", "assigned", "one annotator", "one arm judged"],
)
def test_unfinished_studies_make_sense(desk, options, words):
    study = make_study(arms=("alpha", "beta"), **options)
    assert words in desk.get("/results/pilot/").text
    for url in [*urls(study), "/results/pilot/report.html?by=majority"]:
        assert desk.get(url).status_code == 200, url


def test_a_simulated_study_is_labelled_on_every_page(desk):
    for url in urls(study_of({"a": "Ffn"}, simulated=True)):
        if not url.startswith("/api"):
            assert "Simulated" in desk.get(url).text, url


def test_bad_addresses_are_explained(desk):
    study_of({"a": "fff"})
    for url, status in {
        "/results/nothing/": 404,
        "/results/pilot/secrets.csv": 404,
        "/results/pilot/?group=nobody": 400,
        "/results/support.csv": 400,
        "/api/studies/pilot/results/?without=nobody": 400,
        "/results/pilot/?without=ann&without=bob&without=cy": 200,
    }.items():
        assert desk.get(url).status_code == status, url


def test_query_counts_do_not_grow(desk):
    def queries(study):
        code_refutations(study.items.order_by("pk").first(), ["OutE"])
        counts = []
        for url in urls(study):
            with CaptureQueriesContext(connection) as captured:
                desk.get(url)
            counts.append(len(captured))
        return counts

    small = queries(study_of({"a": "Ffn", "b": "Ffn"}, name="small"))
    crowd = {"people": "abcdefgh", "groups": "xxyyzzzz", "name": "large"}
    assert queries(study_of(dict.fromkeys("abc", "FfnFpnuN " * 25), **crowd)) == small
    assert max(small) <= 25


@pytest.fixture
def visit(live_server, page, coordinator):
    log_in(page, live_server.url, "coordinator")
    return lambda path: page.goto(f"{live_server.url}/results/{path}")


def test_findings_in_both_themes_and_without_a_person(page, visit):
    arms = {"strong": "Fff " * 12 + "fff " * 8, "weak": "nnp " * 20}
    code_refutations(item(study_of(arms, groups=("x", "x", "y")), "s0-0"), ["OutE"])
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        visit("pilot/")
        pictures = page.locator(".chart img:visible")
        expect(pictures).to_have_count(len(CHARTS))
        assert ("theme=dark" in pictures.first.get_attribute("src")) == (theme == "dark")
        assert pictures.first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
        assert not accessibility_faults(page)
    page.get_by_role("link", name="See how").click()
    assert not accessibility_faults(page)
    page.get_by_role("link", name="Results without ann").click()
    expect(page.locator(".finding .stats")).to_contain_text("80 judgments")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    assert "Without Annotator 1" in download.value.path().read_text()


def test_both_queues_by_keyboard_alone(page, visit):
    study_of({"a": "FFn Fff"})
    visit("pilot/refutations/")
    page.get_by_role("link", name="Start coding").click()
    page.wait_for_load_state()
    assert not accessibility_faults(page)
    page.keyboard.type("713tqnthe 2 dates")
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")
    stored = set(Coding.objects.values_list("codes", "tags", "evals", "note"))
    assert (stored, Coding.objects.count()) == ({("PredE CircE", "time_shift", "1", "the 2 dates")}, 2)
    with page.expect_navigation():
        page.keyboard.press("ArrowLeft")
    expect(page.locator("[name=codes]:checked")).to_have_count(2)
    for keys in ("", "47"):
        page.keyboard.type(keys)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.get_by_text("Every refutation is coded.")).to_be_visible()
    assert Coding.objects.filter(codes="NE").count() == 1

    page.get_by_role("link", name="Adjudication").click()
    page.get_by_role("link", name="Start deciding").click()
    page.wait_for_load_state()
    for keys in ("3r", "1"):
        page.keyboard.type(keys)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    decided = Adjudication.objects.order_by("item__key").values_list("support", "refute")
    assert list(decided) == [("no_support", True), ("full_support", False)]
    assert not accessibility_faults(page)


def test_no_page_overflows_a_phone(page, visit):
    long = "a-very-long-name-for-a-system:with-a-very-long-run"
    people = ("ann", "someone_with_a_very_long_name_indeed@example.org", "cy")
    study = study_of({long: "Ffn fff " * 6, "b": "nNp " * 12}, people=people, groups=("x", "x", long))
    code_refutations(first := item(study, "s0-0"), ["OutE"])
    exclude(study, "cy", long)
    page.set_viewport_size({"width": 390, "height": 800})
    cases = [f"refutations/{first.pk}/", f"disagreements/{first.pk}/"]
    for path in ["", "?study=pilot", *(f"pilot/{tab}" for tab in TABS + cases)]:
        visit(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path

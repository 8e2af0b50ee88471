import pytest
from django.urls import reverse

from annotate.actions.assigning import assign
from annotate.actions.studies import change_state, create_study
from annotate.models import Judgment
from corpus.actions import correct_date
from reader.dates import period_of, spell
from tests.annotate.factories import judge, make_people
from tests.attribution.factories import make_verdict
from tests.corpus.factories import make_dataset
from tests.reader.conftest import THAW
from tests.reader.support import attributed_topic, texts, tree, url
from wherefrom.text.markup import readable


def test_citations_are_numbered_by_first_use_and_lead_to_their_passages(topic, guest):
    page = tree(guest.get(url("reader-topic", topic)))
    links = page.xpath("//a[@class='cite']")
    assert [(a.text, page.get_element_by_id(a.get("href")[1:]).text) for a in links] == [
        ("1", "The harbour wall collapsed overnight."),
        ("2", "About 300 homes lost power."),
        ("1", "The harbour wall collapsed overnight."),
        ("3", "Ferries sailed again on Tuesday."),
    ]
    assert page.xpath("//*[@data-footnote!='']/@data-footnote") == ["1", "2", "3"]


def test_sources_stand_in_order_of_time(topic, guest):
    page = tree(guest.get(url("reader-topic", topic)))
    assert page.xpath("//article/header/*[self::h3 or self::time]/text()") == [
        *("Storm hits", "1 Mar 2024", "Toll rises", "5 Mar 2024")
    ]
    assert page.xpath("//circle/@cx") == ["0.0%", "100.0%"]
    notes = [texts(statement, "later") for statement in page.find_class("statement")]
    assert notes[0] == ["The sources go on for 4 days after the newest one cited."] and notes[-1] == []


def test_verdicts_are_shown_in_words_with_the_part_at_fault(checked, guest):
    page = tree(guest.get(url("reader-topic", checked)))
    assert [texts(flags, "badge") for flags in page.find_class("flags")] == [
        *(["Supported"], ["Contradicted"], ["Unsupported"], ["Partly supported"])
    ]
    assert all("Automatic" in text for text in texts(page, "flags"))
    assert page.xpath("//mark/text()") == ["450", "again"]
    [conflict] = page.find_class("conflict")
    assert (
        texts(conflict, "why") == ["Conflict: the source says 300"]
        and "1 Mar 2024" in conflict.text_content()
    )
    assert "300 homes" in page.get_element_by_id(conflict.get("href")[1:]).text_content()
    assert "Nine people" in texts(page, "further")[0]


def test_a_source_that_contradicts_is_no_footnote(checked, guest):
    homes = guest.get(url("api:reader-topic", checked)).json()["sentences"][1]
    assert homes["automatic_verdict"].items() >= {"verdict": "contradicted", "model": "invented/nli"}.items()
    assert [citation["footnote"] for citation in homes["citations"]] == [None, None, None]
    [conflict] = homes["conflicts"]
    assert (conflict["part"], conflict["replacement"]) == ({"start": 6, "end": 9}, "300")


@pytest.mark.parametrize("verdict", ["contradicted", "outdated"])
def test_a_refuted_statement_has_no_footnote_on_a_source_that_the_verdict_does_not_name(
    topic, guest, verdict
):
    homes = topic.summaries.get(system__name="alpha").sentences.get(number=2)
    make_verdict(homes, verdict, conflicts=[("Nine people", "the source says nine", "450", "nine")])
    [best, *_] = guest.get(url("api:reader-topic", topic)).json()["sentences"][1]["citations"]
    assert "300 homes" in best["text"] and best["footnote"] is None


def test_a_sentence_that_the_run_lacks_keeps_its_verdict(checked, guest):
    run = checked.dataset.runs.get(name="fused")
    for rows in (run.assessments, run.citations):
        rows.filter(summary_sentence__number=2).delete()
    page = tree(guest.get(url("reader-topic", checked)))
    assert texts(page.find_class("flags")[1], "badge") == ["Contradicted"] and not page.find_class("notice")


def test_verdicts_stop_counting_when_a_date_is_corrected(checked, guest):
    correct_date(checked.documents.get(name="late"), "2024-02-01")
    page = tree(guest.get(url("reader-topic", checked)))
    assert not page.find_class("conflict") and not page.find_class("is-supported")
    assert "no automatic verdict on the present sources" in texts(page, "notice")[0]


def test_the_api_gives_what_the_page_shows(topic, guest):
    reading = guest.get(url("api:reader-topic", topic)).json()
    assert (reading["summary"], reading["run"]) == ({"system": "alpha", "number": 0}, "fused")
    assert reading["runs"] == ["other", "fused"]
    assert [(s["number"], s["weak"]) for s in reading["sentences"]] == [
        (0, False),
        (2, False),
        (3, True),
        (4, False),
    ]
    sentence = reading["sentences"][1]
    assert sentence["unsupported"][0] == {"start": 6, "end": 9, "text": "450", "kind": "number"}
    assert [citation["footnote"] for citation in sentence["citations"]] == [2, None, None]
    assert (
        sentence["citations"][0].items() >= {"document": "early", "sentence": 2, "date": "2024-03-01"}.items()
    )


def test_the_system_and_run_follow_to_the_next_topic(topic, guest):
    page = tree(guest.get(url("reader-topic", topic), {"system": "beta", "run": "other"}))
    assert texts(page, "words") == ["Schools stayed shut."]
    following = tree(guest.get(page.xpath("//a[@rel='next']/@href")[0]))
    assert texts(following, "words") == ["Ice melted."]
    assert texts(following, "quote")[0] == "Anglers went home."


@pytest.mark.parametrize("query", [{"system": "gone"}, {"run": "gone"}, {"number": 10**30}])
def test_only_a_page_falls_back_from_what_is_not_there(topic, guest, query):
    assert (
        texts(tree(guest.get(url("reader-topic", topic), query)), "words")[0] == "The harbour wall collapsed."
    )
    assert guest.get(url("api:reader-topic", topic), query).status_code == 404
    assert guest.get(url("reader-export", topic, "md"), query).status_code == 404


def test_empty_pages_say_what_to_do(desk, analyst, client_of):
    assert "Upload documents" in desk.get(reverse("reader")).text
    assert "Ask a coordinator" in client_of(analyst).get(reverse("reader")).text
    bare = {"topic": "bare", "documents": THAW["documents"]}
    thaw, bare = make_dataset("new", [THAW, bare]).topics.order_by("pk")
    assert "Attribute the summaries" in desk.get(url("reader-topic", thaw)).text
    assert "no summary yet" in desk.get(url("reader-topic", bare)).text
    assert desk.get(url("api:reader-topic", bare)).json()["summary"] is None
    assert desk.get(url("reader-export", thaw, "md")).status_code == 404


def test_topics_are_found_by_title(dataset, guest):
    page = tree(guest.get(reverse("reader-dataset", args=["news"]), {"q": "THE ST"}))
    assert [cell.text_content() for cell in page.xpath("//td")] == ["The storm storm", "2", "2"]


@pytest.mark.parametrize(
    ("simulated", "heading"), [(False, "Analysts’ verdicts"), (True, "Simulated verdicts")]
)
def test_verdicts_count_the_current_judgments_of_this_run(topic, guest, simulated, heading):
    study = create_study("pilot", topic.dataset, 2, ["beta:fused"], simulated=simulated)
    assign(study, make_people("ann", "ben", "cat"), 3)
    first, second, third = study.assignments.filter(item__summary="Schools stayed shut.")
    judge(first, support="no_support", refute=True, status=Judgment.Status.SUPERSEDED)
    judge(first, support="full_support", revision=2, comment="A private remark.")
    judge(second, support="partial_support", refute=True)
    judge(third, support="unclear", status=Judgment.Status.LATE)

    response = guest.get(url("reader-topic", topic), {"system": "beta"})
    (verdict,) = texts(tree(response), "verdict")
    assert verdict.startswith(f"{heading} 1 full support 1 partial support 1 refuted")
    assert "not closed yet" in verdict and "private remark" not in response.text
    assert not texts(
        tree(guest.get(url("reader-topic", topic), {"system": "beta", "run": "other"})), "verdict"
    )
    change_state(study, "close")
    (sentence,) = guest.get(url("api:reader-topic", topic), {"system": "beta"}).json()["sentences"]
    assert sentence["verdicts"] == [
        {"study": "pilot", "task": 2, "simulated": simulated, "final": True, "judgments": 2, "refute": 1}
        | {"support": {"full_support": 1, "partial_support": 1}}
    ]


def test_a_report_keeps_its_headings_lists_and_table(sample, desk):
    page = tree(desk.get(url("reader-topic", sample.topics.get(name="threat-report"))))
    assert texts(page, "is-heading")[1:3] == ["Key findings", "How the attack works"]
    assert texts(page, "is-bullet")[0].startswith("We have confirmed")
    assert texts(page, "is-numbered")[1].startswith("2. Block")
    assert page.xpath("//tr[4]/td/text()") == ["192.0.2.44", "IP address", "Command server", "2024-03-04"]


def test_an_extracted_list_item_loses_its_bullet_but_a_negative_number_keeps_its_sign(desk):
    lines = ["- Roads froze.", "-5 degrees was the low."]
    topic = attributed_topic("frost", [{"id": "d", "text": "\n".join(lines)}], lines)
    assert texts(tree(desk.get(url("reader-topic", topic))), "words") == ["Roads froze.", lines[1]]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('Seen by [the **lab**](https://example.org/a "t").', "Seen by the lab."),
        ("[![](https://example.org/a.png)](https://example.org)", "(image)"),
        (r"2**3 and 4**5 in C:\dir\_x [sic] (twice)", r"2**3 and 4**5 in C:\dir\_x [sic] (twice)"),
    ],
)
def test_markdown_reads_as_words_and_other_signs_stay(text, shown):
    assert readable(text) == shown


@pytest.mark.parametrize(
    ("date", "spelled"),
    [
        ("2024-03-01", "1 Mar 2024"),
        ("2024-03-01 14:05:00+02:00", "1 Mar 2024, 14:05 UTC+02:00"),
        ("01/03/2024", "01/03/2024"),
    ],
)
def test_dates_are_spelled_without_guessing(date, spelled):
    assert spell(date) == spelled


def test_dates_with_and_without_a_zone_share_a_timeline(db):
    dates = ["2024-03-01", "2024-03-01 06:00:00+00:00", "spring", ""]
    documents = [{"id": f"d{n}", "date": date, "text": "Rain fell."} for n, date in enumerate(dates)]
    period = period_of(attributed_topic("dates", documents, ["Rain fell."]).documents.all())
    assert [period.position(date) for date in dates] == [0, 100, None, None]
    assert [period.remainder([date]) for date in dates] == ["6 hours", "", "", ""]

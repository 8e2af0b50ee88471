from collections import Counter, defaultdict

import pytest
from django.db import transaction
from django.test import Client
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from accounts.models import User
from annotate.actions import crowds, joining
from annotate.actions.studies import change_options, change_state
from annotate.coverage import coverage_of
from annotate.crowd.seats import free_seats
from annotate.judging.practice import examples_in, latest_round
from annotate.models import Assignment, Judgment, Participant
from tests.annotate.crowd.visitors import CODE, Visitor, let_time_pass, make_crowd
from tests.annotate.factories import judge
from tests.annotate.test_assigning import add_items
from tests.server.test_guard import every_route  # noqa: F401

pytestmark = pytest.mark.django_db


def overlaps(crowd):
    live = Assignment.objects.filter(batch__team=crowd.team, item__expected_support="").exclude(
        state="withdrawn"
    )
    return Counter(Counter(live.values_list("item", flat=True)).values())


def test_from_the_link_to_the_code_without_javascript():
    crowd = make_crowd()
    ann = Visitor(crowd, "5f3a9c").open()
    assert (
        "We store your answers" in ann.text and "Worked examples" in ann.text and "up to 4 items" in ann.text
    )
    assert not Participant.objects.exists() and not User.objects.exists() and not Assignment.objects.exists()
    for _ in range(4):
        assert CODE not in ann.page.text + ann.client.get("/studies/pilot/items/").text
        assert CODE not in ann.client.get("/studies/participation/").text
        ann.judge(1) if ann.is_judging else ann.submit(consent="yes").judge(1)
    assert f"https://app.prolific.com/submissions/complete?cc={CODE}" in ann.page.text
    assert Judgment.objects.count() == 4
    assert CODE in ann.open().text and Assignment.objects.count() == 4


def test_each_gets_both_arms_and_the_last_to_come_is_told_before_any_work():
    crowd = make_crowd()
    early = Visitor(crowd, "early").open()
    for number in range(crowd.people_needed):
        work = Visitor(crowd, f"p{number}").join().row.user.assignments
        assert Counter(work.values_list("item__placements__arm__name", flat=True)) == {"alpha": 2, "beta": 2}
    assert overlaps(crowd) == {2: 8}
    for late in (Visitor(crowd, "late").open(), early.submit(consent="yes")):
        assert "This study is full" in late.text and late.form() is None
    assert User.objects.count() == 4


def test_an_id_opens_nothing_and_a_browser_takes_part_once():
    crowd = make_crowd()
    ann = Visitor(crowd, "abc123")
    thief = Visitor(crowd, "ABC123").open()
    ann.join().judge(1)
    for attempt in (thief.submit(consent="yes").text, thief.open().text):
        assert "This id has already joined" in attempt
    assert "This browser has taken part" in ann.open(Visitor(crowd, "other").link).text
    del ann.client.cookies["wherefrom_session"]
    assert "Item 2 of 4" in ann.open().text and Participant.objects.count() == 1


def test_a_claim_whose_reply_was_lost_can_be_sent_again():
    ann = Visitor(make_crowd(), "ann").open()
    twin = Client()
    twin.cookies["wherefrom_browser"] = ann.client.cookies["wherefrom_browser"].value
    assert twin.post(ann.link, {"consent": "yes"}).status_code == 302
    assert ann.submit(consent="yes").is_judging and Assignment.objects.count() == 4
    assert (
        ann.client.post(ann.link, {"consent": "yes"}).status_code == 302 and Assignment.objects.count() == 4
    )


def test_no_claim_comes_from_another_site_or_without_cookies():
    ann = Visitor(make_crowd(), "ann")
    assert ann.client.post(ann.link, {"consent": "yes"}).status_code == 403
    foreign = ann.open().client.post(ann.link, {"consent": "yes"}, headers={"Origin": "https://example.org"})
    assert foreign.status_code == 403 and not Participant.objects.exists()


def test_a_missing_id_is_asked_for_under_the_platforms_own_parameter():
    crowd = make_crowd(id_parameter="workerId", return_url="https://example.org/done?c={code}")
    ann = Visitor(crowd, "{{%workerId%}}").open()
    assert ann.submit(consent="yes", id="<b> x").page.status_code == 400 and "exactly" in ann.text
    assert f"https://example.org/done?c={CODE}" in ann.submit(consent="yes", id=" A1B2 ").judge().page.text
    assert Visitor(crowd, "W2").join().is_judging
    assert list(Participant.objects.order_by("pk").values_list("platform_id", flat=True)) == ["A1B2", "W2"]


def test_declining_stores_nothing():
    ann = Visitor(make_crowd(declined_code="NO1"), "ann").open().submit(consent="no")
    assert "did not agree" in ann.text and "cc=NO1" in ann.page.text and CODE not in ann.page.text
    assert not User.objects.exists()


def test_abandoned_work_returns_and_a_late_answer_does_not_count():
    crowd = make_crowd(arms=["alpha"], overlap=1, minutes=10)
    ann = Visitor(crowd, "ann").join()
    let_time_pass(9)
    ann.judge(1)
    let_time_pass(9)
    assert "full" in Visitor(crowd, "bob").open().text
    let_time_pass(2)
    bob = Visitor(crowd, "bob").open()
    assert not ann.row.is_released
    assert "Item 1 of 3" in bob.submit(consent="yes").text
    assert "does not count" in ann.judge(1).text and "went back to the pool" in ann.text
    assert "Others have taken" in ann.submit().text and CODE not in ann.open().page.text
    assert overlaps(crowd) == {1: 4} and Judgment.objects.filter(status="current").count() == 1


def test_someone_who_comes_back_gets_their_own_items_and_their_check_items():
    crowd = make_crowd(study={"check_items": 2})
    ann = Visitor(crowd, "ann").join().judge(2)
    before = set(ann.row.user.assignments.values_list("item", flat=True))
    crowds.take_back(ann.row)
    assert "Item 3 of 6" in ann.open().submit().text
    assert CODE in ann.judge().text
    assert set(ann.row.user.assignments.filter(state="done").values_list("item", flat=True)) == before


def fail_practice(visitor):
    visitor.open().submit(start="")
    for example in examples_in(latest_round(visitor.row.user, visitor.row.crowd.study)):
        wrong = {"full_support", "partial_support", "no_support", "unclear"} - set(example.support)
        visitor.open().submit(support=wrong.pop())


def test_failing_practice_has_its_own_exit_and_a_lower_mark_lets_the_person_in():
    crowd = make_crowd(study={"practice": True}, failed_code="FAIL1")
    ann = Visitor(crowd, "ann").join()
    fail_practice(ann)
    assert "Try again" in ann.open().text and free_seats(crowd).count() == 12
    fail_practice(ann)
    assert "did not pass" in ann.text and "cc=FAIL1" in ann.page.text and free_seats(crowd).count() == 16
    assert "did not pass" in ann.submit().text and not Judgment.objects.exists()
    change_options(crowd.study, pass_mark=0)
    assert CODE in ann.open().submit().judge().text


def test_the_link_is_capped_revoked_and_replaced():
    crowd = make_crowd(max_participants=1)
    ann, bob = Visitor(crowd, "ann").join(), Visitor(crowd, "bob")
    assert "full" in bob.open().text
    crowds.open_crowd(crowd.study, max_participants=2)
    bob.open()
    crowds.revoke_link(crowd.study)
    assert bob.submit(consent="yes").page.status_code == 410 and ann.open().is_judging
    crowds.renew_link(crowd.study)
    assert bob.open().page.status_code == 404
    assert Visitor(crowds.find_crowd(crowd.study), "bob").join().is_judging


def test_a_pause_admits_nobody_and_uses_up_nobodys_time():
    crowd = make_crowd(arms=["alpha"], overlap=1)
    change_state(crowd.study, "pause")
    assert "paused" in Visitor(crowd, "ann").open().text
    change_state(crowd.study, "reopen")
    ann = Visitor(crowd, "ann").join()
    change_state(crowd.study, "pause")
    assert "paused" in ann.open().text
    let_time_pass(600)
    change_state(crowd.study, "reopen")
    assert "full" in Visitor(crowd, "bob").open().text
    ann.open().judge()
    change_state(crowd.study, "close")
    assert CODE in ann.open().text and "closed" in Visitor(crowd, "bob").open().text


def test_a_coordinators_link_moves_the_work_to_another_browser_once():
    crowd = make_crowd()
    old = Visitor(crowd, "ann").join().judge(1)
    link = crowds.resume_link(old.row)
    Client().get(link)
    new = Visitor(crowd, "ann").open(link).submit()
    assert "Item 2 of 4" in new.text and new.open(link).submit().is_judging
    assert Client().get(link).status_code == 410
    assert old.client.get("/studies/pilot/judge/").url.startswith("/login/") and not old.open().is_judging


def test_a_participant_reaches_nothing_but_their_own_items(every_route):  # noqa: F811
    crowd = make_crowd(study={"name": "1"})
    ann, bob = Visitor(crowd, "ann").join(), Visitor(crowd, "bob").join()
    client = Client()
    client.cookies = ann.client.cookies
    own = ("judge/", "items/", "answers/", "guidelines/", "practice/")
    opened = {
        address
        for address in (
            route.format_map(defaultdict(lambda: "1", file="report.html")) for route in every_route
        )
        for response in (client.get(address), client.post(address) if address != "/logout/" else None)
        if response and response.status_code not in (403, 404, 405, 410)
    }
    assert opened == {
        *("/", "/login/", "/studies/", "/studies/outbox/", "/studies/participation/"),
        *(f"/studies/1/{page}" for page in own),
    }
    token = bob.row.user.assignments.first().token
    assert client.get(f"/studies/1/judge/?item={token}").status_code == 404
    assert (
        client.post("/studies/1/judge/", {"item": token, "support": "unclear", "refute": "no"}).status_code
        == 404
    )


@pytest.mark.parametrize(
    ("items", "arms", "overlap", "each"), [(5, "abc", 3, 4), (3, "ab", 2, 10), (7, "a", 3, 5)]
)
def test_the_people_needed_are_enough(items, arms, overlap, each):
    crowd = make_crowd(items, arms, overlap, each)
    for number in range(crowd.people_needed):
        joining.join(crowd, f"p{number}", f"browser {number}")
    assert overlaps(crowd) == {overlap: items * len(arms)}


EVENTS = st.tuples(st.sampled_from(["join", "judge", "wait", "resume", "dismiss", "add"]), st.integers(0, 3))


@pytest.mark.slow
@settings(max_examples=25, phases=[Phase.generate])
@given(st.lists(EVENTS, min_size=6, max_size=14))
def test_any_sequence_ends_in_the_exact_overlap_and_shows_nobody_two_versions(events):
    with transaction.atomic():
        crowd = make_crowd(items=3, items_each=2, max_participants=100)
        people = [joining.join(crowd, f"p{n}", f"browser {n}") for n in range(4)]
        for step, (event, number) in enumerate(events):
            someone = Participant.objects.get(pk=people[-1 - number].pk)
            try:
                if event == "join":
                    people.append(joining.join(crowd, f"q{step}", f"other {step}"))
                elif event == "judge":
                    for assignment in someone.user.assignments.filter(state="pending")[:1]:
                        judge(assignment)
                elif event == "wait":
                    let_time_pass(31)
                elif event == "resume":
                    joining.resume(someone)
                elif event == "dismiss":
                    crowds.dismiss(someone, "Careless")
                else:
                    add_items(crowd.study, 1)
            except joining.Shut:
                pass
            assert max(overlaps(crowd), default=0) <= 2
            assert free_seats(crowd).count() == sum(coverage_of(crowd.study).missing.values())
        with pytest.raises(joining.Shut, match="nothing for you"):
            for number in range(100):
                joining.join(crowd, f"last{number}", f"last {number}")
        assert overlaps(crowd) == {2: crowd.study.items.count()}
        seen = list(Assignment.objects.values_list("annotator", "item__key"))
        assert len(seen) == len(set(seen))
        transaction.set_rollback(True)

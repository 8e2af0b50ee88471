"""Forms that are sent twice, or long after they were opened. No script runs here."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
import requests
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from lxml import html

from accounts.actions import add_user, change_user, invite, open_invitation
from annotate.guidelines.versions import current_guideline
from common import repeats
from jobs.models import Job
from tests.annotate.factories import csv_of, item_rows, make_study
from tests.support.jobs import run_jobs
from tests.support.site import PASSWORD

INVITE = "/admin/accounts/user/invite/"
HERE = {"Origin": "http://testserver"}


def fields_of(page, having="csrfmiddlewaretoken"):
    return dict(html.fromstring(page.content).xpath(f"//form[.//*[@name='{having}']]")[-1].form_values())


def links_on(page):
    return re.findall(r"<code>\S+/invitation/(\S+)/</code>", page.text)


def logged_in(name):
    client = Client(enforce_csrf_checks=True)
    client.post("/login/", fields_of(client.get("/login/")) | {"username": name, "password": PASSWORD})
    return client


@pytest.fixture
def desk(coordinator):
    return logged_in("coordinator")


def test_a_reload_shows_the_same_links_which_are_not_kept_readable(desk, settings):
    form = fields_of(desk.get(INVITE)) | {"names": "ana"}
    [first], [again] = (links_on(desk.post(INVITE, form)) for _ in range(2))
    assert first == again
    assert open_invitation(first).user.username == "ana"
    assert not any(first.encode() in path.read_bytes() for path in settings.FORM_REPLIES.iterdir())
    assert links_on(desk.post(INVITE, form | {"names": "bo"})) not in ([], [first])


def test_a_reply_is_for_the_login_that_got_it(desk):
    form = fields_of(desk.get(INVITE)) | {"names": "ana"}
    desk.post(INVITE, form)
    desk.post("/logout/")
    assert desk.post(INVITE, form).status_code == 403
    assert logged_in("coordinator").post(INVITE, form).status_code == 403


def test_posts_at_the_same_moment_take_turns(live_server, coordinator):
    with requests.Session() as browser:
        login = fields_of(browser.get(f"{live_server}/login/"))
        browser.post(f"{live_server}/login/", login | {"username": "coordinator", "password": PASSWORD})
        form = fields_of(browser.get(live_server + INVITE)) | {"names": "ana"}
    with ThreadPoolExecutor(4) as pool:
        pages = pool.map(
            lambda _: requests.post(live_server + INVITE, form, cookies=browser.cookies), range(4)
        )
        found = [links_on(page) for page in pages]
    assert found == [found[0]] * 4
    assert open_invitation(found[0][0])


def test_a_file_counts_by_its_content_and_a_late_repeat_is_told(desk, monkeypatch):
    study = make_study(items=1)
    address = f"/admin/annotate/study/{study.pk}/more/"
    form = fields_of(desk.get(address), "files")

    def send(start):
        file = SimpleUploadedFile("more.csv", csv_of(item_rows(1, start=start)))
        return desk.post(address, form | {"files": file})

    assert [send(start).status_code for start in (1, 1, 2)] == [302] * 3
    assert Job.objects.count() == 2
    run_jobs()
    assert study.items.count() == 3
    monkeypatch.setattr(repeats, "DOUBLE_CLICK_SECONDS", 0)
    assert "Already sent" in send(1).text


def test_a_refused_form_runs_again(desk):
    taken = add_user("ana")
    form = fields_of(desk.get(INVITE)) | {"names": "ana"}
    assert "already a person" in desk.post(INVITE, form).text
    taken.delete()
    assert links_on(desk.post(INVITE, form))


@pytest.mark.parametrize("first_reply_arrived", [False, True])
def test_save_and_log_in_twice(analyst, first_reply_arrived):
    client, address = Client(enforce_csrf_checks=True), f"/invitation/{invite(analyst)}/"
    form = fields_of(client.get(address)) | dict.fromkeys(["new_password1", "new_password2"], PASSWORD)
    cookies = deepcopy(client.cookies)
    client.post(address, form)
    if not first_reply_arrived:
        client.cookies = cookies
    assert client.post(address, form, follow=True).redirect_chain[-1][0] == "/drafts/"


def test_old_replies_are_forgotten(desk, settings):
    desk.post(INVITE, fields_of(desk.get(INVITE)) | {"names": "ana"})
    newest = max(settings.FORM_REPLIES.iterdir(), key=os.path.getmtime)
    (old := settings.FORM_REPLIES / "old").touch()
    os.utime(old, (0, 0))
    repeats.forget_old_replies()
    assert (newest.exists(), old.exists()) == (True, False)


def test_logging_in_and_out_works_from_a_stale_tab_but_not_from_another_site(desk):
    stale = {"csrfmiddlewaretoken": "x" * 64, "username": "coordinator", "password": PASSWORD}
    elsewhere = {"Origin": "http://other.test"}
    assert desk.post("/logout/", stale, headers=elsewhere).status_code == 403
    assert desk.get(INVITE).status_code == 200
    assert desk.post("/logout/", stale, headers=HERE).url == "/login/"
    assert desk.get(INVITE).status_code == 302
    assert [desk.post("/login/", stale, headers=h).status_code for h in ({}, elsewhere, HERE)] == [
        403,
        403,
        302,
    ]


def test_a_guideline_form_left_open_does_not_undo_a_newer_edit(desk):
    address = f"/admin/annotate/guideline/{current_guideline(1, 'news').pk}/edit/"
    old, new = (html.fromstring(desk.get(address).content).forms[-1].form_values() for _ in range(2))

    def save(values, **changes):
        data = {name: [value for key, value in values if key == name] for name, _ in values}
        return desk.post(address, data | changes)

    save(new, body="Newer rules.")
    warned = save(old, contact="Ask Ana.")
    assert "changed after you opened" in warned.text
    assert current_guideline(1, "news").body == "Newer rules."
    save(html.fromstring(warned.content).forms[-1].form_values())
    assert current_guideline(1, "news").contact == "Ask Ana."


def test_any_form_page_left_open_does_not_undo_a_change(desk, analyst):
    address = f"/admin/accounts/user/{analyst.pk}/change/"
    form = fields_of(desk.get(address), "role")
    change_user(analyst, role="analyst", group="", is_active=False)
    assert "changed after you opened" in desk.post(address, form | {"group": "experts"}).text
    analyst.refresh_from_db()
    assert (analyst.is_active, analyst.group) == (False, "")

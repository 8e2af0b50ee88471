"""A participant without JavaScript, who only follows redirects and posts the forms on the page."""

from datetime import timedelta

import lxml.html
from django.db.models import F
from django.test import Client

from annotate.actions.crowds import open_crowd
from annotate.models import Judgment, Participant
from tests.annotate.factories import make_study

CODE = "C0DE-42"
ARMS = ("alpha", "beta")


def make_crowd(items=4, arms=ARMS, overlap=2, items_each=4, study=None, **options):
    study = make_study(items=items, arms=arms, **study or {})
    return open_crowd(study, overlap=overlap, items_each=items_each, completion_code=CODE, **options)


def let_time_pass(minutes):
    gone = timedelta(minutes=minutes)
    Participant.objects.update(started_at=F("started_at") - gone)
    Judgment.objects.update(judged_at=F("judged_at") - gone)


class Visitor:
    def __init__(self, crowd, platform_id):
        self.client, self.id = Client(enforce_csrf_checks=True), platform_id
        self.link = f"{crowd.get_absolute_url()}?{crowd.id_parameter}={platform_id}"

    @property
    def row(self):
        return Participant.objects.get(platform_id=self.id)

    @property
    def text(self):
        return " ".join(lxml.html.fromstring(self.page.text).text_content().split())

    def open(self, address=None):
        self.page = self.client.get(address or self.link, follow=True)
        return self

    def form(self, button="*"):
        forms = lxml.html.fromstring(self.page.text).xpath(f"//main//form[.//{button}]")
        return forms[0] if forms else None

    def submit(self, **fields):
        form, request = self.form(), self.page.wsgi_request
        data = dict(form.form_values()) | fields
        self.page = self.client.post(form.action or request.get_full_path(), data, follow=True)
        return self

    def join(self):
        return self.open().submit(consent="yes")

    @property
    def is_judging(self):
        return self.form("input[@name='item']") is not None

    def judge(self, count=1000, **fields):
        for _ in range(count):
            if self.is_judging:
                self.submit(**{"support": "full_support"} | fields)
        return self

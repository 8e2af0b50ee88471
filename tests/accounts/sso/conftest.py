import pytest
from django.test import Client
from lxml import html

from accounts.sso.configuration import read_sign_on
from tests.support.provider import MockProvider


@pytest.fixture(scope="package")
def provider():
    with MockProvider() as running:
        yield running


@pytest.fixture
def configure(provider, settings):
    def with_options(site_url="http://testserver", **options):
        settings.SIGN_ON = read_sign_on(provider.environment(site_url, **options))

    with_options(domains="example.org", coordinator_group="leads")
    return with_options


@pytest.fixture
def arrive(provider, configure, db):
    """Makes the whole trip as this subject. `start` is a page's reply that leads to the provider."""

    def trip(subject, client=None, start=None, **claims):
        client = client or Client()
        provider.knows(subject, **claims)
        start = start or client.get("/login/sso/")
        address = start.get("Location") or html.fromstring(start.content).xpath("//main//a/@href")[0]
        return client.get(provider.answer(address, sub=subject))

    return trip

import hypothesis
import pytest
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from accounts.actions import add_user
from tests.support.services import Postgres, Redis, program
from tests.support.site import PASSWORD, Site

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None
)
hypothesis.settings.load_profile("seeded")
# Tests share the cores with models and servers.
expect.set_options(timeout=20_000)


@pytest.fixture
def coordinator(db):
    return add_user("coordinator", "coordinator", password=PASSWORD)


@pytest.fixture
def analyst(db):
    return add_user("analyst", password=PASSWORD)


@pytest.fixture
def client_of():
    def logged_in(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return logged_in


@pytest.fixture
def desk(client_of, coordinator):
    """A client logged in as the coordinator."""
    return client_of(coordinator)


@pytest.fixture(scope="session")
def browser():
    chromium = program("chromium", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Opens pages that share no cookies. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        contexts.append(context)
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def redis():
    server = Redis()
    yield server
    server.stop()


@pytest.fixture
def new_site(tmp_path):
    sites = []

    def make(**environment):
        sites.append(Site(tmp_path / f"home{len(sites)}", **environment))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture(params=["sqlite", "postgresql"])
def either_site(request, new_site):
    """One machine on SQLite, and then a team on PostgreSQL and Redis, whose worker the test starts."""
    if request.param == "sqlite":
        yield new_site()
        return
    database = request.getfixturevalue("postgres").new_database()
    site = new_site(DATABASE_URL=database, REDIS_URL=request.getfixturevalue("redis").url)
    yield site
    site.close()

import pytest

from tests.annotate.factories import make_people, make_study
from tests.support.browsing import log_in


@pytest.fixture
def study(analyst):
    """Three Task 2 items, each with the analyst and with a colleague."""
    return make_study(people=[analyst, "colleague"])


@pytest.fixture
def colleague(study):
    return make_people("colleague")[0]


@pytest.fixture
def mine(study, analyst):
    return list(study.assignments.filter(annotator=analyst).select_related("item").order_by("position"))


@pytest.fixture
def me(client_of, analyst):
    return client_of(analyst)


@pytest.fixture
def enter(page, live_server):
    """Logs in as the analyst, and opens the judging page once its items ahead have come."""

    def opened(name="pilot", tab=page):
        if not tab.context.cookies():
            log_in(tab, live_server.url, "analyst")
        with tab.expect_response("**/items/*") as fetched:
            tab.goto(f"{live_server.url}/studies/{name}/judge/")
        fetched.value.finished()
        return tab

    return opened

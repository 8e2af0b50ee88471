import json
import re
from collections import defaultdict
from copy import deepcopy

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.urls.resolvers import RoutePattern
from django.utils.regex_helper import normalize

from accounts.models import PARTICIPANT, User
from accounts.sso.configuration import read_sign_on
from tests.server.filled import fill, names_in_addresses, values_for
from tests.support.provider import MockProvider

COLLEAGUES = {"analyst", "another analyst", "coordinator"}
EVERYONE = {*COLLEAGUES, "participant", "nobody"}
# The first row that fits a route says whom it is for. A route that fits none is for coordinators.
ADMITTED = {
    r"/login/.*|/logout/|/healthz|/join/.*": EVERYONE,
    r"/invitation/.*|/admin/log(in|out)/": EVERYONE - {"participant"},
    r"/|/studies/|/studies/outbox/": EVERYONE - {"nobody"},
    r"/studies/participation/": {"participant"},
    r"/studies/.*/guidelines/": {"analyst", "participant", "coordinator"},
    r"/studies/.*": {"analyst", "participant"},
    r"/account/.*|/reader/|/drafts/|/api/(schema/|my/studies/|reader/|drafts/)?": COLLEAGUES,
    r"/api/my/.*": {"analyst"},
    r"(/api)?/reader/.*/access/": {"coordinator"},
    r"(/api)?/(reader|drafts)/.*": {"analyst", "coordinator"},
}
# The study's texts have the one name, and all other texts the other. "pilot:pilot" is the study's arm.
SECRETS = {
    "nobody": ["Quillon", "Marwick", "pilot:pilot"],
    "another analyst": ["Quillon", "Marwick", "pilot:pilot"],
    "participant": ["Marwick", "pilot:pilot"],
    "analyst": ["pilot:pilot"],
}
REFUSALS = {401, 403, 404, 405}
# Routes that come with Django's admin, and that Wherefrom keeps shut or only passes through.
UNUSED = r"/admin/(.*/add/|jobs/.*/delete/|autocomplete/|login/|r/.*|\{\w+\}/?)"
QUERIES = {"/picture/": "?q=word/media/image1.png", "/documents/{document}/": "?start=0&stop=1"}
# Gets past validation where that comes before the check of whose row it is.
BODY = json.dumps({"support": "unclear", "refute": "no"})


def routes(patterns, prefix="/"):
    """Every route, with its parameters in braces."""
    for entry in patterns:
        if isinstance(entry.pattern, RoutePattern):
            route = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(entry.pattern))
        else:
            route = re.sub(r"%\((\w+)\)s", r"{\1}", normalize(str(entry.pattern))[0][0])
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + route)
        else:
            yield prefix + route


@pytest.fixture
def every_route():
    found = sorted(set(routes(get_resolver().url_patterns)))
    assert len(found) > 200
    return found


def admitted_to(route):
    return next((roles for fits, roles in ADMITTED.items() if re.fullmatch(fits, route)), {"coordinator"})


def visit(client, method, address):
    """The reply's status and text, and whether the request wrote. Nothing of it lasts."""
    cookies, verbs = deepcopy(client.cookies), set()

    def watch(execute, sql, *rest):
        # An answer that comes after its login has run out waits in the sender's own session.
        if "django_session" not in str(sql):
            verbs.add(str(sql)[:6])
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(watch):
        response = client.generic(method, address, "" if method == "GET" else BODY, "application/json")
        text = response.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    client.cookies = cookies
    status = 401 if "/login/?next=" in response.get("Location", "") else response.status_code
    return status, text, bool(verbs & {"INSERT", "UPDATE", "DELETE"})


@pytest.fixture
def sign_on(settings):
    with MockProvider() as provider:
        settings.SIGN_ON = read_sign_on(provider.environment("http://testserver"))
        yield


@pytest.mark.parametrize("role", ["nobody", "analyst"])
def test_no_route_is_open_to_a_role_that_it_is_not_for(client, client_of, analyst, every_route, role):
    """The quick form of the next test, with nothing at the addresses."""
    client = client if role == "nobody" else client_of(analyst)
    for route in (route for route in every_route if role not in admitted_to(route)):
        address = route.format_map(defaultdict(lambda: "1", file="report.html"))
        looks_up_first = role == "analyst" and route.endswith(("/access/", "/participation/"))
        for method in ("GET", "POST"):
            assert visit(client, method, address)[0] in (REFUSALS if looks_up_first else REFUSALS - {404}), (
                address
            )


@pytest.mark.slow
def test_every_route_as_every_role(coordinator, client_of, every_route, sign_on):
    people = {"analyst": fill("analyst"), "coordinator": coordinator}
    people["another analyst"] = User.objects.get(username="other")
    people["participant"] = User.objects.get(role=PARTICIPANT)
    clients = {"nobody": Client()} | {role: client_of(person) for role, person in people.items()}
    names, faults = names_in_addresses(), []
    for route in every_route:
        address = route.format_map(defaultdict(lambda: "1", values_for(route, names)))
        address += next((query for end, query in QUERIES.items() if route.endswith(end)), "")
        methods = ["GET", "POST", *(["PUT", "PATCH", "DELETE"] if route.startswith("/api/") else [])]
        statuses = set()
        for role, client in clients.items():
            for method in methods:
                status, text, has_written = visit(client, method, address)
                if status >= 500 or any(word in text for word in SECRETS.get(role, [])):
                    faults.append(f"{method} {address} fails or tells too much to {role}: {status}")
                if role in admitted_to(route):
                    statuses.add(status)
                elif has_written or status not in REFUSALS:
                    faults.append(f"{method} {address} lets in {role}: {status}")
        # Or the refusals above would show only that there is nothing at the address.
        if statuses <= REFUSALS and not re.fullmatch(UNUSED, route):
            faults.append(f"{address} opens for nobody. Give {route} real values in filled.py")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("number", ["1", "9" * 30])
def test_no_page_fails_in_an_empty_installation(desk, every_route, number):
    for route in (route for route in every_route if "logout" not in route):
        address = route.format_map(defaultdict(lambda: number, file="report.html"))
        response = desk.get(address)
        assert response.status_code < 500, address
        assert response["Content-Security-Policy"].startswith("default-src 'self'")


def test_an_oversized_request_is_refused_unread(client):
    response = client.post("/api/imports/", CONTENT_LENGTH=str(2 * 1024**3))
    assert (response.status_code, "1,024 MB" in response.json()["detail"]) == (413, True)


def test_a_nul_in_an_address_is_refused(desk):
    assert desk.get("/admin/accounts/user/?q=%00").status_code == 400

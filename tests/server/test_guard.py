import re
from collections import defaultdict
from copy import deepcopy

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver
from django.urls.resolvers import RoutePattern
from django.utils.regex_helper import normalize

from accounts.models import PARTICIPANT, User
from tests.server.filled import fill, names_in_addresses, values_for

COLLEAGUES = {"analyst", "another analyst", "coordinator"}
EVERYONE = {*COLLEAGUES, "participant", "nobody"}
# The first row that fits a route says whom it is for. A route that fits none is for coordinators.
ADMITTED = {
    r"/login/.*|/logout/|/healthz|/join/.*": EVERYONE,
    r"/invitation/.*|/admin/log(in|out)/": EVERYONE - {"participant"},
    r"/|/studies/|/studies/outbox/": EVERYONE - {"nobody"},
    r"/studies/participation/": {"participant"},
    r"/studies/.*": {"analyst", "participant"},
    r"/account/.*|/reader/|/drafts/|/api/(schema/|my/studies/|reader/|drafts/)?": COLLEAGUES,
    r"/api/my/.*": {"analyst"},
    r"(/api)?/reader/.*/access/": {"coordinator"},
    r"(/api)?/(reader|drafts)/.*": {"analyst", "coordinator"},
}
# Every text of the study has the one word, and every text of the other dataset and the draft the other.
SECRETS = {
    "nobody": ["river", "harbour"],
    "another analyst": ["river", "harbour"],
    "participant": ["harbour", "pilot:pilot"],
    "analyst": ["pilot:pilot"],
}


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
    cookies = deepcopy(client.cookies)
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = client.generic(method, address)
        text = response.getvalue().decode(errors="replace")
        has_written = any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)
        transaction.set_rollback(True)
    client.cookies = cookies
    return 401 if "/login/?next=" in response.get("Location", "") else response.status_code, text, has_written


def test_every_route_as_every_role(coordinator, client_of, every_route):
    people = {"analyst": fill("analyst"), "coordinator": coordinator}
    people["another analyst"] = User.objects.get(username="other")
    people["participant"] = User.objects.get(role=PARTICIPANT)
    clients = {"nobody": Client()} | {role: client_of(person) for role, person in people.items()}
    names, faults = names_in_addresses(), []
    for route in every_route:
        address = route.format_map(defaultdict(lambda: "1", values_for(route, names)))
        methods = ["GET", "POST", *(["PUT", "PATCH", "DELETE"] if route.startswith("/api/") else [])]
        statuses = set()
        for role, client in clients.items():
            for method in methods:
                status, text, has_written = visit(client, method, address)
                if status >= 500 or any(re.search(rf"\b{word}\b", text) for word in SECRETS.get(role, [])):
                    faults.append(f"{method} {address} fails or tells too much to {role}: {status}")
                if role in admitted_to(route):
                    statuses.add(status)
                elif has_written or status not in (401, 403, 404, 405):
                    faults.append(f"{method} {address} lets in {role}: {status}")
        # Or the refusals above would show only that there is nothing at the address.
        if statuses <= {401, 403, 404, 405}:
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

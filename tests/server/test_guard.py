import re
from collections import defaultdict

import pytest
from django.urls import URLResolver, get_resolver
from django.urls.resolvers import RoutePattern
from django.utils.regex_helper import normalize

OPEN_TO_ALL = re.compile(r"/(login/.*|logout/|healthz|invitation/.*|join/.*|admin/log(in|out)/)")


def addresses(patterns, prefix="/"):
    """An address for every route, with 1 for each parameter."""
    for entry in patterns:
        if isinstance(entry.pattern, RoutePattern):
            route = re.sub(r"<[\w:]+>", "1", str(entry.pattern))
        else:
            route = normalize(str(entry.pattern))[0][0] % defaultdict(lambda: "1", file="report.html")
        if isinstance(entry, URLResolver):
            yield from addresses(entry.url_patterns, prefix + route)
        else:
            yield prefix + route


@pytest.fixture
def every_address():
    found = sorted(set(addresses(get_resolver().url_patterns)))
    assert len(found) > 100
    return found


@pytest.mark.django_db
def test_a_visitor_gets_nothing_but_the_way_to_log_in(client, every_address):
    for address in (address for address in every_address if not OPEN_TO_ALL.fullmatch(address)):
        for response in (client.get(address), client.post(address)):
            assert response.status_code in (401, 403, 405) or "/login/" in response.get("Location", ""), (
                address
            )


def test_no_admin_page_opens_for_an_analyst(client_of, analyst, every_address):
    client = client_of(analyst)
    for address in every_address:
        if address.startswith(("/admin/", "/results/")) and not OPEN_TO_ALL.fullmatch(address):
            assert client.post(address, follow=True).status_code == 403, address


@pytest.mark.parametrize("number", ["1", "9" * 30])
def test_no_page_fails_in_an_empty_installation(desk, every_address, number):
    for address in (address for address in every_address if "logout" not in address):
        response = desk.get(address.replace("1", number))
        assert response.status_code < 500, address
        assert response["Content-Security-Policy"].startswith("default-src 'self'")


def test_an_oversized_request_is_refused_unread(client):
    response = client.post("/api/imports/", CONTENT_LENGTH=str(2 * 1024**3))
    assert (response.status_code, "1,024 MB" in response.json()["detail"]) == (413, True)


def test_a_nul_in_an_address_is_refused(desk):
    assert desk.get("/admin/accounts/user/?q=%00").status_code == 400

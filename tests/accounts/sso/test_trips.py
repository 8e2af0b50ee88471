"""The way to the provider and back, and what can go wrong on it."""

import time
from base64 import b64encode
from dataclasses import replace
from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest
import requests
from cryptography.hazmat.primitives.asymmetric import ec
from django.test import Client

from accounts.models import User
from accounts.sso import provider as talking
from accounts.sso.configuration import read_passwords, read_sign_on
from tests.support.provider import MockProvider
from wherefrom.errors import Refusal

KEY, OTHER_KEY = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
GIVEN = {
    "WHEREFROM_OIDC_ISSUER": "https://id.example.org",
    "WHEREFROM_OIDC_CLIENT_ID": "id",
    "WHEREFROM_OIDC_CLIENT_SECRET": "secret",
}


def test_each_tab_comes_back_to_its_own_page_and_never_to_another_site(arrive, client):
    pages = ["/drafts/?page=2", "/account/", "https://example.com/"]
    starts = [client.get("/login/sso/", {"next": page}) for page in pages]
    assert parse_qs(urlsplit(starts[0]["Location"]).query)["code_challenge_method"] == ["S256"]
    assert [arrive("ana", client, start)["Location"] for start in starts] == [*pages[:2], "/"]


def test_only_the_browser_that_began_a_login_ends_it(arrive, provider, client):
    provider.knows("ana")
    back = provider.answer(client.get("/login/sso/")["Location"], sub="ana")
    assert "This login has expired" in Client().get(back).text
    assert not User.objects.exists()
    assert client.get(back)["Location"] == client.get(back)["Location"] == "/"


def test_cancelling_logs_nobody_out(configure, provider, client_of, analyst):
    client = client_of(analyst)
    address = client.get("/login/sso/")["Location"]
    state = parse_qs(urlsplit(address).query)["state"][0]
    # The mock leaves the state off a refusal.
    assert "cancelled" in client.get(f"{provider.answer(address, action='deny')}&state={state}").text
    assert client.get("/account/").status_code == 200


def test_after_a_logout_the_provider_asks_who_is_there(arrive, client):
    def asks():
        return "prompt=login" in client.get("/login/sso/")["Location"]

    arrive("ana", client)
    assert not asks()
    client.post("/logout/")
    assert asks()
    arrive("bo", client)
    assert not asks()


def test_a_provider_that_is_down_gives_a_clear_page_on_either_leg(db, settings, client):
    with MockProvider() as provider:
        settings.SIGN_ON = read_sign_on(provider.environment("http://testserver"))
        back = provider.answer(client.get("/login/sso/?next=/drafts/")["Location"], sub="ana")
    for page in (client.get(back), client.get("/login/sso/?next=/drafts/")):
        assert (page.status_code, "provider is not answering" in page.text) == (503, True)
        assert "/login/?next=%2Fdrafts%2F" in page.text


def test_a_wrong_setting_is_named_in_the_log(arrive, settings, client, caplog):
    settings.SIGN_ON = replace(settings.SIGN_ON, client_secret="mistyped")
    assert arrive("ana").status_code == 502
    assert "invalid_client" in caplog.text and "mistyped" not in caplog.text
    settings.SIGN_ON = replace(settings.SIGN_ON, issuer=f"{settings.SIGN_ON.issuer}/realm")
    assert client.get("/login/sso/").status_code == 502
    assert "404" in caplog.text


@pytest.mark.parametrize(
    ("changes", "key", "fault"),
    [
        ({}, KEY, ""),
        ({"iat": 60}, KEY, ""),
        ({"exp": -600}, KEY, "Expired"),
        ({"exp": None}, KEY, "lacks exp"),
        ({"aud": "another client"}, KEY, "Audience"),
        ({"azp": "another client"}, KEY, "another client"),
        ({"iss": "https://other.example.org"}, KEY, "Issuer"),
        ({"nonce": "another login's"}, KEY, "Nonce"),
        ({"sub": "bo"}, KEY, "different people"),
        ({}, OTHER_KEY, "Signature"),
        ({}, "a secret that both sides would know", "signs with"),
    ],
)
def test_an_id_token_is_checked(arrive, monkeypatch, caplog, changes, key, fault):
    """The provider's own token is changed, and signed again with a key that it now seems to publish."""
    get_token, fetch = talking.Provider.get_token, talking._fetch
    changes = {name: int(time.time()) + v if isinstance(v, int) else v for name, v in changes.items()}

    def signed_again(self, request):
        tokens = get_token(self, request)
        claims = jwt.decode(tokens["id_token"], options={"verify_signature": False}) | changes
        claims = {name: value for name, value in claims.items() if value is not None}
        algorithm = "HS256" if isinstance(key, str) else "ES256"
        return tokens | {"id_token": jwt.encode(claims, jwt.Key.load(key, algorithm), algorithm)}

    keys = {"keys": [jwt.algorithms.ECAlgorithm.to_jwk(KEY.public_key(), as_dict=True)]}
    monkeypatch.setattr(talking.Provider, "get_token", signed_again)
    monkeypatch.setattr(talking, "_fetch", lambda url, *names: keys if "jwks" in url else fetch(url, *names))
    assert (arrive("ana").status_code, User.objects.count()) == ((502, 0) if fault else (302, 1))
    assert fault in caplog.text


def test_signed_userinfo_needs_no_times(configure, settings, monkeypatch):
    talker = talking.Provider(settings.SIGN_ON)
    details = {"iss": talker.issuer, "aud": settings.SIGN_ON.client_id, "sub": "ana"}
    reply = requests.Response()
    reply.status_code, reply.headers["Content-Type"] = 200, "application/jwt"
    reply.raw = BytesIO(jwt.encode(details, jwt.Key.load(KEY, "ES256"), "ES256").encode())
    keys = {"keys": [jwt.algorithms.ECAlgorithm.to_jwk(KEY.public_key(), as_dict=True)]}
    monkeypatch.setattr(talking, "_fetch", lambda url: keys)
    monkeypatch.setattr(requests, "get", lambda *_, **__: reply)
    assert talker.get_userinfo("access", "id", {}) == details


@pytest.mark.parametrize("uses_header", [True, False])
def test_the_client_is_named_once_and_encoded_once(configure, settings, uses_header):
    talker = talking.Provider(replace(settings.SIGN_ON, client_id="7@desk", client_secret="a+b"))
    talker.uses_header = uses_header
    with pytest.raises(requests.HTTPError) as unknown:
        talker.get_token({"code": "c"})
    sent = unknown.value.response.request
    in_header = (f"Basic {b64encode(b'7%40desk:a%2Bb').decode()}", "code=c")
    in_body = (None, "code=c&client_id=7%40desk&client_secret=a%2Bb")
    assert (sent.headers.get("Authorization"), sent.body) == (in_header if uses_header else in_body)


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("OIDC_ISSUER", "http://id.example.org", "https"),
        ("OIDC_ISSUER", "http://localhost.example.org", "https"),
        ("OIDC_CLIENT_SECRET", "", "also needs WHEREFROM_OIDC_CLIENT_SECRET"),
        ("OIDC_DOMAINS", "example.org, *.example.org", "whole domains"),
        ("OIDC_HOURS", "0", "above 0"),
        ("OIDC_HOURS", "nan", "above 0"),
        ("PASSWORDS", "maybe", "on or off"),
    ],
)
def test_a_bad_setting_is_refused(name, value, complaint):
    environment = GIVEN | {f"WHEREFROM_{name}": value}
    with pytest.raises(Refusal, match=complaint):
        read_passwords(environment, read_sign_on(environment))


def test_without_a_provider_there_are_only_passwords(client, db):
    assert read_sign_on(dict.fromkeys(GIVEN, "")) is None
    assert "sign-on" not in client.get("/login/").text
    assert "not set up" in client.get("/login/sso/").text
    with pytest.raises(Refusal, match="nobody could log in"):
        read_passwords({"WHEREFROM_PASSWORDS": "off"}, None)

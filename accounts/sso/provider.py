"""Talks to the OpenID Connect provider.

mozilla-django-oidc checks the nonce and reads the userinfo endpoint. It has no discovery, and checks neither
the issuer nor the audience of a token, so those are added here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, urlencode

import jwt
import requests
from django.core.exceptions import SuspiciousOperation
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.utils import generate_code_challenge

from accounts.sso.claims import Claims
from accounts.sso.configuration import DISCOVERY_PATH, SignOn, is_protected
from accounts.sso.trips import Trip

TIMEOUT_SECONDS = 5
CLOCK_SKEW_SECONDS = 120
ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["EdDSA"]


class ProviderDown(Exception):
    pass


class ProviderMismatch(Exception):
    """The provider answered, but not as our settings or the standard would have it."""


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except requests.exceptions.SSLError as error:
        raise ProviderMismatch(f"Its certificate is not trusted: {error}") from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise ProviderDown(str(error)) from error
    except requests.HTTPError as error:
        is_down = error.response is not None and error.response.status_code in (429, *range(500, 600))
        raise (ProviderDown if is_down else ProviderMismatch)(str(error)) from error
    except (OSError, jwt.PyJWTError, SuspiciousOperation) as error:
        raise ProviderMismatch(f"{type(error).__name__}: {error}") from error


def _object(reply: Any, *texts: str) -> dict[str, Any]:
    if not isinstance(reply, dict):
        raise ProviderMismatch("A reply is not a JSON object.")
    if missing := [name for name in texts if not (isinstance(reply.get(name), str) and reply[name])]:
        raise ProviderMismatch(f"A reply lacks {', '.join(missing)}.")
    return reply


def _fetch(url: str, *texts: str) -> dict[str, Any]:
    with _explained():
        response = requests.get(url, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        return _object(response.json(), *texts)


class Provider(OIDCAuthenticationBackend):
    """Asks anew at each login, so new keys work at once and nobody is sent to a provider that is down."""

    def __init__(self, sign_on: SignOn) -> None:
        self.sign_on = sign_on
        needed = ["issuer", "authorization_endpoint", "token_endpoint", "jwks_uri"]
        found = _fetch(sign_on.issuer + DISCOVERY_PATH, *needed)
        self.issuer, self.login_url = found["issuer"], found["authorization_endpoint"]
        if self.issuer.rstrip("/") != sign_on.issuer:
            raise ProviderMismatch(f"It calls itself {self.issuer!r}. Set WHEREFROM_OIDC_ISSUER to that.")
        for name in [*needed, "userinfo_endpoint"]:
            if found.get(name) and not is_protected(str(found[name])):
                raise ProviderMismatch(f"Its {name} does not use https.")
        methods = str(found.get("token_endpoint_auth_methods_supported"))
        self.uses_header = "client_secret_basic" in methods or "client_secret_post" not in methods
        self.options = {
            "OIDC_OP_TOKEN_ENDPOINT": found["token_endpoint"],
            "OIDC_OP_USER_ENDPOINT": found.get("userinfo_endpoint"),
            "OIDC_OP_JWKS_ENDPOINT": found["jwks_uri"],
            "OIDC_RP_CLIENT_ID": sign_on.client_id,
            "OIDC_RP_CLIENT_SECRET": sign_on.client_secret,
            "OIDC_RP_SIGN_ALGO": "RS256",  # Makes the library ask for a public key, of whichever kind.
            "OIDC_TIMEOUT": TIMEOUT_SECONDS,
        }
        super().__init__()

    def address_for(self, trip: Trip, callback: str, *, ask_again: bool) -> str:
        query = {
            "response_type": "code",
            "client_id": self.sign_on.client_id,
            "redirect_uri": callback,
            "scope": self.sign_on.scopes,
            "state": trip.state,
            "nonce": trip.nonce,
            "code_challenge": generate_code_challenge(trip.verifier, "S256"),
            "code_challenge_method": "S256",
        } | ({"prompt": "login"} if ask_again else {})
        return f"{self.login_url}{'&' if '?' in self.login_url else '?'}{urlencode(query)}"

    def claims_for(self, trip: Trip, callback: str, code: str) -> Claims:
        request = {
            "grant_type": "authorization_code",
            "redirect_uri": callback,
            "code": code,
            "code_verifier": trip.verifier,
        }
        with _explained():
            tokens = _object(self.get_token(request), "id_token", "access_token")
            token = self.verify_token(tokens["id_token"], nonce=trip.nonce)
            # Not asked of every token: signed userinfo has no times.
            if missing := {"exp", "iat"} - token.keys():
                raise ProviderMismatch(f"The ID token lacks {' and '.join(sorted(missing))}.")
            details = token
            if self.OIDC_OP_USER_ENDPOINT:
                details = _object(self.get_userinfo(tokens["access_token"], tokens["id_token"], token))
        if details.get("sub") != token["sub"]:
            raise ProviderMismatch("Its ID token and its userinfo endpoint name different people.")
        return Claims.read(self.sign_on.issuer, token, details, self.sign_on.groups_claim)

    def get_token(self, payload: dict[str, str]) -> Any:
        """The library's own neither encodes the header as RFC 6749 asks, nor keeps the id out of the body."""
        name, secret = self.sign_on.client_id, self.sign_on.client_secret
        response = requests.post(
            self.OIDC_OP_TOKEN_ENDPOINT,
            data=payload if self.uses_header else payload | {"client_id": name, "client_secret": secret},
            auth=(quote(name, safe=""), quote(secret, safe="")) if self.uses_header else None,
            timeout=TIMEOUT_SECONDS,
        )
        self.raise_token_response_error(response)
        return response.json()

    # The library calls the rest.

    def get_settings(self, name: str, *default: Any) -> Any:
        return self.options[name] if name in self.options else default[0]

    def retrieve_matching_jwk(self, token: str) -> jwt.PyJWK:
        """The library's own fails on a token with no `kid`, which a provider with one key may send."""
        header = jwt.get_unverified_header(token)
        if header.get("alg") not in ALGORITHMS:
            raise ProviderMismatch(f"It signs with {header.get('alg')!r}. Have it use RS256 or ES256.")
        keys = _fetch(self.OIDC_OP_JWKS_ENDPOINT).get("keys")
        for key in map(_object, keys if isinstance(keys, list) else []):
            is_named = "kid" not in header or key.get("kid") == header["kid"]
            if is_named and key.get("use", "sig") == "sig" and key.get("alg") in (None, header["alg"]):
                return jwt.PyJWK(key, header["alg"])
        raise ProviderMismatch("It does not publish the key with which it signs.")

    def get_payload_data(self, token: str, key: jwt.PyJWK) -> dict[str, Any]:
        claims = jwt.decode(
            token,
            key,
            algorithms=[key.algorithm_name],
            audience=self.sign_on.client_id,
            issuer=self.issuer,
            leeway=CLOCK_SKEW_SECONDS,
            options={"require": ["sub"]},
        )
        if claims.get("azp", self.sign_on.client_id) != self.sign_on.client_id:
            raise ProviderMismatch("The ID token was issued to another client.")
        if not (0 < len(claims["sub"]) <= 255 and claims["sub"].isprintable()):
            raise ProviderMismatch("The ID token's subject is not 1 to 255 printable characters.")
        return claims

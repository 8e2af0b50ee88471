"""The operator's settings for single sign-on. The settings module imports this, so it imports no models."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit

from wherefrom.errors import Refusal

DISCOVERY_PATH = "/.well-known/openid-configuration"
LONGEST_LOGIN_HOURS = 24 * 30


@dataclass(frozen=True)
class SignOn:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    domains: frozenset[str]
    coordinator_group: str
    groups_claim: str
    scopes: str
    login_life: timedelta


def is_protected(url: str) -> bool:
    """Whether a secret can be sent to this address unread."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    is_loopback = parts.hostname in ("localhost", "127.0.0.1", "::1")
    return bool(parts.hostname) and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback))


def read_sign_on(environment: Mapping[str, str]) -> SignOn | None:
    given = {name: value.strip() for name, value in environment.items() if value.strip()}
    if not any(name.startswith("WHEREFROM_OIDC_") for name in given):
        return None
    needed = ["WHEREFROM_OIDC_ISSUER", "WHEREFROM_OIDC_CLIENT_ID", "WHEREFROM_OIDC_CLIENT_SECRET"]
    if missing := [name for name in needed if name not in given]:
        raise Refusal(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer, client_id, client_secret = (given[name] for name in needed)
    if not is_protected(issuer):
        raise Refusal(f"WHEREFROM_OIDC_ISSUER must start with https:// (http:// on loopback), not {issuer}.")
    scopes = ["openid", "email", "profile", *_listed(given.get("WHEREFROM_OIDC_SCOPES", ""))]
    return SignOn(
        issuer=issuer.removesuffix(DISCOVERY_PATH).rstrip("/"),
        client_id=client_id,
        client_secret=client_secret,
        domains=_domains(given.get("WHEREFROM_OIDC_DOMAINS", "")),
        coordinator_group=given.get("WHEREFROM_OIDC_COORDINATOR_GROUP", ""),
        groups_claim=given.get("WHEREFROM_OIDC_GROUPS_CLAIM", "groups"),
        scopes=" ".join(dict.fromkeys(scopes)),
        login_life=_hours(given.get("WHEREFROM_OIDC_HOURS", "12")),
    )


def read_passwords(environment: Mapping[str, str], sign_on: SignOn | None) -> bool:
    choice = environment.get("WHEREFROM_PASSWORDS", "").strip().lower() or "on"
    if choice not in ("on", "off"):
        raise Refusal(f"WHEREFROM_PASSWORDS is on or off, not {choice}.")
    if choice == "off" and not sign_on:
        raise Refusal("With WHEREFROM_PASSWORDS=off nobody could log in. Set up single sign-on first.")
    return choice == "on"


def _listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _domains(text: str) -> frozenset[str]:
    domains = frozenset(domain.removeprefix("@").lower() for domain in _listed(text))
    for domain in domains:
        if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", domain):
            raise Refusal(f"WHEREFROM_OIDC_DOMAINS lists whole domains such as example.org, not {domain}.")
    return domains


def _hours(text: str) -> timedelta:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) <= LONGEST_LOGIN_HOURS:
        raise Refusal(f"WHEREFROM_OIDC_HOURS is a number above 0, up to {LONGEST_LOGIN_HOURS}, not {text}.")
    return timedelta(hours=float(text))

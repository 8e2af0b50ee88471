"""What a provider says of a person."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Claims:
    issuer: str
    subject: str
    name: str
    email: str
    is_email_verified: bool
    groups: frozenset[str]

    @classmethod
    def read(
        cls, issuer: str, token: Mapping[str, Any], details: Mapping[str, Any], groups_claim: str
    ) -> Self:
        """Providers divide their claims between the ID token and the details of the userinfo endpoint."""
        # An address and the word that it is verified must come from one place.
        mail = next((part for part in (token, details) if _is_verified(part)), {**details, **token})
        both = {**details, **token}
        names = [_text(both.get(key)).partition("@")[0] for key in ("preferred_username", "email", "name")]
        return cls(
            issuer=issuer,
            subject=token["sub"],
            name=next(filter(None, names), ""),
            email=_text(mail.get("email")),
            is_email_verified=_is_verified(token) or _is_verified(details),
            groups=_groups(token, groups_claim) | _groups(details, groups_claim),
        )

    @property
    def verified_domain(self) -> str:
        mailbox, _, domain = self.email.rpartition("@")
        # Some other letters turn into ASCII ones in lower case.
        return domain.lower() if self.is_email_verified and mailbox and domain.isascii() else ""


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) and value.isprintable() else ""


def _is_verified(part: Mapping[str, Any]) -> bool:
    # Amazon Cognito sends the word as a string.
    return bool(_text(part.get("email"))) and part.get("email_verified") in (True, "true")


def _groups(part: Mapping[str, Any], claim: str) -> frozenset[str]:
    """A claim's name may hold dots, or be a path such as Keycloak's `realm_access.roles`."""
    found: Any = part
    for key in [claim] if claim in part else claim.split("."):
        found = found.get(key) if isinstance(found, Mapping) else None
    return frozenset(
        name for name in (found if isinstance(found, list) else [found]) if isinstance(name, str)
    )

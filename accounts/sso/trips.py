"""A login on its way to the provider and back.

Each waits in a signed cookie of its own. So tabs do not disturb each other, only the browser that began a
login can end it, and a stranger's click writes nothing to the database.
"""

import secrets
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Self

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

LIFE_SECONDS = 30 * 60
_random = partial(secrets.token_urlsafe, 33)


@dataclass(frozen=True)
class Trip:
    onward: str
    # The secret of the invitation being accepted, or the id of the person who is linking their account.
    invitation: str = ""
    linking: int | None = None
    state: str = field(default_factory=_random)
    nonce: str = field(default_factory=_random)
    verifier: str = field(default_factory=_random)

    @classmethod
    def ending_with(cls, request: HttpRequest) -> Self | None:
        name = _cookie(request.GET.get("state", ""))
        try:
            return cls(**signing.loads(request.COOKIES.get(name, ""), salt=name, max_age=LIFE_SECONDS))
        except signing.BadSignature:
            return None

    def keep(self, response: HttpResponse) -> None:
        response.set_cookie(
            _cookie(self.state),
            signing.dumps(asdict(self), salt=_cookie(self.state)),
            max_age=LIFE_SECONDS,
            path=reverse("sso-callback"),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )

    def forget(self, response: HttpResponse) -> None:
        response.delete_cookie(_cookie(self.state), path=reverse("sso-callback"), samesite="Lax")


def _cookie(state: str) -> str:
    return f"wherefrom_sso_{state}"

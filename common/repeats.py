"""A form that is sent twice is carried out once, and both requests get the same reply.

Django masks the CSRF token afresh for each page, so a repeat is a post of the same token and the same
fields to the same address. A form needs nothing but `{% csrf_token %}` for this.

Replies are kept in files, which cost SQLite no write and whose locks die with their process. They can hold
invitation links and tokens, so each is encrypted with a key that only the same post can rebuild.
"""

import base64
import fcntl
import hashlib
import json
import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from typing import Any, Self, TypeVar

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils.crypto import salted_hmac

from common.problems import problem

logger = logging.getLogger(__name__)

View = TypeVar("View", bound=Callable[..., Any])

DOUBLE_CLICK_SECONDS = 30


def idempotent(view: View) -> View:
    """Mark a view that stores a repeat once by its own means, so that its replies need not be kept."""
    view.is_idempotent = True  # type: ignore[attr-defined]
    return view


@dataclass(frozen=True)
class KeptReply:
    status: int
    headers: dict[str, str]
    cookies: list[str]
    body: str
    sent_at: float
    # The sender's cookies before and after this reply, since a second click may come on either side of it.
    senders: list[list[str]]

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse) -> Self:
        after = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
        return cls(
            status=response.status_code,
            headers=dict(response.headers),
            cookies=[cookie.OutputString() for cookie in response.cookies.values()],
            body=response.content.decode("latin-1"),
            sent_at=time.time(),
            senders=[_sender(request.COOKIES), _sender(after)],
        )

    def replay(self, request: HttpRequest) -> HttpResponse:
        onward = self.headers.get("Location")
        # Much later, "Paused" or "Added 10 items" would read as news, and might no longer be true.
        if onward and time.time() - self.sent_at > DOUBLE_CLICK_SECONDS:
            detail = "This form was carried out before, so nothing was done now. Open it anew to do it again."
            return problem(request, 409, "Already sent", detail, onward)
        if onward:
            response: HttpResponse = HttpResponseRedirect(onward, status=self.status, headers=self.headers)
        else:
            response = HttpResponse(self.body.encode("latin-1"), status=self.status, headers=self.headers)
        for cookie in self.cookies:
            response.cookies.load(cookie)
        return response


class FormPost(ExitStack):
    """One post of a form. From `begin` until it is closed, a repeat of it waits."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__()
        self.request = request
        self.earlier: KeptReply | None = None
        self.has_written = False

    def begin(self) -> None:
        secret = salted_hmac(__name__, _content(self.request), algorithm="sha512").digest()
        self.cipher = Fernet(base64.urlsafe_b64encode(secret[:32]))
        self.path = settings.FORM_REPLIES / secret[32:].hex()
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        fcntl.flock(self.enter_context(self.path.open("ab")), fcntl.LOCK_EX)
        self.callback(self._tidy)
        with suppress(FileNotFoundError, InvalidToken):
            reply = KeptReply(**json.loads(self.cipher.decrypt(self.path.read_bytes())))
            self.earlier = reply if _sender(self.request.COOKIES) in reply.senders else None
        self.enter_context(connection.execute_wrapper(self._watch))

    def keep(self, response: HttpResponse) -> None:
        """A post that changed nothing, such as a preview or a refusal, may simply run again."""
        if self.has_written and response.status_code < 400 and not response.streaming:
            reply = json.dumps(asdict(KeptReply.of(self.request, response)))
            try:
                self.path.write_bytes(self.cipher.encrypt(reply.encode()))
            except OSError as error:
                logger.error("The reply to %r could not be kept: %s", self.request.path, error)

    def _watch(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        result = execute(sql, *arguments)
        self.has_written |= str(sql).startswith(("INSERT", "UPDATE", "DELETE"))
        return result

    def _tidy(self) -> None:
        with suppress(FileNotFoundError):
            if not self.path.stat().st_size:
                self.path.unlink()
            elif self.path.name.startswith("0"):  # One post in sixteen is often enough.
                forget_old_replies()


class Repeats:
    """Stands outside the session and CSRF middleware, since a reply includes their cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return self.get_response(request)
        with FormPost(request) as post:
            request.form_post = post  # type: ignore[attr-defined]
            response = self.get_response(request)
            if post.earlier:
                return post.earlier.replay(request)
            post.keep(response)
            return response

    def process_view(self, request: Any, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        # The API is exempt from the CSRF middleware, and reads a body only once it knows the caller.
        is_exempt = getattr(view, "csrf_exempt", False) or getattr(view, "is_idempotent", False)
        if request.method != "POST" or is_exempt or settings.CSRF_COOKIE_NAME not in request.COOKIES:
            return None
        if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
            return None
        try:
            request.form_post.begin()
        except OSError as error:
            logger.error("No form can be taken at %r: %s", request.path, error)
            return problem(request, 503, "Not saved", "The server's disk is full, so nothing was saved.")
        # Any response keeps the view from running. `__call__` swaps it for the earlier reply.
        return HttpResponse() if request.form_post.earlier else None


def forget_old_replies() -> None:
    """A form is of no use once its login has run out."""
    for path in settings.FORM_REPLIES.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > settings.SESSION_COOKIE_AGE:
                path.unlink()


def _content(request: HttpRequest) -> str:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append([field, upload.name, digest.hexdigest()])
    return json.dumps([request.get_full_path(), list(request.POST.lists()), files])


def _sender(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]

"""Any OpenAI-compatible endpoint: OpenAI, vLLM, Ollama, llama.cpp."""

import random
import re
import ssl
from collections.abc import Mapping
from functools import partial
from typing import Any

import httpx2
import openai

from wherefrom.errors import Refusal
from wherefrom.models import llm_settings
from wherefrom.models.chat import BYTES_PER_TOKEN, Call, NoSummary, Overflow, Reply, Stopped
from wherefrom.models.truncation import CutDetector
from wherefrom.text.characters import UNSTORABLE

# For replies that can be made again. What a server refuses is left out.
SAMPLING: Mapping[str, int] = {"temperature": 0, "seed": 0}
# Seconds before each retry. Together they outlast a limit that is counted by the minute.
BACKOFF = (1, 2, 4, 8, 16, 32, 60)
# A server that is down or broken gets fewer tries than one that asks us to slow down.
FAULT_RETRIES = 3
LONGEST_WAIT = 120
# Unless the operator knows better. A server with less says so, and gets a shorter prompt.
ASSUMED_CONTEXT = 128_000
# No chat model has a smaller context, so a smaller count is no sign of a full one.
SMALLEST_CONTEXT = 1000
# A larger or a negative count stands for unknown.
MAX_TOKENS = 100_000_000

_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum model length|(prompt|input|request) (is )?too (long|large)",
    re.IGNORECASE,
)


class BadRequest(Refusal):
    """The server understood the request, and will not take it."""


class Endpoint:
    def __init__(self, model: str) -> None:
        if not llm_settings.endpoint_url():
            raise Refusal("The worker has no LLM endpoint. Give it the server's OPENAI_* settings.")
        self.model, self.host, self._key = model, llm_settings.endpoint_host(), llm_settings.api_key()
        if not (self._key.isascii() and self._key.isprintable()):
            raise Refusal("OPENAI_API_KEY holds a character that no key has. Copy it again.")
        self.context = llm_settings.context_limit() or ASSUMED_CONTEXT
        self.concurrency = llm_settings.concurrency()
        self._sampling = SAMPLING
        # OpenAI refuses what does not fit, so no trial need be paid for there.
        self._cuts = None if llm_settings.endpoint_url() == llm_settings.OPENAI_URL else CutDetector()
        try:
            http = openai.DefaultHttpxClient(event_hooks={"response": [_refuse_other_hosts]})
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            # The library's words may quote a proxy's password.
            raise Refusal(
                "No connection to the LLM endpoint can be made. HTTP_PROXY, HTTPS_PROXY and ALL_PROXY must "
                "be http:// or https:// addresses, and SSL_CERT_FILE a file of certificates."
            ) from None
        # The client's own retries cannot tell a spent quota from a rate limit.
        self._client = openai.OpenAI(
            base_url=llm_settings.endpoint_url(), api_key=self._key or "none", max_retries=0, http_client=http
        )

    def complete(self, prompt: str, call: Call) -> Reply:
        room = call.prompt_room(self.context) * BYTES_PER_TOKEN
        if (size := len(prompt.encode())) > room:
            raise Overflow(room / size)
        try:
            return self._read(self._send(prompt, call), prompt, call)
        except (AttributeError, LookupError, TypeError, ValueError):
            # The client checks nothing: even a web page comes back as a response.
            raise Refusal(
                "The LLM endpoint's answer is not a chat completion. "
                "Check OPENAI_BASE_URL, which usually ends in /v1."
            ) from None

    def _count(self, text: str, call: Call) -> int | None:
        try:
            return _spend(self._send(text, call, max_tokens=1), call)[0] or None
        except (Overflow, BadRequest):
            return None

    def _send(self, prompt: str, call: Call, **limit: int) -> Any:
        retries = 0
        while not call.stop.is_set():
            # A real reply gets no limit, since a reasoning model would spend it on its thoughts.
            sampling: Any = self._sampling
            try:
                return self._client.chat.completions.create(
                    model=self.model, messages=[{"role": "user", "content": prompt}], **sampling | limit
                )
            except openai.APIError as error:
                if refused := _refused_among(sampling, error):
                    self._sampling = {name: sampling[name] for name in sampling if name not in refused}
                    continue
                problem, pause = self._explain(error, call), _pause(error, retries)
            # Raised out here so that the client's error, which may quote the key, is not chained.
            if pause is None or not isinstance(problem, Refusal):
                raise problem
            call.stop.wait(pause)
            retries += 1
        raise Stopped

    def _explain(self, error: openai.APIError, call: Call) -> Exception:
        if isinstance(error, openai.APITimeoutError) and not isinstance(
            error.__cause__, httpx2.ConnectTimeout
        ):
            return Refusal(
                f"The LLM endpoint at {self.host} took too long to reply. Lower WHEREFROM_LLM_CONCURRENCY or "
                "WHEREFROM_LLM_CONTEXT, then run this again to resume."
            )
        if _is_untrusted(error):
            return Refusal(
                f"The certificate of the LLM endpoint at {self.host} is not trusted. If your organisation "
                "issued it, set SSL_CERT_FILE to the file of its certificate authority."
            )
        if not isinstance(error, openai.APIStatusError):
            return Refusal(f"The LLM endpoint at {self.host} does not answer. Check OPENAI_BASE_URL.")
        status, kind = error.status_code, f"{error.type} {error.code}"
        said = self._clean(_message(error.body))
        if "model_not_found" in kind:
            return Refusal(
                f"The LLM endpoint has no model “{self.model}” that this account may use ({status}). "
                "Check WHEREFROM_LLM_MODEL."
            )
        if status in (401, 403):
            return Refusal(f"The LLM endpoint refused the API key ({status}). Check OPENAI_API_KEY.")
        if _is_quota(error):
            return Refusal("The LLM account's quota is spent. Add credit, then run this again to resume.")
        if status == 413 or _OVERFLOW.search(f"{kind} {said}"):
            return Overflow(_share_that_fits(str(error.body), call))
        if re.search("content_filter|content_policy|invalid_prompt", kind):
            return NoSummary("the endpoint's content filter refused the text")
        hints = {
            404: " Check WHEREFROM_LLM_MODEL, and OPENAI_BASE_URL, which usually ends in /v1.",
            429: " Its rate limit did not lift. Run this again later to resume.",
        }
        refusal = BadRequest if status in (400, 422) else Refusal
        return refusal(f"The LLM endpoint answered {status}: {_brief(said)}.{hints.get(status, '')}")

    def _clean(self, said: object) -> str:
        """Whatever the server says may be stored, so it must not hold the key."""
        # Local servers take placeholders such as "ollama", which are no secret and may well be in a text.
        text = str(said)
        if len(self._key) > 8:
            # A server may cut its message short in the middle of the key.
            text = re.sub(rf"{re.escape(self._key)}|{re.escape(self._key[:12])}\S*", "[API key]", text)
        return UNSTORABLE.sub("\ufffd", text)

    def _check_whole(self, prompt: str, read: int, written: int, call: Call) -> None:
        if not self._cuts:
            return
        count = partial(self._count, call=call)
        if self._cuts.was_cut(prompt, read, count):
            # The context is at most twice what was read. Posts and figures run at under three bytes a token.
            raise Overflow(min(0.7, call.prompt_room(2 * read) * 3 / len(prompt.encode())))
        context = self._cuts.outgrown_context(prompt, read, written, count)
        # A reply that outgrows the room left for it comes from a loop, which no shorter prompt cures.
        if context and (room := call.prompt_room(context)) < read:
            raise Overflow(room / read)

    def _read(self, response: Any, prompt: str, call: Call) -> Reply:
        if error := getattr(response, "error", None):
            # A gateway that has already sent 200 reports a later failure in the body.
            said = _brief(self._clean(_message(error)))
            raise Refusal(f"The LLM endpoint reported an error: {said}. Run this again to resume.")
        read, written = _spend(response, call)
        if response.object == "chat.completion" and not response.choices:
            raise NoSummary("the model's reply was empty")
        choice = response.choices[0]
        self._check_whole(prompt, read, written, call)
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise NoSummary("the model refused")
        if (
            choice.finish_reason == "length"
            and read >= SMALLEST_CONTEXT
            and 0 < written < call.reply_room / 2
        ):
            # Some servers accept a prompt that leaves the reply no room.
            raise Overflow(call.prompt_room(read + written) / read)
        if choice.finish_reason not in ("stop", "eos", "eos_token", "end_turn", None):
            raise NoSummary("the model's reply was cut off")
        text = _text(choice.message.content).strip()
        if UNSTORABLE.search(text):
            raise NoSummary("the model's reply held a broken character")
        return Reply(self._clean(text), self._clean(response.model or "")[:200], self._sampling)


def _refuse_other_hosts(response: httpx2.Response) -> None:
    """The client follows a redirect anywhere, and would take the documents along."""
    if response.has_redirect_location:
        target = response.url.join(response.headers["location"])
        if target.host != response.url.host:
            raise Refusal(
                f"The LLM endpoint redirects to {_brief(target.host)}, and nothing was sent there. "
                "If that is your endpoint, put it in OPENAI_BASE_URL."
            )


def _is_untrusted(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _spend(response: Any, call: Call) -> tuple[int, int]:
    counts = (int(getattr(response.usage, f"{x}_tokens", 0) or 0) for x in ("prompt", "completion"))
    read, written = (count if 0 < count < MAX_TOKENS else 0 for count in counts)
    call.spend(read, written)
    return read, written


def _text(content: Any) -> str:
    """Some servers give a list of parts, among them the model's thoughts."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] in ("text", "output_text"))
    return content or ""


def _message(body: object) -> object:
    return body.get("message", body) if isinstance(body, dict) else body


def _brief(said: str) -> str:
    """One short line, with nothing that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(said.split())[:300])).rstrip(".")


def _refused_among(sampling: Mapping[str, int], error: openai.APIError) -> set[str]:
    if not isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError):
        return set()
    return {name for name in sampling if re.search(rf"\b{name}\b", str(error.body), re.IGNORECASE)}


def _is_quota(error: openai.APIStatusError) -> bool:
    return error.status_code == 402 or "insufficient_quota" in (error.type, error.code)


def _pause(error: openai.APIError, retries: int) -> float | None:
    """Seconds to wait before trying again, or None where that would not help."""
    asked, allowed = "", FAULT_RETRIES
    if isinstance(error, openai.APIStatusError):
        if _is_quota(error) or (error.status_code < 500 and error.status_code not in (408, 409, 429)):
            return None
        asked = error.response.headers.get("retry-after", "")
        allowed = len(BACKOFF) if error.status_code in (429, 503) else allowed
    if retries >= allowed:
        return None
    pause = float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else BACKOFF[retries] * random.uniform(1, 1.3)
    return pause if pause <= LONGEST_WAIT else None


def _share_that_fits(said: str, call: Call) -> float:
    """OpenAI, vLLM and llama.cpp name both sizes, each in its own words. For others, guess and try again."""
    context = re.search(r"(?:n_ctx'|context length is|model length of|limit of)\W+(\d{3,9})", said)
    sent = re.search(r"(?:n_prompt_tokens'|resulted in|requested|request has|\(length)\W+(\d{3,9})", said)
    return call.prompt_room(int(context[1])) / max(int(sent[1]), 1) if context and sent else 0.6

"""Which model writes. Where text is sent is for the operator alone to say, through the environment."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from wherefrom.errors import Refusal
from wherefrom.models.hub import name_or_folder

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
OPENAI_URL = "https://api.openai.com/v1"
LOCAL, ENDPOINT = "local", "endpoint"


class ModelChoice(NamedTuple):
    backend: str
    model: str


def configured() -> ModelChoice:
    model = _setting("WHEREFROM_LLM_MODEL")
    if endpoint_url():
        return ModelChoice(ENDPOINT, model)
    return ModelChoice(LOCAL, name_or_folder(model or DEFAULT_MODEL))


def endpoint_url() -> str:
    """A key alone may be there for another program, so it sends no document to OpenAI."""
    if url := _setting("OPENAI_BASE_URL"):
        return url
    model = _setting("WHEREFROM_LLM_MODEL")
    return OPENAI_URL if api_key() and model and "/" not in model else ""


def endpoint_host() -> str:
    """The part of the URL that may be shown: the rest can hold a secret."""
    try:
        url = urlsplit(endpoint_url())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url.hostname
    except ValueError:
        pass
    raise Refusal("OPENAI_BASE_URL must look like http://localhost:11434/v1.")


def api_key() -> str:
    return _setting("OPENAI_API_KEY")


def context_limit() -> int | None:
    """Tokens for a prompt and its reply together, where the operator has set a limit."""
    return _number("WHEREFROM_LLM_CONTEXT", 512, 10_000_000)


def concurrency() -> int:
    return _number("WHEREFROM_LLM_CONCURRENCY", 1, 64) or 4


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def _number(name: str, low: int, high: int) -> int | None:
    if not (value := _setting(name)):
        return None
    if not (value.isdecimal() and low <= int(value) <= high):
        raise Refusal(f"{name} must be a whole number from {low:,} to {high:,}.")
    return int(value)

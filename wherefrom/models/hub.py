"""Finding a model's files. Libraries are handed the folder, so that a name is never taken for a path."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from wherefrom.errors import Refusal

HUB_NAME = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", re.ASCII)
# Weights, settings and vocabularies. Python files and pickles can run code, so they are never fetched.
WANTED = ["*.safetensors", "*.json", "*.txt", "*.model", "*.jinja"]
UNWANTED = ["onnx/*", "openvino/*", "original/*", "runs/*", "consolidated*"]


class Located(NamedTuple):
    folder: Path
    # The hub's commit, or a digest of a folder's weights.
    revision: str


def check_hub_name(name: str) -> str:
    """For names from the admin and the API, where nobody may point at the server's files or at a URL."""
    if not HUB_NAME.fullmatch(name) or ".." in name:
        raise Refusal(f"{name!r} is not a model's name on Hugging Face, which looks like OWNER/MODEL.")
    return name


def name_or_folder(given: str) -> str:
    """For names from the command line and the environment, where a folder will do too."""
    if given.startswith(("/", "./", "../", "~/")) or (given and Path(given).is_dir()):
        return str(Path(given).expanduser().resolve())
    return check_hub_name(given)


def locate(name: str, revision: str = "") -> Located:
    """The files of a model named by one of the two functions above. Only a missing one is downloaded."""
    if not Path(name).is_absolute():
        folder = _snapshot(name, revision or None)
        return Located(folder, folder.name)
    weights = _weights(Path(name))
    if not weights:
        raise Refusal(f"{name} is not a folder that holds a model with .safetensors weights.")
    found = _digest(tuple((file, file.stat().st_mtime_ns) for file in weights))
    if revision not in ("", found):
        raise Refusal(f"The model in {name} has changed since this work began. Start again under a new name.")
    return Located(Path(name), found)


@contextmanager
def refusing_unusable(name: str = "") -> Iterator[None]:
    """Around the loading of a model, turns what its files cause into a message."""
    from safetensors import SafetensorError

    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        # The libraries' advice, to trust the model's code, is not on offer here.
        cause = "it needs code of its own" if "trust_remote_code" in str(error) else str(error)
        cause = cause.partition("\n")[0][:300].rstrip(".")
        raise Refusal(f"The model {name}".strip() + f" cannot be used: {cause}.") from error


def _snapshot(name: str, revision: str | None) -> Path:
    import httpx2
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError

    def fetch(offline: bool) -> Path:
        patterns = {"allow_patterns": WANTED, "ignore_patterns": UNWANTED}
        return Path(snapshot_download(name, revision=revision, local_files_only=offline, **patterns))

    with suppress(OSError, HFValidationError):
        if _weights(folder := fetch(offline=True)):
            return folder
    try:
        folder = fetch(offline=False)
    except GatedRepoError as error:
        raise Refusal(
            f"The model {name} is gated. Accept its terms on Hugging Face, and set HF_TOKEN to your token."
        ) from error
    except RepositoryNotFoundError as error:
        raise Refusal(
            f"The model {name} cannot be downloaded: Hugging Face shows none of that name. "
            "For a private model, set HF_TOKEN to a token that may read it."
        ) from error
    except (OSError, HFValidationError, httpx2.HTTPError) as error:
        cause = getattr(error, "strerror", None) or "check its name and this machine's connection"
        raise Refusal(
            f"The model {name} cannot be downloaded: {cause}. "
            "To work offline, fetch it beforehand with `wherefrom download-models`."
        ) from error
    if not _weights(folder):
        raise Refusal(f"The model {name} has no .safetensors weights, and other kinds can run code.")
    return folder


def _weights(folder: Path) -> list[Path]:
    # A static embedding model keeps its weights in the folder of its first module.
    return sorted(folder.glob("*.safetensors")) or sorted(folder.glob("0_*/*.safetensors"))


@lru_cache
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    digest = hashlib.sha256()
    for file, _modified in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:40]

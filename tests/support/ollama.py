"""A throwaway Ollama on loopback, which serves one tiny model from Hugging Face."""

import contextlib
import os
import shutil
import signal
import subprocess

import pytest
import requests

from tests.support.services import free_port, is_listening, wait_for
from wherefrom.models.hub import locate

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Ollama:
    def __init__(self, folder):
        self.binary = shutil.which("ollama") or pytest.skip(
            "ollama is missing. Install it, for example with: micromamba install -c conda-forge ollama"
        )
        self.folder, port = folder, free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.log = folder / "log"
        # None of the developer's own models or settings, and no call to Ollama's cloud.
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "OLLAMA_HOST": self.url,
            "OLLAMA_NO_CLOUD": "1",
        }
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [self.binary, "serve"], env=self.environment, stdout=log, stderr=log, start_new_session=True
            )
        wait_for(lambda: is_listening(port), what="Ollama")

    def convert(self, name):
        # Ollama does not follow the links in Hugging Face's cache.
        shutil.copytree(locate(MODEL).folder, self.folder / "weights")
        (self.folder / "Modelfile").write_text("FROM ./weights\n")
        create = [self.binary, "create", name]
        subprocess.run(create, cwd=self.folder, env=self.environment, check=True, capture_output=True)

    def derive(self, name, base, **parameters):
        # With more threads than idle cores, Ollama's wait for each other and take many times as long.
        wanted = {"model": name, "from": base, "parameters": {"num_thread": 1, **parameters}, "stream": False}
        requests.post(f"{self.url}/api/create", json=wanted, timeout=60).raise_for_status()

    def remove(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        shutil.rmtree(self.folder)

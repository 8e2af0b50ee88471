"""What a user is told when Hugging Face refuses a model. A server on loopback stands in for it."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

COMMIT = "a" * 40
FILE = {"type": "file", "path": "model.safetensors", "size": 4, "oid": "b" * 40}
LOCATE = """
from wherefrom import Refusal
from wherefrom.models.hub import locate
for name in ("gated", "denied", "private"):
    try:
        locate(f"invented/{name}")
    except Refusal as refusal:
        print(refusal)
"""


class Hub(BaseHTTPRequestHandler):
    """As on the real one, anyone may list a gated model's files, and only fetching one is refused."""

    def do_GET(self):
        if "private" in self.path:
            self.reply(401, {"error": "Invalid username or password."}, "RepoNotFound")
        elif "/resolve/" in self.path:
            self.reply(403 if "denied" in self.path else 401, {"error": "Access is restricted."}, "GatedRepo")
        elif "/tree/" in self.path:
            self.reply(200, [FILE])
        else:
            self.reply(200, {"id": "invented", "sha": COMMIT, "siblings": [{"rfilename": FILE["path"]}]})

    def do_HEAD(self):
        self.do_GET()

    def reply(self, status, content, code=""):
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    """From a process of its own, since the hub's client reads its address once."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path_factory.mktemp("hub")),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        try:
            return subprocess.check_output([sys.executable, "-c", LOCATE], env=environment, text=True).split(
                "\n"
            )
        finally:
            server.shutdown()


@pytest.mark.parametrize("case", [0, 1], ids=["without a token", "without access"])
def test_a_gated_model_names_the_gate_and_the_token(messages, case):
    assert "is gated. Accept its terms" in messages[case]
    assert "HF_TOKEN" in messages[case]


def test_a_private_or_misspelt_model_is_not_blamed_on_the_connection(messages):
    assert "none of that name. For a private model, set HF_TOKEN" in messages[2]

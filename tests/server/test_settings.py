"""The code, the manual and the Compose file name the same settings. No container runs here."""

import re

import pytest
import yaml
from django.conf import settings as configured

from server.serving import allowed_hosts
from tests.support.site import ROOT

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = ["web", "worker", "gpu-worker"]
# The containers' own database, broker and volumes. A value left in the operator's shell must not move them.
FIXED = {"DATABASE_URL", "REDIS_URL", "WHEREFROM_HOME", "HF_HOME"}
# One is always on, and the other belongs to the desktop.
NOT_SETTINGS = {"HF_HUB_DISABLE_TELEMETRY", "XDG_CACHE_HOME"}
NAME = r"(?:WHEREFROM|OPENAI|HF)_[A-Z_]*[A-Z]"


def listed():
    manual = (ROOT / "docs/operator.md").read_text().split("\n## Settings\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (.*?) \|", manual, re.MULTILINE)
    return set(re.findall(r"`([A-Z_]+)`", " ".join(cells)))


def environment_of(service, shell):
    """What Compose gives a container: the image's variables, under its own."""
    image = dict(
        re.findall(r"(\w+)=(\S+)", re.search(r"^ENV (.*)", (ROOT / "Dockerfile").read_text(), re.M)[1])
    )
    given = {
        name: shell.get(name)
        if value is None
        else re.sub(r"\$\{(\w+):-([^}]*)\}", lambda found: shell.get(found[1]) or found[2], value)
        for name, value in SERVICES[service]["environment"].items()
    }
    return image | {name: value for name, value in given.items() if value is not None}


def test_the_manual_lists_every_setting_that_code_or_another_page_names():
    packages = ["wherefrom", "common", *configured.PROJECT_APPS]
    code = " ".join(path.read_text() for package in packages for path in (ROOT / package).rglob("*.py"))
    pages = " ".join(path.read_text() for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
    read = re.findall(rf'"({NAME})"', code) + re.findall(r'environ\.get\("(\w+)"', code)
    named = {*read, *re.findall(rf"`({NAME})[`=]", pages)} - NOT_SETTINGS
    assert len(named) > 20
    assert named - listed() == set()


@pytest.mark.parametrize("service", OURS)
def test_every_listed_setting_reaches_the_containers(service):
    shell = {name: f"my {name}" for name in listed()}
    inside = environment_of(service, shell)
    assert {name for name in shell if inside[name] != shell[name]} == FIXED


@pytest.mark.parametrize(
    ("bind", "is_open"), [("", False), ("127.0.0.1", False), ("0.0.0.0", True), ("192.0.2.7", True)]
)
def test_a_port_published_on_the_network_answers_by_any_name(monkeypatch, settings, bind, is_open):
    inside = environment_of("web", {"WHEREFROM_BIND": bind})
    # A made-up URL would be the only origin whose forms are taken.
    assert "WHEREFROM_URL" not in inside
    monkeypatch.setenv("WHEREFROM_BIND", inside["WHEREFROM_BIND"])
    assert ("*" in allowed_hosts("0.0.0.0")) == is_open
    assert "*" not in allowed_hosts("127.0.0.1")
    settings.PUBLIC_URL = "https://example.org"
    assert "*" not in allowed_hosts("0.0.0.0")


def test_a_bad_number_of_web_processes_is_refused_and_an_empty_one_ignored(new_site):
    assert "number of web processes" in new_site(WEB_CONCURRENCY="two").run("serve", check=False).stderr
    assert "--port" in new_site(WEB_CONCURRENCY="").run("serve", "--help").stdout

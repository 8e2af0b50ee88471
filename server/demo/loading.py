"""Takes the sample corpus through the real pipeline. Each stage skips what an interrupted run has done."""

import json
import secrets
from collections.abc import Callable
from pathlib import Path

from django.conf import settings

from accounts.actions import add_user
from accounts.models import Role, User
from annotate.actions.assigning import assign
from annotate.actions.studies import create_study
from annotate.models import Study
from annotate.teams import find_people
from attribution.actions import start_attribution
from attribution.verdicts.actions import start_verdicts
from attribution.verdicts.options import DatasetVerdictOptions
from corpus.importing.documents import import_path
from corpus.models import Dataset
from jobs.following import run_to_end
from server.demo.drafting import add_sample_draft
from server.demo.simulation import simulate
from summaries.actions import SystemOptions, start_summaries
from wherefrom.evidence.recipes import RETRIEVER
from wherefrom.files import replacing

SAMPLE = Path(__file__).parent / "sample" / "sample.jsonl"
DATASET = "invented-sample"
ANALYSTS = ["analyst1", "analyst2", "analyst3"]
ROLES = {"coordinator": Role.COORDINATOR} | dict.fromkeys(ANALYSTS, Role.ANALYST)
LOGINS = settings.HOME / "demo-logins.json"
LOADED = settings.HOME / "demo-loaded"


def load_demo(say: Callable[[str], None]) -> None:
    imported = import_path(SAMPLE, DATASET)
    dataset = imported.dataset
    say(imported.message)
    run_to_end(lambda: start_summaries(dataset, SystemOptions(method="extractive", budget="700")), here=True)
    say("Linking summaries to their sources. The first run downloads 180 MB of models.")
    run_to_end(lambda: start_attribution(dataset, "fused"), here=True)
    # `fused` needs this model anyway, so the second run downloads nothing.
    run_to_end(lambda: start_attribution(dataset, "embedding", name="minilm", model=RETRIEVER), here=True)
    _add_people()
    analysts = find_people(ANALYSTS)
    assign(_study("task-1", dataset, 1, ["reference:fused", "reference:minilm"], sample=10), analysts)
    assign(_study("task-2", dataset, 2, ["reference:fused", "reference:minilm"], sample=10), analysts)
    arms = ["reference:fused", "reference:minilm", "extractive:fused"]
    simulate(_study("simulated", dataset, 2, arms, sample=30, simulated=True))
    # Left to the server's worker, so that the site opens while the largest model is still downloading.
    start_verdicts(dataset, DatasetVerdictOptions(systems=("reference",)))
    for owner in User.objects.filter(username__in=("coordinator", ANALYSTS[0])):
        add_sample_draft(owner)
    LOADED.touch()


def logins() -> dict[str, str]:
    """The demo's people, each with their generated password unless they have changed it."""
    passwords = _generated_passwords()
    people = User.objects.in_bulk(ROLES, field_name="username")
    return {
        name: passwords[name]
        if name in passwords and people[name].check_password(passwords[name])
        else "(a password of their own)"
        for name in ROLES
        if name in people
    }


def _generated_passwords() -> dict[str, str]:
    return json.loads(LOGINS.read_text()) if LOGINS.exists() else {}


def _add_people() -> None:
    passwords = {name: secrets.token_hex(6) for name in ROLES} | _generated_passwords()
    with replacing(LOGINS) as stream:
        stream.write(json.dumps(passwords).encode())
    for name, role in ROLES.items():
        if not User.objects.filter(username=name).exists():
            add_user(name, role, "analysts" if role == Role.ANALYST else "", passwords[name])


def _study(
    name: str, dataset: Dataset, task: int, arms: list[str], sample: int, simulated: bool = False
) -> Study:
    made = dataset.studies.filter(name=name).first()
    return made or create_study(name, dataset, task, arms, sample=sample, simulated=simulated)

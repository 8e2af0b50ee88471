import subprocess
import sys

import pytest

from tests.support.api import Api

FILL = """
from accounts.models import User
from annotate.actions.assigning import assign
from annotate.actions.crowds import open_crowd
from annotate.actions.joining import join
from annotate.actions.studies import create_study
from tests.annotate.factories import judge, make_people
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset
text = "The river rose two metres. Crews closed the bridge. Schools stay shut."
documents, summaries = [{"id": "d", "text": text}], [{"system": "pilot", "text": text}]
dataset = make_dataset("pilot", [{"topic": "t", "documents": documents, "summaries": summaries}])
make_run(dataset, "pilot")
study = create_study("pilot", dataset, 2, ["pilot:pilot"])
assign(study, make_people("pilot", "script"), 2)
for assignment in study.assignments.filter(annotator__username="pilot"):
    judge(assignment, refute=True)
join(open_crowd(study), "pilot", "a browser")
print(study.assignments.filter(annotator__username="script").first().token)
"""
# Requests name rows that exist, so that they get past the first 404.
CONFIGURATION = """
[parameters]
"path.name" = "pilot"
"path.dataset" = "pilot"
"path.system" = "pilot"
"path.run" = "pilot"
"path.username" = "pilot"
"path.participant" = "pilot"
"path.topic" = 1
"path.token" = "{token}"
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.slow
def test_schemathesis_finds_no_server_error(new_site, redis, tmp_path, database, request):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    # With Redis and no worker, no made-up model name is ever looked for.
    site = new_site(DATABASE_URL=url, REDIS_URL=redis.url)
    api = Api(site)
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION.format(token=site.python(FILL)))
    site.run("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    site.serve()
    options = ["--checks", "not_a_server_error", "--phases", "fuzzing", "--max-examples", "8", "--seed", "1"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", "schema.yaml", "--url", site.url, *options]
    header = f"Authorization: {api.headers['Authorization']}"
    done = subprocess.run([*command, "--header", header], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + site.log.read_text()
    assert "Traceback" not in site.log.read_text()


@pytest.mark.slow
def test_no_odd_value_in_any_field_gives_a_server_error(either_site):
    either_site.python("from tests.server.filled import fill; fill('coordinator')")
    either_site.environment["HF_HUB_OFFLINE"] = "1"
    faults = either_site.python("from tests.server.odd_values import report_faults; report_faults()")
    assert not faults, faults

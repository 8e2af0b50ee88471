import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from tests.support.api import Api, numbered_corpus
from tests.support.services import free_port, is_listening, program, wait_for

pytestmark = pytest.mark.slow

CONFIGURATION = """
[databases]
* = host=127.0.0.1 port={upstream} user=test
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = {mode}
server_round_robin = {by_turns}
"""


@pytest.fixture
def pooled(postgres):
    """Gives the address of a new database behind PgBouncer."""
    with ExitStack() as stack:

        def start(mode, by_turns=0):
            binary, port = program("pgbouncer", "pgbouncer"), free_port()
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            text = CONFIGURATION.format(upstream=postgres.port, port=port, mode=mode, by_turns=by_turns)
            (folder / "pgbouncer.ini").write_text(text)
            # PgBouncer refuses to run as root.
            if owner := "nobody" if os.geteuid() == 0 else None:
                shutil.chown(folder, owner)
            process = subprocess.Popen([binary, "--quiet", "pgbouncer.ini"], cwd=folder, user=owner)
            stack.enter_context(process)
            stack.callback(process.kill)
            wait_for(lambda: is_listening(port), what="PgBouncer")
            return postgres.new_database().replace(f":{postgres.port}/", f":{port}/")

        yield start


@pytest.mark.parametrize("by_turns", [0, 1])
def test_transaction_mode_is_refused_before_anything_is_written(new_site, pooled, by_turns):
    url = pooled("transaction", by_turns)
    # Fills the pool with two sessions.
    with psycopg.connect(url) as first, psycopg.connect(url) as second:
        first.execute("SELECT 1"), second.execute("SELECT 1")
    site = new_site(DATABASE_URL=url)
    for command in (["serve", "--port", site.port], ["worker"]):
        assert site.start(*command).wait(120) != 0
    assert site.log.read_text().count("Set pool_mode=session") == 2
    assert "Traceback" not in site.log.read_text()
    with psycopg.connect(url) as database:
        assert not database.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall()


def test_session_mode_works(new_site, pooled, tmp_path):
    site = new_site(DATABASE_URL=pooled("session"))
    site.serve()
    api = Api(site)
    assert api.wait(api.upload("news", numbered_corpus(2, documents=2, sentences=5)))["state"] == "done"
    assert len(site.export("sentences", "news")) == 20
    site.run("backup", tmp_path / "backup.zip")
    assert "Traceback" not in site.log.read_text()

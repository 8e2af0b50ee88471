import json
import zipfile

import pytest

from tests.support.api import numbered_corpus
from tests.support.crowd import Crowd

FILL = """
from attribution.models import Run
from corpus.models import Dataset
from tests.annotate.factories import make_study
from tests.attribution.factories import make_run
make_run(Dataset.objects.get())
make_study("old", people=["ána"], judged=lambda _: {"comment": "\\t, \\\\N, \\"quote\\", line\\nbreak, 😀"})
"""


def tables(path):
    """Every table but the heartbeats, which the commands themselves write."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name not in ("manifest.json", "jobs.Worker.jsonl")]
        return {name: [json.loads(line) for line in archive.read(name).splitlines()] for name in names}


@pytest.mark.slow
def test_a_backup_made_while_people_judge_moves_whole_to_postgresql_and_back(new_site, postgres, tmp_path):
    first = new_site(OPENAI_API_KEY="sk-never-stored")
    (tmp_path / "corpus.jsonl").write_bytes(numbered_corpus(2))
    first.run("import", tmp_path / "corpus.jsonl", "--dataset", "news")
    first.run("summarize", "news", "--method", "extractive")
    first.python(FILL)
    first.serve()
    with Crowd(first, people=5, pause=0) as crowd:
        acknowledged = set(crowd.acknowledged)
        first.run("backup", tmp_path / "0.zip")
    first.close()
    assert (tmp_path / "0.zip").stat().st_mode & 0o077 == 0
    assert "sk-never-stored" not in str(tables(tmp_path / "0.zip"))

    for number, site in enumerate([new_site(DATABASE_URL=postgres.new_database()), new_site()], 1):
        site.run("restore", tmp_path / f"{number - 1}.zip")
        site.run("backup", tmp_path / f"{number}.zip")
        assert tables(tmp_path / f"{number}.zip") == tables(tmp_path / "0.zip")
        judged = site.export("judgments", "crowd")
        assert acknowledged <= {row["comment"] for row in judged}
        done = "from annotate.models import *; print(Assignment.objects.filter(state='done').count())"
        assert int(site.python(done)) == len(judged) + 3
        assert site.export("judgments", "old") == first.export("judgments", "old")
        masked = ("export", "judgments", "old", "--pseudonyms")
        assert site.run(*masked).stdout == first.run(*masked).stdout
        site.add_user("newcomer")  # New rows get ids of their own.
        assert "holds data" in site.run("restore", tmp_path / "0.zip", check=False).stderr


@pytest.fixture
def edited_backup(new_site, tmp_path):
    def edit(change):
        site = new_site()
        site.add_user("ana")
        site.run("backup", tmp_path / "whole.zip")
        with zipfile.ZipFile(tmp_path / "whole.zip") as whole:
            files = {name: whole.read(name) for name in whole.namelist()}
        manifest = json.loads(files["manifest.json"])
        change(manifest, files)
        with zipfile.ZipFile(tmp_path / "edited.zip", "w") as edited:
            for name, data in (files | {"manifest.json": json.dumps(manifest)}).items():
                edited.writestr(name, data)
        return tmp_path / "edited.zip"

    return edit


@pytest.mark.slow
def test_a_backup_with_fewer_migrations_is_migrated_forward(edited_backup, site):
    def drop_reader(manifest, files):
        manifest["migrations"] = [key for key in manifest["migrations"] if key[0] != "reader"]
        manifest["tables"] = {k: v for k, v in manifest["tables"].items() if not k.startswith("reader.")}

    site.run("restore", edited_backup(drop_reader))
    site.run("migrate", "--check")
    site.run("user", "token", "ana")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, files: manifest["migrations"].append(["corpus", "9999_later"]), "newer Wherefrom"),
        (lambda manifest, files: files.pop("annotate.Judgment.jsonl"), "Nothing was restored"),
    ],
)
@pytest.mark.slow
def test_an_unusable_backup_restores_nothing(edited_backup, site, change, message):
    assert message in site.run("restore", edited_backup(change), check=False).stderr
    assert site.python("from accounts.models import User; print(User.objects.count())") == "0"


@pytest.mark.slow
def test_a_backup_never_replaces_another_kind_of_file(site):
    site.add_user("ana")
    assert "is not a backup" in site.run("backup", site.home / "wherefrom.sqlite3", check=False).stderr
    assert "is not a backup" in site.run("backup", site.home / "secret-key", check=False).stderr


@pytest.mark.slow
def test_a_copy_is_kept_before_sqlite_data_is_migrated(site):
    site.add_user("ana")
    site.run("migrate", "reader", "zero")
    assert "A copy of the old one" in site.run("user", "token", "ana").stderr
    [copy] = site.home.glob("before-upgrade-*.sqlite3")
    assert b"pbkdf2_sha256" in copy.read_bytes()

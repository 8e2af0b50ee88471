import json
import subprocess
import sys

import pytest
from django.core.management import call_command

from tests.support.site import ROOT, Site
from tests.writing.drafts import assert_sound, found_in, run, word_file, words_of
from wherefrom.errors import Refusal
from wherefrom.writing.checking import sources_beside

TRUE, FALSE = "Norway pledged $5 million for relief.", "China pledged $350 billion for relief."


@pytest.fixture
def site(tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/2024-05-06-donors.txt").write_text(f"China pledged $350 million for relief. {TRUE}")
    heading = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' + run("Pledges rose to $9 billion")
    (tmp_path / "draft.docx").write_bytes(word_file(heading, run(f"{TRUE} {FALSE}")))
    return Site(tmp_path / "home", WHEREFROM_VERDICT_MODEL="cross-encoder/nli-deberta-v3-xsmall")


def test_a_draft_is_checked_and_handed_back_with_no_home_folder(site, tmp_path):
    command = [sys.executable, ROOT / "manage.py", "verify", "draft.docx", "--sources", "reports", "--json"]
    environment = site.environment | {"DATABASE_URL": "not even a URL"}
    done = subprocess.run(
        [*command, "--output", "checked.docx"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    heading, true, false = json.loads(done.stdout)["statements"]
    assert [one["verdict"] for one in (heading, true, false)] == ["not_checked", "supported", "contradicted"]
    assert true["citations"][0].items() >= {("document", "2024-05-06-donors"), ("date", "2024-05-06")}
    assert false["conflicts"][0]["replacement"] == "$350 million"
    assert f"2/3 supported: {TRUE}" in done.stderr
    result = (tmp_path / "checked.docx").read_bytes()
    assert_sound(result)
    assert f"6 May 2024: “{TRUE}”" in words_of(found_in(result, "footnotes", "/*")[0])
    assert "$350 million" in words_of(found_in(result, "comments", "/*")[0])
    assert not site.home.exists()


def test_problems_come_first_and_can_fail_the_command(site, tmp_path):
    arguments = ["verify", "-", "--sources", tmp_path / "reports", "--fail-on", "outdated, contradicted"]
    done = site.run(*arguments, check=False, input=f"{TRUE} {FALSE}\n\nIs \x1b[2J it so?")
    assert done.stdout.startswith("1 of 2 statements needs you. The verdicts are automatic.")
    assert done.stdout.index(FALSE) < done.stdout.index(TRUE)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "Error: --fail-on is met: 1 contradicted.")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--fail-on", "wrong"], "does not know “wrong”"),
        (["--output", "checked.pdf"], "--output writes .docx"),
        (["--output", "nowhere/checked.md"], "a folder that exists"),
        (["--output", "draft.docx"], "would replace the draft"),
        (["--clean"], "--clean goes with --output"),
        (["--sources", "nowhere"], "nowhere"),
    ],
)
def test_a_mistake_is_refused_before_the_work(site, tmp_path, monkeypatch, more, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refusal, match=message):
        call_command("verify", "draft.docx", "--sources", "reports", *more)


def test_a_draft_among_its_sources_does_not_support_itself(tmp_path):
    (tmp_path / "draft.md").write_text(FALSE)
    (tmp_path / "checked.md").write_text(f"{FALSE}[^check-1]\n\n[^check-1]: Automatic verdict: unsupported.")
    (tmp_path / "report.txt").write_text(TRUE)
    assert [one.name for one in sources_beside(tmp_path / "draft.md", [tmp_path])] == ["report"]

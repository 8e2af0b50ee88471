import os
import re
import subprocess
import sys

import pytest

import wherefrom
from tests.support.site import ROOT

DAM = "The dam above Arden failed on Monday night. Rescue boats reached the lower streets by dawn."
SCHOOLS = "\r\n  All the schools of Arden will stay shut for a week."


def test_the_readmes_lines_run_without_django_or_a_home(tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/dam.txt").write_text(DAM)
    code = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    light = "import sys, wherefrom; assert not {'numpy', 'regex', 'lxml'} & set(sys.modules)\n"
    done = subprocess.run(
        [sys.executable, "-c", f"{light}{code}\nassert 'django' not in sys.modules"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "WHEREFROM_HOME": str(tmp_path / "home")},
        capture_output=True,
        text=True,
    )
    assert "by dawn. [('dam', 'Rescue boats reached" in done.stdout and not done.returncode, done.stderr
    assert not (tmp_path / "home").exists()


def test_offsets_fit_the_strings_that_were_given():
    text, sources = "Boats came by dawn.  Schools are shut for a week.", [DAM, "", SCHOOLS]
    statements = wherefrom.attribute(text, sources)
    assert [statement.citations[0].document for statement in statements] == ["0", "2"]
    for statement in statements:
        cited = statement.citations[0]
        assert text[statement.start : statement.end] == statement.text
        assert sources[int(cited.document)][cited.start : cited.end] == cited.text


def test_documents_of_one_name_in_two_topics_stay_apart(tmp_path):
    for topic in ("a", "b"):
        (tmp_path / topic).mkdir()
        (tmp_path / topic / "notes.txt").write_text(DAM)
    assert [document.name for document in wherefrom.read(tmp_path)] == ["a/notes", "b/notes"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wherefrom.read("nowhere"), "no such file"),
        (lambda: wherefrom.summarize(DAM + SCHOOLS), "list"),
        (lambda: wherefrom.summarize([]), "no text"),
        (lambda: wherefrom.summarize([None]), "not NoneType"),
        (lambda: wherefrom.summarize([DAM], budget=3), "no sentence fits"),
        (lambda: wherefrom.summarize([DAM], budget=0), "whole number"),
        (lambda: wherefrom.attribute("Rain.", [DAM], method="magic"), "fused"),
        (lambda: wherefrom.attribute(["Rain."], [DAM]), "a string"),
    ],
)
def test_one_error_names_what_is_wrong(call, message):
    with pytest.raises(wherefrom.Refusal, match=message):
        call()

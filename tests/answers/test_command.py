"""With real weights."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from django.core.management import call_command

from wherefrom import Refusal
from wherefrom.cli import own_command

MANUAL = Path(__file__).parents[2] / "docs/answers.md"
TOWNS = ["Marden", "Ashby", "Kelso", "Totnes", "Ludlow", "Rye"]


def write(path, marker="[1]", toll=12):
    lines = [
        {
            "question": f"How many died in {town}?",
            "system": "rag",
            "answer": f"The flood killed {toll} people in {town} {marker}.",
            "passages": [f"A flood killed 12 people in {town} on Monday.", "The library reopens in May."],
        }
        for town in TOWNS
    ]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, cache):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    # The models stay where they are.
    from huggingface_hub.constants import HF_HOME

    monkeypatch.setenv("HF_HOME", HF_HOME)
    write(tmp_path / "old.jsonl")
    write(tmp_path / "new.jsonl", marker="[2]")


def test_the_gate_fails_with_its_own_status_and_no_data_folder(tmp_path, cache):
    arguments = ["compare", "old.jsonl", "new.jsonl", "--json", "--output", "report.html", "--fail-if-worse"]
    done = subprocess.run(
        own_command(*arguments),
        env=os.environ | {"WHEREFROM_HOME": str(tmp_path / "home")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 3, done.stderr
    old, new = json.loads(done.stdout)["systems"].values()
    assert (old["supported"]["rate"], old["citation_recall"]["rate"]) == (1, 1)
    assert (new["supported"]["rate"], new["citation_recall"]["rate"]) == (1, 0)
    assert "12/12" in done.stderr
    assert "rag (new) cites worse than rag (old)." in (tmp_path / "report.html").read_text("utf-8")
    assert (cache / "wherefrom/verdicts.sqlite3").exists()
    assert not (tmp_path / "home").exists()


def test_a_baseline_under_the_bar_does_not_fail_the_change_that_clears_it(tmp_path, capsys):
    write(tmp_path / "wrong.jsonl", toll=45)
    call_command("compare", "wrong.jsonl", "old.jsonl", "--fail-under", "supported=80%", "--fail-if-worse")
    printed = capsys.readouterr()
    assert printed.out.startswith("rag (old) is better grounded than rag (wrong)")
    assert re.search(r"Contradicted +100% .* 0% ", printed.out)
    assert "The gate passes." in printed.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gone.jsonl", "gone.jsonl: No such file"),
        ("old.jsonl --fail-under supported", "not a measure and a rate"),
        ("old.jsonl --fail-if-worse", "needs a baseline"),
        ("old.jsonl --output report.pdf", "writes .html or .json"),
        ("old.jsonl --json --output old.jsonl", "would replace"),
        ("old.jsonl --cache new.jsonl", "cache cannot be kept"),
    ],
)
def test_a_mistake_is_refused_before_the_work(arguments, message):
    with pytest.raises(Refusal, match=message):
        call_command("compare", *arguments.split(), "--model", "./no-such-model")


def test_the_manuals_pytest_example(tmp_path):
    example = {}
    exec(re.search(r"```python\n(# test_grounding.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1], example)
    with pytest.raises(AssertionError, match=r"rag \(new\) is worse than rag \(old\) on citation recall"):
        example["test_answers_stay_grounded"]()
    assert (tmp_path / "grounding.html").exists()
    write(tmp_path / "new.jsonl")
    example["test_answers_stay_grounded"]()

import json
import threading

import pytest

from tests.corpus.factories import write_lines
from tests.summaries.chat_server import KEY, completion
from tests.summaries.factories import TOWNS, topic
from tests.support.services import wait_for


def test_summarize_and_score(new_site, llm, tmp_path):
    site = new_site()
    site.run("import", write_lines(tmp_path / "c.jsonl", map(topic, TOWNS[:3])), "--dataset", "floods")
    (prompt := tmp_path / "prompt.txt").write_text("Shorten: {text}")
    done = site.run(
        "summarize", "floods", "--method", "hybrid", "--budget", 9, "--unit", "words", "--prompt", prompt
    )
    assert (done.stdout, done.stderr.count("read 300 tokens")) == ("", 1)
    assert "Shorten: Engineers say the dam above Arden failed without warning." in llm.prompts

    table = json.loads(site.run("score", "floods", "--json").stdout)
    assert [(row["system"], row["topics"]) for row in table["systems"]] == [("hybrid", 3)]
    assert "SMART-L" in site.run("score", "floods").stdout

    refused = site.run("summarize", "floods", "--method", "hybrid", check=False)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert not any(KEY.encode() in file.read_bytes() for file in site.home.rglob("*") if file.is_file())


@pytest.mark.slow
def test_an_interrupted_run_resumes_without_paying_twice(new_site, llm, tmp_path):
    site, release = new_site(WHEREFROM_LLM_CONCURRENCY="1"), threading.Event()
    site.run("import", write_lines(tmp_path / "c.jsonl", map(topic, TOWNS[:3])), "--dataset", "floods")
    llm.answer = lambda prompt: ("Brill" in prompt and release.wait(60), completion())[1]
    running = site.start("summarize", "floods", "--method", "abstractive")
    wait_for(lambda: len(llm.requests) == 2)
    running.send_signal(2)
    release.set()
    assert running.wait() == 130

    site.run("summarize", "floods", "--method", "abstractive")
    assert sum(row["system"] == "abstractive" for row in site.export("summaries", "floods")) == 3
    assert len(llm.requests) == 3

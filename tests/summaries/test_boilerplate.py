import pytest

from summaries.provenance import left_out
from tests.corpus.factories import make_dataset
from tests.summaries.factories import summarize


@pytest.mark.parametrize("context", ["100000", "2000"])
def test_boilerplate_is_neither_sent_nor_listed_as_left_out(db, llm, monkeypatch, context):
    monkeypatch.setenv("WHEREFROM_LLM_CONTEXT", context)
    facts = [f"Resident {n} of street {n * 7} saw smoke over hill {n}." for n in range(200)]
    document = {"id": "d", "sentences": ["We use cookies to show you offers.", *facts]}
    dataset = make_dataset("news", [{"topic": "fire", "documents": [document]}])
    summary = summarize(dataset, "abstractive", prompt="{text}")[1].summaries.get()
    assert not any("cookies" in prompt for prompt in llm.prompts)
    unsent = [fact for fact in facts if fact not in llm.prompts[-1]]
    assert [source.text for source in left_out(summary)] == unsent
    assert bool(unsent) == (context == "2000")

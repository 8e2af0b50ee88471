import json

import pytest

from tests.corpus.factories import write_files
from wherefrom.errors import Refusal
from wherefrom.reading import read_corpus
from wherefrom.reading.options import Options

LABELS = [
    ["f2", "A", "USEFUL_FACT"],
    [None, "A", "USEFUL_FACT"],
    ["f1", "A", "POOR_FACT"],
    ["f2", "B", "USEFUL_FACT"],
]
WINDOW = {"dateString": "day 1", "startUnixTimestamp": 1700000000, "endUnixTimestamp": 1700000099}
FILES = {
    "final-annotated-facts-results.json": {"Fire-r0": {"fact_list": LABELS}},
    "Collapsed-Fire-r0.json": [{"collapsed_fact_id": f"f{n}", "fact_text": f"Fact {n}"} for n in (1, 2)],
    "requests.json": [{"eventID": "Fire", "requestID": "Fire-r0"} | WINDOW],
    "topics.json": {
        "title": {"Fire": "Ridge"},
        "nist.summary": {"Fire": "It burned."},
        "wiki.summary": {"Fire": None},
    },
}
STREAM = """,doc_id,event,text,source,source_type,unix_timestamp
0,s0,Fire,Smoke. Lots,{},Twitter,1700000050
1,s1,Fire,Late,{},News,1700000500
"""


@pytest.fixture
def read(tmp_path):
    def read(files):
        files = {name: json.dumps(content, indent=1) for name, content in files.items()} | {"a.csv": STREAM}
        return read_corpus(write_files(tmp_path, files), Options(), "")

    return read


def outline(corpus):
    return {
        name: (topic.title, list(topic.documents), [summary.content.text for summary in topic.summaries])
        for name, topic in corpus.topics.items()
    }


def test_the_files_of_2023(read):
    corpus = read(FILES)
    assert outline(corpus) == {"Fire-r0": ("Ridge, day 1", ["s0"], ["Fact 2"])}
    assert corpus.topics["Fire-r0"].documents["s0"].date == "2023-11-14 22:14:10+00:00"
    assert "summaries of whole events" in " ".join(corpus.notes())


def test_without_requests_an_event_is_a_topic_with_its_summary(read):
    assert outline(read({"topics.json": FILES["topics.json"]})) == {
        "Fire": ("Ridge", ["s0", "s1"], ["It burned."])
    }


def test_labels_without_texts_are_named(read):
    corpus = read({name: content for name, content in FILES.items() if "Collapsed" not in name})
    assert "(add Collapsed-REQUEST.json): 1 (Fire-r0)" in " ".join(corpus.notes())


def test_a_reference_is_never_stored_with_a_fact_missing(read):
    with pytest.raises(Refusal, match="the fact “f2” is not in Collapsed-Fire-r0"):
        read(FILES | {"Collapsed-Fire-r0.json": FILES["Collapsed-Fire-r0.json"][:1]})

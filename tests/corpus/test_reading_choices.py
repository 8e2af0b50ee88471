"""Which files and columns become summaries, and which tables are copies."""

import pytest

import wherefrom
from tests.corpus.factories import write_files
from wherefrom.errors import Refusal
from wherefrom.reading.copies import recognise_copies


def outline(corpus):
    return {
        name: (list(topic.documents), [(s.system, s.content.text) for s in topic.summaries])
        for name, topic in corpus.topics.items()
    }


NAMED_LIKE_SUMMARIES = {
    "flood/a.txt": "It rose.",
    "flood/Summary.txt": "Minutes.",
    "cases.csv": "id,text,Reference\nc1,It fell.,AB-12",
}


def test_summaries_by_name_are_listed_and_can_be_overruled(read):
    corpus = read(NAMED_LIKE_SUMMARIES)
    assert corpus.guesses == {"Reference": "column", "flood/Summary.txt": "file"}
    assert outline(corpus) == {
        "c1": (["c1"], [("human", "AB-12")]),
        "flood": (["a"], [("human", "Minutes.")]),
    }

    corpus = read(NAMED_LIKE_SUMMARIES, not_summaries=["reference"])
    assert list(corpus.guesses) == ["flood/Summary.txt"] and outline(corpus)["c1"] == (["c1"], [])

    for choice in ({"read_as": "documents"}, {"not_summaries": ["Reference", "summary.txt"]}):
        corpus = read(NAMED_LIKE_SUMMARIES, **choice)
        assert not corpus.guesses and outline(corpus) == {"c1": (["c1"], []), "flood": (["a", "Summary"], [])}


def test_the_library_reads_a_file_called_summary_as_a_document(tmp_path):
    folder = write_files(tmp_path, {"Summary.txt": "Minutes.", "a.txt": "It rose."})
    assert [document.name for document in wherefrom.read(folder)] == ["a", "Summary"]
    assert [document.text for document in wherefrom.read(folder / "Summary.txt")] == ["Minutes."]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "topic,summary\nflood,Wet."},
        {"a.csv": "topic,text\nflood,Wet."},
        {"a.csv": "id,article,summary,reference\nflood,It rose.,Wet.,Damp."},
        {"a.csv": "topic,reference,prediction\nflood,Damp.,Wet."},
        {"a.csv": "topic,system,summary,text\nflood,ours,0,Wet."},
        {"a.jsonl": '{"topic": "flood", "summary": "Wet."}'},
        {"a.jsonl": '{"topic": "flood", "documents": [{"id":1,"text":"A."}], "summaries":[{"text":"Wet."}]}'},
        {"flood.txt": "Wet."},
        {"flood_summary.txt": "Wet."},
        {"flood/ours.txt": "Wet."},
    ],
)
def test_summaries_alone(read, files):
    assert outline(read(files, read_as="summaries", system="ours")) == {"flood": ([], [("ours", "Wet.")])}


@pytest.mark.parametrize(
    ("table", "system", "message"),
    [
        ("topic,summary\nflood,Wet.", "", "line 2: whose summary is this"),
        ("summary\nWet.", "ours", "line 2: which topic"),
        ("topic,words\nflood,Wet.", "ours", "Map one with summary=HEADER"),
    ],
)
def test_summaries_that_lack_something(read, table, system, message):
    with pytest.raises(Refusal, match=message):
        read({"a.csv": table}, read_as="summaries", system=system)


@pytest.mark.parametrize(
    ("second", "added"),
    [
        ("A.\nB.\nB.\nC.", []),
        ("C.\nB.\nA.\nD.", ["b-4"]),
        ("B.\nB.\nB.", ["b-3"]),
        ("A.\nD.", ["b-1", "b-2"]),
    ],
)
@pytest.mark.parametrize("topic", ["", "all"])
def test_a_copy_of_a_table_adds_only_its_new_rows(read, second, added, topic):
    corpus = read({"a.csv": "text\nA.\nB.\nB.\nC.", "b.csv": f"text\n{second}"}, topic=topic)
    recognise_copies(corpus)
    assert [document.name for _, document in corpus.documents()] == ["a-1", "a-2", "a-3", "a-4", *added]
    assert all(topic.documents for topic in corpus.topics.values())

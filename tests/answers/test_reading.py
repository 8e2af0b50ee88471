"""The layouts are those that Ragas 0.4 and DeepEval 4.3 write. The texts are invented."""

import csv
import gzip
import io
import json

import numpy as np
import openpyxl
import pytest

from wherefrom import Refusal
from wherefrom.answers.citing import cited_text
from wherefrom.answers.comparing import opened
from wherefrom.answers.inputs import answers_in
from wherefrom.answers.reading import holds_answers, read_answers, read_collection

Q, A = "What rose?", "The café's prices rose [2]."
TEXTS = ['The river\'s "level" fell,\nthen held.', "The café's prices rose."]
OURS = {"question": Q, "answer": A, "passages": TEXTS}
RAGAS = {"user_input": Q, "retrieved_contexts": TEXTS, "response": A, "reference": "Prices."}
DEEPEVAL = {"input": Q, "actual_output": A, "retrieval_context": TEXTS, "context": ["The truth."]}
JOINED = DEEPEVAL | {"retrieval_context": "|".join(TEXTS), "context": ""}
ALCE = {"question": Q, "answer": "The gold answer.", "output": A}
ALCE |= {"docs": [{"id": str(2 - at), "title": "T", "text": text} for at, text in enumerate(TEXTS)]}
TREC = {"run_id": "mine", "topic_id": 7, "topic": Q, "references": ["d#1", "d#2"]}
TREC |= {"answer": [{"text": "The café's prices rose.", "citations": [1]}]}
SEGMENTS = [{"docid": f"d#{at}", "segment": text} for at, text in enumerate(TEXTS, 1)]


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def table(*rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(row):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(list(row))
    book.active.append(list(map(str, row.values())))
    book.save(data)
    return data.getvalue()


FILES = {
    "ours.jsonl": lines(OURS),
    "ours.json": json.dumps([OURS], indent=2).encode("utf-16"),
    "ids.jsonl": lines(OURS | {"passages": [{"id": 9, "text": TEXTS[0]}, {"id": 2, "text": TEXTS[1]}]}),
    "ours.csv": table(OURS | {"passages": json.dumps(TEXTS)}, encoding="utf-8-sig", delimiter=";"),
    "ragas.jsonl": lines(RAGAS | {"retrieved_context_ids": ["x", "y"]}),
    "ragas-numbered.jsonl": lines(RAGAS | {"retrieved_context_ids": [731, 12]}),
    "ragas.csv": table(RAGAS),
    "ragas.xlsx": workbook(RAGAS),
    "pandas.csv": table({"": 0, "question": Q, "contexts": np.array(TEXTS, object), "answer": A}),
    "old-ragas.json": json.dumps({"question": [Q], "answer": [A], "contexts": [TEXTS]}).encode(),
    "frame.json": json.dumps({key: {"0": value} for key, value in RAGAS.items()}).encode(),
    "deepeval.json": json.dumps([DEEPEVAL], indent=4).encode(),
    "deepeval.jsonl": lines(JOINED),
    "deepeval.csv": table(JOINED),
    "sourced.jsonl": lines(
        DEEPEVAL | {"retrieval_context": [f"deepeval_source=a.pdf,deepeval_context={text}" for text in TEXTS]}
    ),
    "run.json": lines(
        {"testRunData": {"testCases": [{"input": Q, "actualOutput": A, "retrievalContext": TEXTS}]}}
    ),
    "alce.json": json.dumps({"args": {}, "data": [ALCE]}, indent=4).encode(),
    "alce.csv": table(ALCE),
    "trec.jsonl": lines(TREC),
    "trec.csv": table(TREC),
    "trec-by-id.jsonl": lines(
        {
            "metadata": {"run_id": "mine", "narrative_id": 7, "narrative": Q},
            "responses": [{"text": "The café's prices rose.", "citations": ["d#2"]}],
            "references": ["d#1", "d#2"],
        }
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_answer(name):
    assert holds_answers(FILES[name], name)
    [answer] = read_answers(FILES[name], name, collection=read_collection(lines(*SEGMENTS), "p.jsonl"))
    assert (answer.question, [one.text for one in answer.passages]) == (Q, TEXTS)
    assert answer.system == ("mine" if "trec" in name else name.partition(".")[0])
    [sentence] = cited_text(answer).sentences
    assert (sentence.text, sentence.cited, sentence.bad) == ("The café's prices rose.", (1,), ())


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("p.jsonl", lines({"candidates": [{"docid": one["docid"], "doc": one} for one in SEGMENTS]})),
        ("p.json", lines({"d#1": TEXTS[0], "d#2": {"text": TEXTS[1]}})),
        ("p.csv", table(*SEGMENTS)),
    ],
)
def test_the_forms_of_a_file_of_passages(name, data):
    assert [one.text for one in read_collection(data, name).values()] == TEXTS


def test_a_trec_citation_past_the_end_is_bad():
    run = lines(TREC | {"answer": [{"text": "It rose.", "citations": [0, 2]}]})
    [answer] = read_answers(run, "t.jsonl", collection=read_collection(lines(*SEGMENTS), "p.jsonl"))
    assert [(one.cited, one.bad) for one in cited_text(answer).sentences] == [((0,), ("#2",))]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("corpus.jsonl", lines({"topic": "t", "documents": [{"id": "d", "text": "Text."}]})),
        ("posts.csv", table({"topic": "t", "text": "Text.", "response": "Yes."})),
        ("faq.jsonl", lines({"topic": "t", "text": "Text.", "answer": "Yes."})),
        ("notes.txt", lines(OURS)),
        ("broken.json", b"{"),
    ],
)
def test_other_files_hold_no_answers(name, data):
    assert not holds_answers(data, name)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"question": "Why?", "ans', "not valid JSON"),
        (lines({"question": Q, "passages": []}), "“answer” is missing"),
        (lines(OURS | {"question": " "}), "“question” is empty"),
        (lines({"question": Q, "answer": A}), "“passages” is missing"),
        (lines(OURS | {"passages": [{"url": "u"}]}), "passage 1: “text” is missing"),
        (lines(OURS | {"passages": "['cut off"}), "not a whole one"),
        (lines(OURS | {"answer": {"a": 1}}), "must be text"),
        (lines(OURS | {"answer": "a\ud83d"}), "half an emoji"),
        (lines(RAGAS | {"user_input": [{"content": "Hi"}]}), "a conversation"),
        (lines(TREC), "--passages"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    path = tmp_path / "new.jsonl"
    path.write_bytes(lines(OURS) + b"\n" + line + b"\n" + lines(OURS))
    with pytest.raises(Refusal, match=f"new.jsonl, line 3.*{cause}"):
        list(answers_in(path, "new", None, []))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl.gz", gzip.compress(lines(OURS, OURS))),
        ("a.jsonl", lines(OURS, OURS).decode().encode("utf-8-sig")),
        ("a.jsonl", lines(OURS, OURS).decode().encode("utf-16")),
        ("a.jsonl", json.dumps([OURS, OURS], indent=1, ensure_ascii=False).encode("cp1252")),
        ("run.mine", lines(OURS, OURS)),
    ],
)
def test_files_as_they_are_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert [one.text for one in answers_in(tmp_path / name, "a", None, [])] == [A, A]


def test_an_empty_answer_is_kept():
    data = lines(OURS | {"answer": None, "passages": None}, {"user_input": Q, "response": ""}, OURS)
    assert [(one.text, len(one.passages)) for one in read_answers(data, "a.jsonl")] == [
        ("", 0),
        ("", 0),
        (A, 2),
    ]


def test_two_files_never_merge(tmp_path):
    paths = [tmp_path / folder / "answers.jsonl" for folder in ("old", "new")]
    for path in paths:
        path.parent.mkdir()
        path.write_bytes(lines(OURS))
    with opened(paths) as answers:
        assert answers.baselines == {"new/answers": "old/answers"}
    with opened([paths[0], paths[0]]) as answers:
        assert list(answers.systems) == ["answers 1", "answers 2"]


def test_each_system_of_a_later_file_is_set_against_its_namesake():
    both = [OURS | {"system": "a"}, OURS | {"system": "b"}]
    with opened([both, [*both, OURS | {"system": "c"}]]) as answers:
        assert answers.baselines == {
            "a (system 2)": "a (system 1)",
            "b (system 2)": "b (system 1)",
            "c": "a (system 1)",
        }
    with opened([both]) as answers:
        assert (answers.baselines, answers.gated) == ({"b": "a"}, ["a", "b"])

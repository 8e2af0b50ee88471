import gzip
import io
import json
import re

import docx
import pytest

from tests.corpus.factories import pdf, topic, workbook, zipped
from wherefrom.errors import Refusal
from wherefrom.text.sentences import split


def outline(corpus):
    return {
        name: ({d.name: d.content.text for d in t.documents.values()}, [s.content.text for s in t.summaries])
        for name, t in corpus.topics.items()
    }


def only_document(corpus):
    [(_, document)] = corpus.documents()
    return document


FOLDER = {
    "flood/day10.txt": "It fell.",
    "flood/day2.md": "It rose.",
    "flood/summary.txt": "Up and down.",
    "report.txt": "A report.",
    "report.summary.txt": "Short.",
    "executive_summary.txt": "A document.",
    ".DS_Store": b"\0\1",
    "flood/photo.png": b"\x89PNG\0",
}


@pytest.mark.parametrize(
    "files",
    [
        FOLDER,
        {"any.zip": zipped(FOLDER)},
        {"any.zip": zipped({f"news/{name}": content for name, content in FOLDER.items()})},
        {"any.zip": zipped({name.replace("/", "\\"): content for name, content in FOLDER.items()})},
    ],
)
def test_subfolders_are_topics_and_summaries_lie_beside_documents(read, files):
    corpus = read(files)
    assert outline(corpus) == {
        "flood": ({"day2": "It rose.", "day10": "It fell."}, ["Up and down."]),
        "report": ({"report": "A report."}, ["Short."]),
        "executive_summary": ({"executive_summary": "A document."}, []),
    }
    assert list(corpus.topics["flood"].documents) == ["day2", "day10"]
    [note] = corpus.notes()
    assert note.startswith("Skipped files of other types: 1 (") and "photo.png" in note


def test_loose_files_can_be_one_topic(read):
    files = {"a.txt": "One.", "b.txt.gz": gzip.compress(b"Two."), "summary.txt": "Both."}
    assert outline(read(files, topic="all")) == {"all": ({"a": "One.", "b": "Two."}, ["Both."])}


ROWS = [["Event", "Doc ID", "Body", "Summary"], ["f", "007", "Ça monte.", "Up."], ["f", "NA", "Fin.", "Up."]]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "\n".join(map(",".join, ROWS))},
        {"a.tsv": "\r\n".join(map("\t".join, ROWS)).encode("utf-16")},
        {"a.xlsx": workbook(Data=ROWS)},
    ],
)
def test_one_document_a_row(read, files):
    assert outline(read(files)) == {"f": ({"007": "Ça monte.", "NA": "Fin."}, ["Up."])}


@pytest.mark.parametrize(
    "files",
    [{"a.csv": "Story,text,Case\nIt rose.,no,c1"}, {"a.jsonl": '{"Story": "It rose.", "case": "c1"}'}],
)
def test_other_columns_can_be_mapped(read, files):
    assert outline(read(files, columns=["text=Story", "topic = Case"])) == {"c1": ({"a-1": "It rose."}, [])}


def test_json_keeps_numbers_as_written_and_ready_cut_sentences_as_given(read):
    line = '{"topic": 7, "x": 1, "documents": [{"id": 1.10, "sentences": ["A. B.", "", " c\\nd"]}]}'
    document = only_document(read({"a.jsonl": f"\ufeff\r\n{line}\r\n"}))
    assert (document.name, document.content.sentences) == ("1.10", ["A. B.", "", " c\nd"])


@pytest.mark.parametrize("end", ["\n", "\r", " \r\n"])
def test_markdown_front_matter_gives_title_and_date(read, end):
    document = only_document(
        read({"a.md": end.join(["---", "title: Up", "date: 5 May 2024", "---", "Text."])})
    )
    assert (document.title, document.date, document.content.text) == ("Up", "2024-05-05", "Text.")


def test_html_keeps_structure_and_drops_furniture(read):
    page = """<title>Café</title><nav>Home</nav><script>x = "No."</script><h2>Flood</h2><p>It
      <b>ro</b>se &amp; fell.<ul><li>One<li>Two</ul>
      <table><tr><td>a<td>b<tr><td>1<td>2</table><pre>x  y</pre>"""
    document = only_document(read({"a.html": page}))
    assert document.title == "Café"
    assert split(document.content.text) == [
        *("## Flood", "It rose & fell.", "- One", "- Two", "| a | b |", "| 1 | 2 |", "```", "x  y", "```")
    ]


def test_word_keeps_structure(read):
    word, data = docx.Document(), io.BytesIO()
    word.add_heading("Flood", 2)
    word.add_paragraph("It ro").add_run("se.").bold = True
    word.add_paragraph("One", style="List Bullet")
    for cell, text in zip(word.add_table(1, 2).rows[0].cells, "ab", strict=True):
        cell.text = text
    word.save(data)
    text = only_document(read({"a.docx": data.getvalue()})).content.text
    assert split(text) == ["## Flood", "It rose.", "- One", "| a | b |"]


def test_a_sentence_runs_across_the_pages_of_a_pdf(read):
    first = [
        "Flood report",
        "It rained.",
        "It went on.",
        "The river rose above the old mark on the",
        "Page 1",
    ]
    corpus = read({"a.pdf": pdf(first, ["Flood report", "bridge at noon.", "Page 2"], [])})
    sentences = [" ".join(s.split()) for s in split(only_document(corpus).content.text)]
    assert sentences == [
        "It rained.",
        "It went on.",
        "The river rose above the old mark on the bridge at noon.",
    ]
    assert corpus.notes() == ["Skipped PDF pages without text, blank or scanned: 1 (a.pdf, page 3)."]


TAC_TOPICS = """<!DOCTYPE t [<!ENTITY e SYSTEM "secret.txt">]><t><topic id = "D1101A" category = "2">
<title> Flood &e; </title><docsetA id = "D1101A-A"><doc id = "AFP_ENG_20061002.0523.LDC2009T13" /></docsetA>
<docsetB id = "D1101A-B"><doc id = "AFP_ENG_20061009.0001" /></docsetB></topic></t>"""
STORY = "<HEADLINE>Up</HEADLINE><TEXT>\n<P>\nIt rose\n& fell.\n</P>\n<P>\nA &amp; B.\n</P></TEXT></DOC>\n"
KBP = f"<DOC><DOCID> AFP_ENG_20061002.0523.LDC2009T13 </DOCID><DATETIME> 2006-10-02 </DATETIME>{STORY}"
GIGAWORD = "".join(f'<DOC id="AFP_ENG_20061002.{n}" type="story">{STORY}' for n in ("0523", "0999"))


@pytest.mark.parametrize(
    "documents",
    [{"docs/D1101A/D1101A-A/AFP_ENG_20061002.0523": KBP}, {"data/afp.gz": gzip.compress(GIGAWORD.encode())}],
)
def test_tac(read, documents):
    summaries = {
        "ROUGE/models/D1101-A.M.100.A.C": "The café by the river was flooded.\nIt’s open.\n".encode("cp1252"),
        "manual/models/D1101-A.M.100.A.C": "The café by the river was flooded.\nIt’s open.\n",
        "ROUGE/peers/D1101-A.M.100.A.7": "A participant's.",
    }
    corpus = read({"topics.xml.txt": TAC_TOPICS, "secret.txt": "Secret.", **documents, **summaries})
    assert outline(corpus)["D1101-A"] == (
        {"AFP_ENG_20061002.0523": "It rose & fell.\n\nA & B."},
        ["The café by the river was flooded.\nIt’s open."],
    )
    assert corpus.topics["D1101-A"].title == "Flood &e;"
    assert (only_document(corpus).title, only_document(corpus).date) == ("Up", "2006-10-02")
    assert "absent: 1 (AFP_ENG_20061009.0001)" in " ".join(corpus.notes())


def crisis():
    requests = [
        {"eventID": "C", "requestID": f"r{n}", "dateString": f"day {n}"}
        | {"startUnixTimestamp": 100 * n, "endUnixTimestamp": 100 * n + 99}
        for n in (1, 2)
    ]
    facts = {"r1": [{"fact": "Ten acres"}, {"fact": "No rain"}], "r2": [{"fact": "Out"}]}
    items = [
        {
            "streamID": f"s{second}",
            "event": "C",
            "text": text,
            "sourceType": "Twitter",
            "unixTimestamp": second,
        }
        for second, text in [(199, "Smoke. Lots"), (100, "Fire!"), (150, ""), (200, "Over"), (999, "Late")]
    ]
    event = {"event": "Fire", "eventID": "C", "summaryRequests": requests, "factsByRequest": facts}
    return {
        "a.json": f"{json.dumps(items[:2])}\n{json.dumps(items[2:])}",
        "z.json": json.dumps([event], indent=1),
    }


def test_crisisfacts(read):
    corpus = read(crisis())
    assert outline(corpus) == {
        "r1": ({"s100": "Fire!", "s199": "Smoke. Lots"}, ["Ten acres\nNo rain"]),
        "r2": ({"s200": "Over"}, ["Out"]),
    }
    assert corpus.topics["r1"].title == "Fire, day 1"
    assert corpus.topics["r1"].documents["s199"].content.sentences == ["Smoke. Lots"]
    assert corpus.skipped == {"stream items without text": 1, "stream items outside every request": 1}


@pytest.mark.parametrize(
    ("limit", "kept"),
    [({"min_summary_length": 4}, "r1"), ({"max_summary_length": 3}, "r2"), ({"min_source_length": 5}, "r1")],
)
def test_length_filters(read, limit, kept):
    assert list(read(crisis(), **limit).topics) == [kept]


GOOD = json.dumps(topic()) + "\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.jsonl": GOOD + '{"topic": oops}'}, "a.jsonl, line 2: not valid JSON"),
        (
            {"a.jsonl": GOOD + '{"topic":\n oops}'},
            "line 2: not valid JSON (Expecting value at line 3, column 2)",
        ),
        ({"a.jsonl": GOOD + "7"}, "a.jsonl, line 2: expected an object"),
        ({"a.jsonl": GOOD + '{"topic": "t"}'}, "a.jsonl, line 2: “documents” is missing"),
        ({"a.jsonl": '{"topic": "t", "documents": [{"id": 1}]}'}, "line 1, document 1: “text” is missing"),
        ({"a.jsonl": '{"topic": "t", "documents": {}}'}, "“documents” must be a list, not an object"),
        ({"a.jsonl": json.dumps(topic("t", "a\ud83d"))}, "document 1, text, character 2: half an emoji"),
        ({"a.jsonl": json.dumps(topic("t", "a\0"))}, "document 1, text, character 2: a NUL"),
        ({"a.jsonl": json.dumps(topic("t" * 201))}, "line 1: the topic is longer than 200"),
        ({"a.jsonl": GOOD + json.dumps(topic("flood", "Other."))}, "two different documents called “d0”"),
        (
            {"a.jsonl": '{"topic": 1, "summaries": [{"system": "a:b", "text": "x"}]}'},
            "summary 1: 'a:b' cannot",
        ),
        ({"a.jsonl": " \n"}, "a.jsonl is empty"),
        ({"a.txt": ""}, "a.txt is empty"),
        ({"a.txt": "A.", "b.txt": "B.", "summary.txt": "C."}, "summary.txt: which topic"),
        ({"a.csv": "Story\nIt rose."}, "Found: Story. Rename a column, or map one"),
        ({"a.csv": "id,text\n1,A.\n,B."}, "a.csv, line 3: the id is empty"),
        ({"a.pdf": pdf([], [])}, "a.pdf, page 1: there is no text, so this looks like a scanned PDF"),
        ({"a.pdf": "Not one."}, "a.pdf is damaged or is not a PDF"),
        ({"a.docx": "Not one."}, "a.docx: the file is damaged"),
        ({"a.txt.gz": "Not one."}, "a.txt.gz is damaged"),
        ({"a.png": b"\x89PNG"}, "a.png holds no documents"),
        ({"a.sgml": "\n<DOC id='x'><TEXT>Cut"}, "a.sgml, line 2: this <DOC> is never closed"),
        ({"a.json": crisis()["a.json"]}, "no requests were given for event C"),
    ],
)
def test_bad_input_names_its_place_and_cause(read, files, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        read(files)


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "topic,system,summary,text,method\nt,mine,0,It rose.,imported"},
        {"a.jsonl": '{"topic": "t", "system": "mine", "summary": 0, "text": "It rose."}'},
    ],
)
def test_an_export_of_summaries_is_read_as_summaries(read, files):
    assert outline(read(files)) == {"t": ({}, ["It rose."])}

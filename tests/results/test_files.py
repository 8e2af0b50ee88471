import base64
import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from annotate.actions.assigning import assign
from annotate.actions.importing import import_study
from annotate.actions.studies import create_study
from attribution.models import Run
from results.actions import code_refutations
from results.findings import Scope, find_results
from results.output import charts
from results.output.files import CHARTS, FILES, make_file
from results.output.methods import methods
from summaries.models import System
from tests.annotate.factories import csv_of, judge, make_people
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset
from tests.results.studies import item, study_of, verify

pytestmark = pytest.mark.django_db

AWKWARD = r"=$\frac{1$ <script>&_%#"


def text_of(name, *studies, **scope):
    return make_file(name, [find_results(study, Scope(**scope)) for study in studies]).content.decode(
        "utf-8-sig"
    )


def rows_of(name, *studies, **scope):
    return list(csv.DictReader(io.StringIO(text_of(name, *studies, **scope))))


def words_in(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_every_file_of_a_simulated_study_says_so():
    study = study_of({"a": "Ffp nnn", "b": "ffu"}, groups=("x", "x", "y"), simulated=True)
    findings = find_results(verify(study, bool, bool))
    assert findings.as_json()["simulated"] is True
    assert list(CHARTS) == list(charts.CHARTS)
    for name in FILES:
        file = make_file(name, [findings])
        assert file.name == f"pilot-simulated-{name}"
        assert (b"\x89PNG" if name.endswith("png") else b"Simulated judgments") in file.content, name


def test_names_stay_text():
    study = study_of({AWKWARD: "Ffp", "[b]\x1b": "ffn"}, name='"; é <b>')
    assert AWKWARD in words_in(text_of("support.svg", study))
    assert make_file("support.png", [find_results(study)]).name == "é-b-support.png"
    assert rows_of("support.csv", study)[0]["arm"] == f"'{AWKWARD}"
    latex = text_of("support.tex", study)
    assert r"=\$\textbackslash{}frac\{1\$ \textless{}script\textgreater{}\&\_\%\# & 3" in latex
    assert "\n{[}b{]} & 3" in latex
    assert "<script>" not in text_of("report.html", study)


def test_charts_drawn_at_once_are_the_same_as_alone():
    studies = [find_results(study_of({"a": "Ffp nnn", "b": "ffu"}))]
    themes = ["light", "dark"] * 3
    with ThreadPoolExecutor(6) as pool:
        drawn = list(pool.map(lambda theme: charts.draw("support", studies, "svg", theme), themes))
    assert drawn == [charts.draw("support", studies, "svg", theme) for theme in themes[:2]] * 3
    assert drawn[0] != drawn[1]


def test_both_tasks_side_by_side():
    one, two = study_of({"a": "ssn snn"}, name="one", task=1), study_of({"a": "ffp ppn"}, name="two")
    rows = rows_of("support.csv", one, two)
    shown = [(row["study"], row["support_count"], row["full_support_count"]) for row in rows]
    assert shown == [("one", "3", ""), ("two", "5", "2")]
    assert [row["n"] for row in rows_of("support.csv", one, two, by_majority=True)] == ["2", "2"]
    assert {"one · a", "two · a", "50.0%"} <= set(words_in(text_of("support.svg", one, two)))


def test_the_report_and_tables_put_both_tasks_and_an_unjudged_study_side_by_side():
    one, two = study_of({"a": "ssn sNn"}, name="one", task=1), study_of({"a": "ffp ppN"}, name="two")
    unjudged = import_study(csv_of([{"summary": "A.", "eval_1": "B."}]), "new.csv", name="new", task=2).study
    for name in FILES:
        if name.endswith((".html", ".csv", ".tex")) and not name.startswith("labels"):
            assert text_of(name, one, two, unjudged)
    ann = [row for row in rows_of("annotators.csv", one, two) if row["name"] == "ann"]
    assert [(row["support_count"], row["full_support_count"]) for row in ann] == [("2", ""), ("", "1")]


def test_the_appendix_joins_judgments_that_are_coded_alike():
    study = study_of({"a": "FFF fff"})
    code_refutations(item(study, "s0-0"), ["CircE"], tags=["time_shift"], evals=[1], note="A day later.")
    code_refutations(item(study, "s0-0"), ["NE"], annotators=["cy"])
    rows = sorted((row["annotators"], row["codes"], row["tags"]) for row in rows_of("refutations.csv", study))
    assert rows == [("ann, bob", "CircE", "Time shift"), ("cy", "NE", "")]
    [row] = rows_of("refutations.csv", study, without=["cy"])
    assert (row["sources"], row["note"], row["caveats"]) == ("[1] Source 0.", "A day later.", "Without cy.")


def test_the_report_stands_alone_and_names_nobody():
    study = study_of({"a": "Ffp nnn", "b": "ffu"}, people=("Annika", "Bashir", "Cyrus"))
    report = text_of("report.html", study, without=["Cyrus"])
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)"', report))
    pictures = "".join(base64.b64decode(data).decode() for data in re.findall(r'base64,([^"]*)', report))
    assert "Without Annotator 3." in pictures
    assert not re.search("Annika|Bashir|Cyrus", report + pictures)


def test_methods_quote_what_was_recorded():
    topic = {"topic": "t", "documents": [{"id": "d", "text": "The dam broke. Two towns flooded."}]}
    dataset = make_dataset("floods", [{**topic, "summaries": [{"system": "llm", "text": "A dam broke."}]}])
    make_run(dataset)
    written = {"backend": "local", "model": "writer", "revision": "abc123", "prompt": "Be brief."}
    System.objects.update(method="abstractive", settings={**written, "unit": "words", "budget": 90})
    Run.objects.update(settings={"model": "finder", "revision": "def456"})
    study = create_study("floods", dataset, 2, ["llm:fused"], seed=4711)
    assign(study, make_people("ann"), 1)
    judge(study.assignments.get())
    text = str(methods(find_results(study)))
    for fact in ("writer", "abc123", "Be brief.", "90 words", "finder", "def456", "seed 4711", "version 1"):
        assert fact in text

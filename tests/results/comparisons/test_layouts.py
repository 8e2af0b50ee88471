import csv
import io
import re
import subprocess
from base64 import b64decode

import pytest

from annotate.actions.importing import import_study
from annotate.actions.studies import create_study, delete_studies
from annotate.models import Study
from results.actions import exclude
from results.comparisons.actions import LabelledStudy, add_studies, create_comparison, find_studies
from results.comparisons.exports import FILES, comparison_file
from results.comparisons.gathering import Gathered
from results.comparisons.layouts import LAYOUTS, filled_layouts
from results.comparisons.models import ComparedStudy
from results.findings import find_results
from summaries.scoring.table import content_table
from tests.annotate.factories import csv_of
from tests.attribution.factories import make_run
from tests.results.comparisons.test_reduction import store_curves
from tests.results.studies import study_of
from tests.summaries.factories import summarize
from tests.support.jobs import run_jobs
from tests.support.services import program
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db


def text_of(name, comparison, **scope):
    return comparison_file(name, Gathered(comparison, **scope)).content.decode("utf-8-sig")


def rows_of(name, comparison, **scope):
    return list(csv.DictReader(io.StringIO(text_of(name, comparison, **scope))))


def grid(name, comparison, **scope):
    table = LAYOUTS[name](Gathered(comparison, **scope)).table
    return [
        [column.heading for column in table.columns],
        *([cell.text for cell in row] for row in table.cells()),
    ]


def with_dataset(comparison, dataset):
    summarize(dataset, "extractive", budget=100)
    make_run(dataset)
    return add_studies(comparison, [LabelledStudy(create_study("own", dataset, 2, ["extractive:fused"]))])


def test_support_is_by_dataset_group_and_arm_in_each_task(paper):
    assert grid("support-task1", paper)[1:] == [
        ["News", "Everyone", "human", "nli", "6", "16.7%", "83.3%", "0.0%"],
        ["News", "Everyone", "human", "embedding", "6", "83.3%", "16.7%", "0.0%"],
    ]
    assert [row[:3] + row[5:6] for row in grid("support-task2", paper)[1:]] == [
        ["News", "Everyone", "human", "16.7%"],
        ["News", "Everyone", "human", "83.3%"],
        ["News", "Everyone", "abstractive", "33.3%"],
        ["News", "Everyone", "hybrid", "100.0%"],
        ["Cyber", "analysts", "abstractive", "0.0%"],
        ["Cyber", "analysts", "hybrid", "75.0%"],
        ["Cyber", "experts", "abstractive", "75.0%"],
        ["Cyber", "experts", "hybrid", "100.0%"],
    ]


def test_refutation_rates_are_the_papers_two_tables(paper):
    assert grid("refutation-methods", paper) == [
        ["Dataset", "Task", "Annotators", "Summaries", "nli", "embedding"],
        ["News", "1", "Everyone", "human", "0.0%", "16.7%"],
        ["News", "2", "Everyone", "human", "0.0%", "16.7%"],
    ]
    assert grid("refutation-summaries", paper) == [
        ["Dataset", "Task", "Annotators", "abstractive", "hybrid"],
        ["News", "2", "Everyone", "33.3%", "16.7%"],
        ["Cyber", "2", "analysts", "25.0%", "0.0%"],
        ["Cyber", "2", "experts", "0.0%", "25.0%"],
    ]


def test_an_item_counts_once_in_each_kind(paper):
    first, second = rows_of("typology-summaries.csv", paper)[:2]
    kinds = ["refuted_items", "semantic", "content", "additional", "EntE", "CircE", "uncoded_items"]
    assert [first[kind] for kind in kinds] == list("1110110")
    assert [second[kind] for kind in kinds] == list("1000001")


@pytest.mark.parametrize("by_majority", [False, True])
def test_figures_are_those_of_the_studys_own_results_after_an_exclusion(paper, by_majority):
    study = Study.objects.get(name="c")
    before = rows_of("refutation-summaries.csv", paper, by_majority=by_majority)[0]
    exclude(study, "bob", "bob rushed")
    row = rows_of("refutation-summaries.csv", paper, by_majority=by_majority)[0]
    own = find_results(study).arms["abstractive:embedding"]
    refute = (own.majority if by_majority else own).refute
    assert [float(row[f"refute_{part}"]) for part in vars(refute)] == list(vars(refute).values())
    assert row["refute_rate"] != before["refute_rate"]
    assert row["caveats"] == "Without Annotator 2."


def test_the_report_has_every_layout_and_names_nobody(paper):
    exclude(Study.objects.get(name="c"), "bob", "bob rushed")
    report = text_of("report.html", paper)
    assert report.count("data:image/svg+xml") == 6
    assert "Annotator 2 is excluded: Annotator 2 rushed" in report
    assert "c: Without Annotator 2." in text_of("tables.tex", paper)
    assert " bob" not in report
    enclosed = dict(re.findall(r'download="(.+?)"\s+href="data:[^,]+,(.+?)"', report))
    assert len(enclosed) == 12
    for name in ("support-task2.csv", "typology-methods.tex"):
        assert b64decode(enclosed[name]).decode("utf-8-sig") == text_of(name, paper)


def test_studies_that_look_alike_are_told_apart_and_never_pooled():
    for name, answers in (("first", "fff"), ("second", "nnn")):
        study_of({"x": answers}, name=name)
    comparison = create_comparison("twice", find_studies(["first:News", "second:News"]))
    assert [(row[1], row[5]) for row in grid("support-task2", comparison)[1:]] == [
        ("first", "100.0%"),
        ("second", "0.0%"),
    ]
    assert [row[1] for row in grid("refutation-summaries", comparison)] == ["Study", "first", "second"]


def test_a_question_that_nobody_was_asked_has_no_table():
    row = {"summary": "A.", "eval_1": "B.", "annotator": "ann", "support": "support"}
    study = import_study(csv_of([row]), "j.csv", name="plain", task=1).study
    comparison = create_comparison("one", [LabelledStudy(study)])
    assert list(filled_layouts(Gathered(comparison))) == ["support-task1"]
    assert rows_of("refutation-summaries.csv", comparison) == []
    with pytest.raises(Refusal, match="no figures yet"):
        text_of("refutation-summaries.svg", comparison)


def test_content_scores_are_there_before_any_judgment(floods):
    comparison = with_dataset("early", floods)
    header, row = grid("content", comparison)
    [system] = content_table(floods.systems.get(name="human"))["systems"]
    assert header == ["Dataset", "ROUGE-2", "SMART-2"]
    assert row == ["floods", *(f"{100 * system['scores'][metric]['mean']:.1f}" for metric in header[1:])]
    assert "\\multicolumn{2}{c}{extractive} \\\\\n\\cmidrule(lr){2-3}" in text_of("content.tex", comparison)
    assert "No judgments yet: own." in text_of("report.html", comparison)

    delete_studies([Study.objects.get(name="own")])
    assert "floods" not in text_of("report.html", comparison)
    run_jobs()
    assert not ComparedStudy.objects.exists()


def test_slow_scoring_is_left_to_a_job(floods, monkeypatch):
    monkeypatch.setattr("summaries.scoring.tasks.QUICK_SENTENCES", 0)
    comparison = with_dataset("early", floods)
    with pytest.raises(Refusal, match="floods is left out until"):
        text_of("content.tex", comparison)
    run_jobs()
    assert len(rows_of("content.csv", comparison)) == 6


@pytest.fixture
def whole(paper, floods):
    """Every layout has figures, and names hold what LaTeX, SVG and spreadsheets would read as their own."""
    study_of({r"_a&b%:#1{": "Ffp", "[é]~^$x$<i>": "nnN"}, name="=odd_", simulated=True)
    add_studies("paper", find_studies([r"=odd_:\input{50%} – «Þą» --B"]))
    with_dataset("paper", floods)
    store_curves(floods)
    assert list(filled_layouts(Gathered(paper))) == list(LAYOUTS)
    return paper


def test_names_stay_text_and_simulation_is_marked(whole):
    assert rows_of("support-task2.csv", whole)[-1]["study"] == "'=odd_"
    assert r"\textbackslash{}input\{50\%\} -- «Þą» -{}-B" in text_of("support-task2.tex", whole)
    chart = comparison_file("typology-summaries.svg", Gathered(whole))
    assert chart.name == "paper-simulated-typology-summaries.svg"
    assert all(text in chart.content for text in (b"_a&amp;b%", b"$x$&lt;i&gt;", b"Simulated"))


@pytest.mark.slow
def test_every_file_can_be_made(whole):
    gathered = Gathered(whole, by_majority=True)
    assert all(len(comparison_file(name, gathered, "dark").content) > 100 for name in FILES)


@pytest.mark.slow
def test_the_latex_compiles(whole, tmp_path):
    pdflatex = program("pdflatex", "--no-install-recommends texlive-latex-recommended")
    document = text_of("tables.tex", whole)
    assert all(text_of(f"{name}.tex", whole) in document for name in LAYOUTS)
    (tmp_path / "tables.tex").write_text(document, encoding="utf-8")
    command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "tables.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not any(fault in done.stdout for fault in ("Overfull", "too large", "Missing character"))
    assert (tmp_path / "tables.pdf").read_bytes().startswith(b"%PDF")

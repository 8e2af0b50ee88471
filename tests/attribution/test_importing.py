import io

import pytest
from django.core.management import call_command

from attribution import importing
from attribution.exports import citation_table
from attribution.models import Citation, Run
from common.exports import encode
from tests.attribution.conftest import FIRE
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset
from wherefrom.errors import Refusal

HEADER = "topic,system,summary_sentence,document,sentence,rank,cited,score,text\n"
GOOD = "flood,human,0,friday,0,1,yes,0.5,\n"


def load(dataset, text, name="theirs", **options):
    return importing.import_citations(dataset, io.BytesIO(text.encode()), "c.csv", name, **options)


def stored(run):
    fields = "summary_sentence", "rank", "source", "score", "cited"
    return list(run.citations.order_by("summary_sentence", "rank").values_list(*fields))


def export(dataset):
    return b"".join(encode(citation_table(dataset))).decode()


def test_an_export_comes_back_whole_and_only_once(dataset, tmp_path):
    formula = {"id": "=1+1", "sentences": ['-5 degrees, "he" said,\nin a barn.']}
    make_dataset("news", [FIRE | {"topic": "@odd", "documents": [formula]}])
    run = make_run(dataset)
    (tmp_path / "c.csv").write_bytes(export(dataset).encode())
    for _ in range(2):
        call_command("attribute", "news", "--from", tmp_path / "c.csv", "--name", "copy")
    assert stored(Run.objects.get(name="copy")) == stored(run)
    assert Run.objects.count() == 2
    with pytest.raises(Refusal, match="holds other citations"):
        load(dataset, HEADER + GOOD, "copy")


def test_one_of_several_runs_must_be_chosen(dataset):
    make_run(dataset)
    worst = make_run(dataset, "worst", worst=True)
    with pytest.raises(Refusal, match="several runs: 'fused', 'worst'"):
        load(dataset, export(dataset))
    assert stored(load(dataset, export(dataset), only_run="worst")) == stored(worst)


def test_five_columns_are_enough_and_a_spreadsheet_may_have_saved_them(dataset):
    plain = "topic,system,summary_sentence,document,sentence\nflood,human,0,monday,1\nflood,human,0,friday,0"
    saved = (
        "Topic;System;Summary sentence;Document;Sentence;Rank;Cited;Score\r\n"
        "flood ;human;0;friday;0.0;2;FALSE;0,25\r\nflood;human;0;monday;1;1;Yes;NA\r\n"
    )
    first, second = stored(load(dataset, plain)), stored(load(dataset, saved, "saved"))
    assert [row[:3] for row in first] == [row[:3] for row in second]
    assert [row[3:] for row in first + second] == [(None, True), (None, True), (None, True), (0.25, False)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("storm,human,0,friday,1,2,,,", "has no topic 'storm'. It has: fire, flood"),
        ("flood,robot,0,friday,1,2,,,", "has no system 'robot'"),
        ("flood,human,2,friday,1,2,,,", "no sentence 2 of summary 0"),
        ("flood,human,0,d,1,2,,,", "has no document 'd'"),
        ("flood,human,0,friday,3,2,,,", "no sentence 3 of document friday"),
        ("flood,human,0,friday,1.000,2,,,", "sentence must be a whole number"),
        ("flood,human,0,monday,2,2,,,", "is blank"),
        ("flood,human,0,friday,1,0,,,", "rank must be a whole number from 1"),
        ("flood,human,0,friday,1,1,,,", "already has a citation of rank 1"),
        ("flood,human,0,friday,0,2,,,", "already cites"),
        ("flood,human,0,friday,1,2,maybe,,", "cited must be yes or no"),
        ("flood,human,0,friday,1,2,,inf,", "score must be a number"),
        ("flood,human,0,friday,1,2,,,A football match was postponed.", "Sentences count from 0"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(dataset, row, cause):
    with pytest.raises(Refusal, match=rf"^c\.csv, line 3: .*{cause}"):
        load(dataset, HEADER + GOOD + row)
    assert not Run.objects.exists()


def test_limits_are_stated(dataset, monkeypatch):
    monkeypatch.setattr(importing, "MAX_ROWS", 1)
    with pytest.raises(Refusal, match="more than 1 rows"):
        load(dataset, HEADER + GOOD * 2)
    monkeypatch.setattr(importing, "MAX_BYTES", 10)
    with pytest.raises(Refusal, match="larger than"):
        load(dataset, HEADER + GOOD)


def test_a_run_is_hidden_while_it_is_written_and_gone_if_that_fails(dataset, monkeypatch):
    write = importing.write_findings

    def interrupted(run, findings):
        write(run, findings)
        assert not Run.objects.exists()
        raise KeyboardInterrupt

    monkeypatch.setattr(importing, "write_findings", interrupted)
    with pytest.raises(KeyboardInterrupt):
        load(dataset, HEADER + GOOD)
    assert not (Run.with_hidden.exists() or Citation.objects.exists())

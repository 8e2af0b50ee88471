"""Every export that can be imported comes back as it left, though it is safe in a spreadsheet."""

import csv
import io
import json

import pytest
from django.core.management import call_command

from annotate.models import Study
from attribution.models import Citation
from summaries.models import Summary
from tests.annotate.factories import csv_of
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset

pytestmark = pytest.mark.django_db(transaction=True)
TEXTS = ["-5 degrees were measured.", "=1+1 was his answer.", "'@ana wrote it,' he said.", "'Tis so."]


@pytest.fixture
def export(tmp_path):
    def write(*arguments):
        path = tmp_path / "export.csv"
        call_command(*arguments, "--output", str(path))
        cells = [cell for row in csv.reader(io.StringIO(path.read_text("utf-8-sig"))) for cell in row]
        assert "''@ana" in " ".join(cells)
        assert not [cell for cell in cells if cell.startswith(("=", "@", "+", "-5"))]
        return str(path)

    return write


def topics(summaries):
    documents = [{"id": "-1", "sentences": TEXTS}]
    return [{"topic": "=t", "documents": documents, "summaries": summaries}]


def test_items_and_judgments(export, tmp_path):
    answer = {"arm": "+a", "annotator": "ann", "group": "-g", "support": "unclear"}
    rows = [{"item": text, "summary": text, "eval_1": text, "comment": text} | answer for text in TEXTS]
    (tmp_path / "in.csv").write_bytes(csv_of(rows))
    call_command("study", "import", str(tmp_path / "in.csv"), "--name", "first", "--task", "2")
    call_command("study", "import", export("export", "judgments", "first"), "--name", "copy", "--task", "2")
    call_command("study", "add", "copy", "--from", export("study", "items", "first"))
    assert Study.objects.get(name="copy").items.count() == len(TEXTS)
    call_command("export", "judgments", "copy", "--format", "jsonl", "--output", str(tmp_path / "out"))
    back = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert [{column: row[column] for column in rows[0]} for row in back] == rows


def test_summaries(export):
    make_dataset("first", topics([{"system": "+s", "text": text} for text in TEXTS]))
    copy = make_dataset("copy", topics([]))
    call_command("import", export("export", "summaries", "first"), "--dataset", "copy")
    stored = Summary.objects.filter(topic__dataset=copy).order_by("number")
    assert list(stored.values_list("topic__name", "system__name", "text")) == [("=t", "+s", t) for t in TEXTS]


def test_citations(export):
    make_run(make_dataset("first", topics([{"system": "+s", "sentences": TEXTS}])), "best")
    call_command("attribute", "first", "--from", export("export", "citations", "first"), "--name", "copy")
    best, copy = (
        set(Citation.objects.filter(run__name=name).values_list("summary_sentence", "source", "rank"))
        for name in ("best", "copy")
    )
    assert best and copy == best

"""A second import of what a dataset has: renamed, read by newer readers, or with other dates."""

import pytest
from django.urls import reverse

from corpus.exports import sentence_table
from corpus.importing.documents import import_path
from corpus.models import Document
from summaries.models import Summary
from tests.corpus.factories import write_files
from wherefrom.errors import Refusal

FOLDER = {
    "flood/2024-03-01 report.txt": "The river rose by a metre.",
    "flood/summary.txt": "The river rose.",
}


@pytest.fixture
def bring(db, tmp_path_factory):
    def files_into_news(files, **options):
        return import_path(write_files(tmp_path_factory.mktemp("in"), files), "news", **options)

    return files_into_news


def dates():
    return list(Document.objects.order_by("name").values_list("date", "date_source"))


def read_by_other_readers(**columns):
    Document.objects.update(text="The river rose by ametre.", digest="other", **columns)


def test_a_renamed_table_without_ids_adds_only_its_new_rows(bring):
    bring({"posts.csv": "text\nOne fell.\nTwo rose.\n"})
    assert bring({"posts (1).csv": "text\nOne fell.\nTwo rose.\n"}).message.startswith("Nothing new")
    bring({"final.csv": "text\nTwo rose.\nOne fell.\nThree sank.\n"})
    assert sorted(Document.objects.values_list("name", flat=True)) == ["final-3", "posts-1", "posts-2"]


def test_the_same_file_is_known_although_it_now_reads_differently(bring):
    bring(FOLDER)
    read_by_other_readers()
    Summary.objects.update(text="The riverrose.")
    assert bring(FOLDER).message == bring(FOLDER, replace=True).message
    assert Document.objects.get().text.endswith("ametre.") and Summary.objects.get().text == "The riverrose."
    with pytest.raises(Refusal, match="already in news with other text"):
        bring({"flood/2024-03-01 report.txt": "The river fell."})


def test_what_was_stored_without_a_digest_is_known_by_its_id_and_gets_its_date(bring):
    bring(FOLDER)
    read_by_other_readers(file_digest=None, date="", date_source="")
    Summary.objects.update(text="Theriverrose.", file_digest=None)
    message = bring(FOLDER).message
    assert "digest is stored: 1 document." in message and "digest is stored: 1 summary." in message
    assert "Missing dates filled in: 1." in message and dates() == [("2024-03-01", "file name")]
    assert Document.objects.get().text.endswith("ametre.") and Summary.objects.get().text == "Theriverrose."


def test_a_second_import_corrects_a_date_unless_a_coordinator_set_it(desk, bring):
    bring({"a.csv": "id,text,date\na,One.,2024-03-01\nb,Two.,2024-03-01\n"})
    document = Document.objects.get(name="b")
    assert "2024-03-01</bdi>" in desk.get(document.get_absolute_url()).text
    assert "(corrected)" in desk.post(document.get_absolute_url(), {"date": "5 May 2024"}, follow=True).text
    message = bring({"a.csv": "id,text,date\na,One.,2024-04-02\nb,Two.,2024-04-02\n"}).message
    assert "Dates corrected: 1." in message and "although the files differ: 1." in message
    assert dates() == [("2024-04-02", "given"), ("2024-05-05", "corrected")]


def test_an_ambiguous_date_is_kept_as_typed_but_is_no_correction_and_is_not_exported(desk, bring):
    dataset = bring({"a.csv": "id,text,date\na,One.,01/03/2024\n"}).dataset
    document = Document.objects.get()
    route = f"/api/datasets/news/documents/{document.pk}/"

    def exported():
        table = sentence_table(dataset)
        return dict(zip(table.columns, next(iter(table.rows)), strict=True))["date"]

    assert "only one way" in desk.post(document.get_absolute_url(), {"date": "02/03/2024"}).text
    assert desk.patch(route, {"date": "soon"}, "application/json").status_code == 400
    assert dates() == [("01/03/2024", "given")] and exported() == ""
    answer = desk.patch(route, {"date": "2024-03-01 14:05"}, "application/json").json()
    assert answer["date_source"] == "corrected" and exported() == "2024-03-01"
    assert "(corrected)" in desk.get(reverse("admin:corpus_topic", args=[document.topic_id])).text

"""A dataset of answers: its import, what keeps their passages apart, and their comparison."""

import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

import wherefrom
from attribution.actions import delete_runs, start_attribution
from attribution.answers import importing, tasks
from attribution.answers.actions import start_scoring
from attribution.answers.comparing import compare_dataset
from attribution.exports import citation_table
from attribution.importing import import_citations
from attribution.models import Assessment, AutomaticVerdict, Citation, Run, StoredScore
from attribution.runs import figures_by_system
from attribution.verdicts.actions import start_verdicts
from attribution.verdicts.exports import verdict_table
from attribution.verdicts.options import DatasetVerdictOptions
from common.exports import encode
from corpus.actions import correct_date, sized_datasets
from corpus.models import Dataset, Document, Retrieval, Topic
from corpus.removal import delete_from_dataset
from jobs.actions import retry_job
from jobs.models import Job
from reader.drafts.models import Draft
from reader.drafts.sources import load_sources
from summaries.actions import SystemOptions, delete_systems, start_summaries
from summaries.models import Summary, SummarySentence, System
from tests.attribution.answers import BOATS, CAT, QUESTION, WALL, answer, import_answers, write_answers
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.choices import VerdictOptions

pytestmark = pytest.mark.django_db
COMPARISON = "/api/datasets/rag/comparison/"


@pytest.fixture
def rag(tmp_path):
    """Two systems say the same, and only the first was given a passage that says it."""
    import_answers(tmp_path, "old", [answer()])
    return import_answers(tmp_path, "new", [answer(passages=[CAT], question=QUESTION.upper())]).dataset


def sizes():
    run_jobs()
    dataset = sized_datasets().get()
    stored = [model.with_hidden.count() for model in (Topic, Retrieval, Document, Summary, Run)]
    assert (dataset.topic_count, dataset.document_count) == (stored[0], stored[2])
    return stored


def rows(table):
    return list(csv.DictReader(io.StringIO(b"".join(encode(table, "csv")).decode("utf-8-sig"))))


def test_markers_become_a_run_and_faults_are_counted(tmp_path):
    passages = [f"Fact {number}. More of it." for number in range(1, 6)] + [" "]
    answers = [
        answer("All is true [1-5][9]. So is this [6].", passages),
        answer("<think>Hm.</think>", [], "Why?"),
    ]
    done = import_answers(tmp_path, "old", answers)
    for note in (
        "2 answers by “old”, with 5 passages",
        "name no passage: 1",
        "without text: 1",
        "Empty answers: 1",
        "hold reasoning: 1",
    ):
        assert note in done.message
    assert Summary.objects.get(topic__question=QUESTION).text == "All is true. So is this."
    cited = rows(citation_table(done.dataset))
    assert [(row["run"], row["sentence"], row["text"]) for row in cited] == [
        ("own", "all", p) for p in passages[:5]
    ]
    assert figures_by_system(Run.objects.get())[0].bad_citations == 1
    exported = io.BytesIO(b"".join(encode(citation_table(done.dataset), "csv")))
    again = import_citations(done.dataset, exported, "own.csv", "again")
    assert [row | {"run": "own"} for row in rows(citation_table(done.dataset, again))] == cited


def test_a_repeat_adds_nothing_and_another_version_never_joins_a_system(tmp_path):
    twice = [answer(system="rag/v1"), answer(system="rag/v1")]
    assert "“rag/v1” as “rag-v1”" in import_answers(tmp_path, "old", twice).message
    assert "Nothing new" in import_answers(tmp_path, "copy", twice).message
    assert sizes() == [1, 2, 2, 2, 1]
    other = [answer("Boats sank [1].", [BOATS], system="rag/v1")]
    with pytest.raises(Refusal, match=r"new.jsonl, line 1: .* already has another answer"):
        import_answers(tmp_path, "new", other)
    import_answers(tmp_path, "new", other, replace=True)
    assert sizes() == [1, 2, 2, 2, 1]
    assert Summary.objects.get(number=0).source_set.documents().get().text == BOATS
    import_path = write_answers(tmp_path, "new.jsonl", other)
    call_command("import", import_path, "--dataset", "rag", "--system", "v2")
    assert [system.summaries.count() for system in System.objects.order_by("pk")] == [2, 1]


def test_an_upload_is_previewed_and_takes_its_passages_from_no_file_on_the_server(desk, tmp_path):
    run = {"run_id": "trec", "topic_id": "7", "topic": QUESTION, "references": ["d1"]}
    run["answer"] = [{"text": "The wall fell.", "citations": [0]}]
    texts = write_answers(tmp_path, "texts.jsonl", [{"docid": "d1", "segment": WALL}])

    def upload(*more, **options):
        files = [SimpleUploadedFile("run.jsonl", json.dumps(run).encode()), *more]
        desk.post("/api/imports/", {"dataset": "rag", "files": files, **options})
        run_jobs()
        return Job.objects.latest("pk")

    assert "no file of passages" in upload(passages=str(texts)).error
    preview = upload(SimpleUploadedFile(texts.name, texts.read_bytes()), passages=texts.name, preview=True)
    assert preview.result["files"][0]["becomes"] == "1 answer by “trec” to 1 question"
    assert not Dataset.objects.exists()
    upload(SimpleUploadedFile(texts.name, texts.read_bytes()), passages=texts.name)
    assert (Citation.objects.get().text, Document.objects.get().name) == (WALL, "trec/d1")


def test_a_spreadsheet_of_answers_is_told_from_one_of_documents(tmp_path):
    with (tmp_path / "ragas.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file).writerows(
            [["user_input", "retrieved_contexts", "response"], [QUESTION, [WALL], "It fell."]]
        )
    (tmp_path / "notes.csv").write_text("topic,text,context\nt,The river rose.,spring\n")
    call_command("import", tmp_path, "--dataset", "rag")
    assert sorted(Document.objects.values_list("text", "retrieval__topic__question")) == [
        (WALL, QUESTION),
        ("The river rose.", None),
    ]


def test_a_failed_import_shows_nothing_and_leaves_nothing(rag, tmp_path, monkeypatch):
    def fail(self, draft):
        assert (Citation.objects.count(), len(rows(citation_table(rag)))) == (3, 2)
        assert [row.system for row in figures_by_system(Run.objects.get())] == ["new", "old"]
        raise Refusal("Stopped.")

    monkeypatch.setattr(importing.AnswerRows, "publish", fail)
    with pytest.raises(Refusal, match="Stopped"):
        import_answers(tmp_path, "third", [answer(question="Why?")])
    assert (sizes(), Citation.objects.count()) == ([1, 2, 2, 2, 1], 2)


@pytest.mark.parametrize("what", ["import", "summary", "system"])
def test_an_answer_goes_with_its_passages_and_leaves_the_question_to_others(tmp_path, what):
    def delete(done, name):
        if what == "system":
            delete_systems([System.objects.get(name=name)])
        else:
            delete_from_dataset(done if what == "import" else Summary.objects.get(system__name=name))

    old = import_answers(tmp_path, "old", [answer()])
    new = import_answers(tmp_path, "new", [answer("I don't know.", [])])
    with pytest.raises(Refusal, match="only with that answer"):
        delete_from_dataset(Document.objects.get())
    with pytest.raises(Refusal, match="only with the answers"):
        delete_runs([Run.objects.get()])
    delete(old, "old")
    assert not Document.objects.exists()
    assert sizes() == [1, 1, 0, 1, 1]
    delete(new, "new")
    assert (sizes(), Assessment.objects.count()) == ([0, 0, 0, 0, 0], 0)
    import_answers(tmp_path, "old", [answer()])
    assert Run.objects.get().name == "own"


def test_passages_serve_their_own_answer_alone(rag, desk):
    start_attribution(rag, "fused")
    start_verdicts(rag, DatasetVerdictOptions())
    run_jobs()
    assert Topic.objects.count() == 1
    found = rows(citation_table(rag, Run.objects.get(name="fused")))
    assert found and all(row["document"] == f"{row['system']}/1" for row in found)
    verdicts = dict(
        AutomaticVerdict.objects.values_list("summary_sentence__summary__system__name", "verdict")
    )
    assert verdicts["old"] == "supported" != verdicts["new"]
    place = ["rag", Topic.objects.get().pk]
    for url in (reverse("reader-topic", args=place), reverse("reader-export", args=[*place, "md"])):
        old, new = (desk.get(url, {"system": name}).text for name in ("old", "new"))
        assert ("Repairs will" in old, "village" in old, "Repairs will" in new, "village" in new) == (
            1,
            0,
            0,
            1,
        )
    exported = {row["system"]: row for row in rows(verdict_table(rag))}
    assert exported["old"]["question"] == QUESTION
    stolen = "topic,system,summary_sentence,document,sentence\n" + f"{Topic.objects.get().name},new,0,old/1,0"
    with pytest.raises(Refusal, match="no document 'old/1'"):
        import_citations(rag, io.BytesIO(stolen.encode()), "in.csv", "stolen")


def test_no_summary_and_no_draft_draws_on_passages(rag, desk, tmp_path):
    draft = {"dataset": "rag", "text": "The harbour wall collapsed."}
    with pytest.raises(Refusal, match="only answers"):
        start_summaries(rag, SystemOptions(method="extractive"))
    assert "passages do not count" in desk.post("/api/drafts/", draft).json()["detail"]
    asked = Topic.objects.get()
    (tmp_path / "boats.txt").write_text(f"{BOATS} The crews were saved.")
    call_command("import", tmp_path / "boats.txt", "--dataset", "rag")
    job = start_summaries(rag, SystemOptions(method="extractive", budget="100"))
    run_jobs()
    job.refresh_from_db()
    made = System.objects.get(name="extractive")
    assert (job.state, [one.topic.name for one in made.summaries.all()]) == ("done", ["boats"])
    assert not made.failures.exists()
    assert "passages do not count" in desk.post("/api/drafts/", draft | {"topic": asked.pk}).json()["detail"]
    made = Draft.objects.get(pk=desk.post("/api/drafts/", draft).json()["id"])
    assert [source.text for source in load_sources(made).values()] == [f"{BOATS} The crews were saved."]


def test_a_job_that_breaks_off_keeps_its_scores_and_goes_on(rag, monkeypatch):
    store, stored = tasks._store, []

    def break_at_second(answer, *rest):
        stored.append(answer.summary.system.name)
        if len(stored) == 2:
            raise Refusal("Stopped.")
        store(answer, *rest)

    monkeypatch.setattr(tasks, "_store", break_at_second)
    job = start_scoring(rag, VerdictOptions())
    assert (job.queue, start_scoring(rag, VerdictOptions())) == ("gpu", job)
    run_jobs()
    assert compare_dataset(rag).waiting == {"new": 1}
    retry_job(Job.objects.get(pk=job.pk))
    run_jobs()
    assert (stored, compare_dataset(rag).waiting) == (["old", "new", "new"], {})


def test_a_corrected_date_is_not_left_to_a_job_that_may_have_passed_it(rag):
    job = start_scoring(rag, VerdictOptions())
    correct_date(Document.objects.exclude(retrieval=None).first(), "2024-03-01")
    assert start_scoring(rag, VerdictOptions()) != job


def test_the_page_offers_the_judge_of_the_last_scores(rag, desk, monkeypatch):
    used = VerdictOptions().settings()["model"]
    start_scoring(rag, VerdictOptions())
    run_jobs()
    page = reverse("admin:attribution_comparison", args=[rag.pk])
    assert not desk.get(page).context["form"]["model"].value()
    monkeypatch.setenv("WHEREFROM_VERDICT_MODEL", "another/model")
    assert desk.get(page).context["form"]["model"].value() == used


def test_the_comparison_is_that_of_the_files_and_resumes(tmp_path, desk):
    boats = answer("Twelve boats sank [2][3]. It snowed [7].", [" ", BOATS, CAT], "What sank?")
    old = write_answers(
        tmp_path, "old.jsonl", [answer(), boats, answer("<think>Hm.</think>\nIt is old.", [], "How old?")]
    )
    new = write_answers(tmp_path, "new.jsonl", [answer(passages=[CAT]), boats | {"answer": "I don't know."}])
    call_command("import", old, "--dataset", "rag")
    assert "not scored" in desk.get(COMPARISON).json()["detail"]
    assert desk.post(COMPARISON).status_code == 202
    run_jobs()
    first = set(StoredScore.objects.values_list("pk", flat=True))
    call_command("import", new, "--dataset", "rag")
    assert "new is left out: 2 answers are not scored." in desk.get(COMPARISON).json()["notes"]
    dataset = Dataset.objects.get()
    start_scoring(dataset, VerdictOptions())
    run_jobs()
    assert first < set(StoredScore.objects.values_list("pk", flat=True))
    assert desk.get(COMPARISON).json() == json.loads(json.dumps(wherefrom.compare(old, new).as_json()))
    assert desk.get(COMPARISON, {"baseline": "new"}).json()["differences"][0]["system"] == "old"
    assert "The worst answers of new" in desk.get(f"{COMPARISON}report/").text
    sank = SummarySentence.objects.get(text="Twelve boats sank.").automatic_verdict
    assert (sank.verdict, sank.grounds.first().source.text) == ("supported", BOATS)
    assert not start_verdicts(dataset, DatasetVerdictOptions()).steps.exists()
    desk.patch(
        f"/api/datasets/rag/documents/{sank.grounds.first().source.document_id}/",
        {"date": "2024-03-01"},
        "application/json",
    )
    assert compare_dataset(dataset).waiting == {"old": 1}

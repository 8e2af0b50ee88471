import pytest
from django.core.management import call_command
from django.urls import reverse

from annotate.actions.assigning import assign
from annotate.models import Study
from attribution.actions import start_attribution
from jobs.actions import cancel_job, retry_job
from jobs.models import ACTIVE, Job, State
from results.comparisons.design import PaperOptions, start_design
from results.comparisons.models import StudyComparison
from tests.annotate.factories import make_people
from tests.corpus.factories import make_dataset
from tests.results.studies import study_of
from tests.summaries.chat_server import completion, error
from tests.summaries.factories import start, summarize, topic
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal

SMALL = {
    "embedding_model": "sentence-transformers/all-MiniLM-L6-v2",
    "nli_model": "cross-encoder/nli-deberta-v3-xsmall",
}
OPTIONS = PaperOptions(sample=2, **SMALL)
TEXT = "A dam failed on Monday night and boats came to the lower streets. Schools are shut for the week."


@pytest.fixture
def writer(llm):
    llm.answer = lambda prompt: completion(TEXT)
    return llm


@pytest.fixture
def arden(db):
    return make_dataset("floods", [topic("Arden")])


def ended(job):
    run_jobs()
    job.refresh_from_db()
    return job


def designs():
    return {s.name: (s.task, [arm.name for arm in s.arms.order_by("pk")]) for s in Study.objects.all()}


def test_one_action_makes_studies_that_can_be_assigned_and_a_second_changes_nothing(arden, writer):
    job = ended(start_design(arden, OPTIONS))
    assert job.state == State.DONE, job.error
    assert designs() == {
        "floods-a": (1, ["human:nli", "human:embedding"]),
        "floods-b": (2, ["human:nli", "human:embedding"]),
        "floods-c": (2, ["abstractive:embedding", "hybrid:embedding"]),
    }
    assert arden.systems.get(name="hybrid").settings["budget"] == len(TEXT)
    comparison = StudyComparison.objects.get()
    assert job.next_url == comparison.get_absolute_url()
    people = make_people("ann", "bob", "cy")
    for member in comparison.members():
        assign(member.study, people, 3)
        assert member.study.assignments.count() == 3 * member.study.items.count() > 0

    # Without the options for models, the runs keep their own.
    assert ended(start_design(arden, PaperOptions(sample=2))).result == job.result
    assert (len(writer.requests), Study.objects.count(), len(comparison.members())) == (2, 3, 3)
    with pytest.raises(Refusal, match="run named nli that was made another way"):
        start_design(arden, PaperOptions(sample=2, exhaustive=True))


def test_a_second_click_or_tab_finds_the_same_job(arden, writer, desk, client_of, coordinator):
    url, form = reverse("admin:results_design", args=[arden.pk]), {"sample": 2, **SMALL}
    first = desk.post(url, form)
    started = Job.objects.count()
    assert client_of(coordinator).post(url, form).url == first.url
    assert desk.post("/api/datasets/floods/paper/", form).json()["id"] == Job.objects.first().pk
    assert "is working on floods" in desk.post(url, form | {"sample": 3}).text
    assert Job.objects.count() == started


@pytest.mark.slow
def test_a_failure_stops_the_chain_and_a_retry_ends_it(arden, writer):
    writer.answer = lambda prompt: error(401) if "rewrite" in prompt.lower() else completion(TEXT)
    job = ended(start_design(arden, OPTIONS))
    assert (job.state, Study.objects.count(), len(writer.requests)) == (State.FAILED, 0, 2)
    writer.answer = lambda prompt: completion(TEXT)
    retry_job(job)
    assert (ended(job).state, Study.objects.count(), len(writer.requests)) == (State.DONE, 3, 3)


@pytest.mark.slow
def test_cancelling_stops_every_job_and_a_retry_starts_them_again(
    arden, writer, django_capture_on_commit_callbacks
):
    job = start_design(arden, OPTIONS)
    with django_capture_on_commit_callbacks(execute=True):
        cancel_job(job)
    assert not Job.objects.filter(state__in=ACTIVE).exists()
    retry_job(job)
    assert ended(job).state == State.DONE


@pytest.mark.slow
def test_finished_work_in_the_middle_does_not_break_the_chain(arden, writer):
    summarize(arden, "hybrid", budget=100)
    start_attribution(arden, "nli", model=SMALL["nli_model"])
    run_jobs()
    job = start_design(arden, OPTIONS)
    assert ended(job).state == State.DONE, job.error
    assert arden.systems.get(name="hybrid").settings["budget"] == 100


@pytest.mark.django_db(transaction=True)
def test_without_human_summaries_the_command_makes_the_one_study_and_says_so(writer, capsys):
    dataset = make_dataset("bare", [topic("Arden") | {"summaries": []}])
    with pytest.raises(Refusal, match="no reference summaries"):
        call_command("paper", "setup", "bare", "--budget", "reference")
    call_command("paper", "setup", "bare", "--embedding-model", SMALL["embedding_model"])
    assert (list(designs()), dataset.runs.count()) == (["bare-c"], 1)
    assert "has no human summaries" in capsys.readouterr().err


def test_a_refusal_comes_first_and_starts_nothing(arden, writer):
    study_of({"x": "fff"}, name="floods-b")
    before = Job.objects.count()
    with pytest.raises(Refusal, match="already a study named floods-b"):
        start_design(arden, OPTIONS)
    with pytest.raises(Refusal, match="not a model's name"):
        start_design(arden, PaperOptions(prefix="other", nli_model="/models/mine"))
    assert (Job.objects.count(), arden.systems.count()) == (before, 1)
    start(arden, "abstractive")
    with pytest.raises(Refusal, match="Make abstractive summaries of floods"):
        start_design(arden, PaperOptions(prefix="other"))

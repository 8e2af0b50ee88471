"""An installation with one of everything, and the values that make its addresses and requests real."""

import tempfile
from pathlib import Path

from accounts.actions import add_user, invite
from accounts.models import User
from annotate.actions.assigning import assign
from annotate.actions.checks import add_check
from annotate.actions.crowds import open_crowd
from annotate.actions.joining import join
from annotate.actions.studies import create_study
from annotate.models import Study
from annotate.options import CheckOptions
from attribution.answers.actions import start_scoring
from corpus.models import Dataset
from jobs.actions import cancel_job
from jobs.models import Job
from reader.actions import share_dataset
from reader.drafts.pasting import paste_draft
from reader.drafts.sharing import share_draft
from reader.drafts.starting import NewDraft, create_draft
from reader.drafts.versions import save_version
from results.comparisons.actions import create_comparison, find_studies
from results.comparisons.models import StudyComparison
from results.comparisons.reducing import ReductionOptions, start_reduction
from tests.annotate.factories import judge, make_people
from tests.attribution.answers import answer, import_answers
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset
from tests.reader.drafts.support import file_of, upload_of, word_file
from tests.results.comparisons.test_reduction import store_curves
from tests.support.jobs import run_jobs
from wherefrom.evidence.verdicts.choices import VerdictOptions

JUDGED = "The Quillon rose two metres. The Quillon closed a bridge. Quillon schools shut. The Quillon fell."
READ = "The Marwick wall collapsed. Ferries stayed in Marwick."


def fill(role):
    """`me` judges the study "pilot", which has a crowd, reads the dataset "news" and owns a draft."""
    me = add_user("me", role)
    make_people("spare", "other")
    judged, news = _dataset("pilot", JUDGED), _dataset("news", READ)
    study = create_study("pilot", judged, 2, ["pilot:pilot"], sample=3)
    assign(study, make_people("pilot", "second", "me"), 3, items=2)
    for assignment in study.assignments.exclude(annotator=me):
        is_first = assignment.annotator.username == "pilot"
        judge(assignment, **{"refute": True} if is_first else {"support": "unclear"})
    join(open_crowd(study, overlap=1, items_each=1, completion_code="DONE"), "pilot", "a browser")
    add_check(
        study, CheckOptions(item=study.items.first().key, support="no_support", summary="Quillon is dry.")
    )
    create_comparison("pilot", find_studies(["pilot"]))
    store_curves(news)
    cancel_job(start_reduction(news, ReductionOptions()))
    with tempfile.TemporaryDirectory() as folder:
        for system in ("old", "new"):
            rag = import_answers(Path(folder), system, [answer("The Marwick wall fell [1].", [READ])]).dataset
    start_scoring(rag, VerdictOptions())

    share_dataset(news, [me])
    new = NewDraft(file=file_of("a.docx", word_file(READ)), sources=upload_of({"a.txt": READ}))
    draft = create_draft(me, new)
    paste_draft(me, news.topics.get(), READ)
    run_jobs()
    draft.refresh_from_db()
    share_draft(draft, "second", "review")
    save_version(draft, me, "First")
    return me


def _dataset(name, text):
    documents, summaries = [{"id": "d", "text": text}], [{"system": "pilot", "text": text}]
    dataset = make_dataset(name, [{"topic": "t", "documents": documents, "summaries": summaries}])
    make_run(dataset, "pilot")
    return dataset


def names_in_addresses():
    """By the start of an address, what to put for each of its parameters. A longer start overrides."""
    me, study, news = User.objects.get(username="me"), Study.objects.get(), Dataset.objects.get(name="news")
    draft, topic, system = me.drafts.earliest("pk"), news.topics.get(), news.systems.get()
    mine = study.assignments.filter(annotator=me).first()
    sentence, source = draft.sentences.exclude(text="").first(), f"u{draft.sources.get().pk}"
    document, summary = topic.documents.get().pk, system.summaries.get().pk
    imported, team, job = news.imports.get().pk, study.teams.first(), Job.objects.get(state="cancelled").pk
    rows = {
        "/admin/accounts/": User.objects.get(username="spare").pk,
        "/admin/annotate/guideline/": study.guideline_id,
        "/admin/annotate/study/": study.pk,
        "/admin/attribution/run/": news.runs.get().pk,
        "/admin/attribution/run/comparison/": Dataset.objects.get(name="rag").pk,
        "/admin/attribution/run/export/": news.pk,
        "/admin/attribution/run/verdicts/": news.pk,
        "/admin/corpus/dataset/": news.pk,
        "/admin/corpus/dataset/documents/": document,
        "/admin/corpus/dataset/imports/": imported,
        "/admin/corpus/dataset/topics/": topic.pk,
        "/admin/jobs/": job,
        "/admin/results/studycomparison/": StudyComparison.objects.get().pk,
        "/admin/results/studycomparison/datasets/": news.pk,
        "/admin/summaries/system/": system.pk,
        "/admin/summaries/system/datasets/": news.pk,
        "/admin/summaries/system/summaries/": summary,
        "/api/datasets/{name}/documents/": document,
        "/api/datasets/{name}/imports/": imported,
        "/api/datasets/{name}/systems/": summary,
        "/api/drafts/": draft.pk,
        "/api/guidelines/": study.guideline_id,
        "/api/jobs/": job,
        "/drafts/": draft.pk,
        "/results/": mine.item_id,
    }
    of_draft = {"number": 1, "sentence": sentence.pk, "source": source}
    named = {
        "/": dict.fromkeys(("name", "system", "run", "username", "participant", "annotator"), "pilot")
        | {"dataset": "news", "topic": topic.pk, "document": document, "number": 0, "form": "md"}
        | {"token": mine.token, "item": mine.item_id, "team": team.name, "team_id": team.pk}
        | {"file": "report.html", "secret": invite(User.objects.get(username="spare"))},
        "/admin/attribution/run/named/": {"dataset": news.pk},
        "/admin/results/studycomparison/datasets/": {"file": "reduction.csv"},
        "/api/datasets/": {"name": "news"},
        "/api/datasets/{name}/comparison/": {"name": "rag"},
        "/api/datasets/{name}/reduction/": {"file": "reduction.csv"},
        "/api/drafts/": of_draft | {"name": "second", "citation": sentence.entry.citations[0].id},
        "/api/studies/{name}/checks/": {"item": study.own_checks.get().item.key, "body.item": mine.item.key},
        "/drafts/": of_draft | {"name": "sources"},
        "/join/": {"token": study.crowd.token},
    }
    for start, pk in rows.items():
        named[start] = named.get(start, {}) | dict.fromkeys(("pk", "id", "object_id"), pk)
    return named


def values_for(address, *tables):
    starts = sorted({start for table in tables for start in table if address.startswith(start)})
    return {
        name: value for start in starts for table in tables for name, value in table.get(start, {}).items()
    }

"""Two coordinators, or a coordinator and an analyst, at the same moment. Each runs inside a real site."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from unittest import mock

import pytest
from django.db import connection, transaction
from django.http import Http404

from annotate.actions import studies
from annotate.judging.answers import Answer, record_answer
from annotate.models import Assignment, Judgment, Study
from common.staging import hidden_rows
from corpus.actions import delete_datasets
from corpus.models import Dataset, Document
from corpus.removal import delete_from_dataset
from tests.annotate.factories import make_study
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal

TOPIC = {"topic": "t", "documents": [{"id": "d", "text": "It rose."}], "summaries": [{"text": "It rose."}]}


def overtaking(first, second):
    """Start `second` while the transaction of `first` is open, and return its future."""

    def other():
        try:
            return second()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        first()
        wait([future := pool.submit(other)], 0.5)
    return future


def answering(study):
    assignment = study.assignments.select_related("annotator").last()
    return lambda: record_answer(assignment.annotator, assignment.token, Answer("unclear", "no"))


def an_answer_saves_its_study_whole():
    study = make_study("kept", items=20, people="ab")
    with pytest.raises(Refusal, match="has judgments"):
        overtaking(answering(study), lambda: studies.delete_studies([study])).result()
    run_jobs()
    assert (Study.objects.get(), study.assignments.count(), Judgment.objects.count()) == (study, 40, 1)


def an_answer_after_the_deletion_is_not_acknowledged():
    study = make_study("gone", people="a")
    with pytest.raises(Http404):
        overtaking(lambda: studies.delete_studies([study]), answering(study)).result()
    run_jobs()
    assert not Assignment.objects.filter(study=study).exists() and not list(hidden_rows())


def planned(name):
    make_run(dataset := make_dataset(name, [TOPIC]))
    return dataset, studies.plan_study(name, dataset, 1, ["human:fused"])


def no_study_is_made_of_a_dataset_that_is_being_deleted():
    dataset, plan = planned("going")
    with pytest.raises(Refusal, match="“going” has just been deleted"):
        overtaking(lambda: delete_datasets([dataset]), lambda: studies.save_plan(plan)).result()
    run_jobs()
    assert not Dataset.with_hidden.exists() and not list(hidden_rows())


def a_study_that_is_being_made_keeps_its_dataset():
    dataset, plan = planned("staying")
    begun, go_on = threading.Event(), threading.Event()
    with (
        mock.patch.object(studies, "store_items", lambda *_: (begun.set(), go_on.wait(30))),
        ThreadPoolExecutor(1) as pool,
    ):
        making = pool.submit(studies.save_plan, plan)
        begun.wait(30)
        with pytest.raises(Refusal, match="used by study “staying”"):
            delete_datasets([dataset])
        go_on.set()
    assert making.result().dataset == Dataset.objects.get()


def no_study_is_made_of_an_import_that_is_being_undone():
    dataset, plan = planned("undone")
    with pytest.raises(Refusal, match="just been deleted"):
        overtaking(
            lambda: delete_from_dataset(dataset.imports.get()), lambda: studies.save_plan(plan)
        ).result()
    run_jobs()
    assert not dataset.topics.exists() and not list(hidden_rows())


def a_document_that_two_coordinators_delete_is_counted_off_once():
    dataset = make_dataset("twice", [TOPIC, TOPIC | {"topic": "other"}])
    make_run(dataset)
    document = Document.objects.get(topic__dataset=dataset, topic__name="t")
    with pytest.raises(Refusal, match="just been deleted"):
        overtaking(lambda: delete_from_dataset(document), lambda: delete_from_dataset(document)).result()
    run_jobs()
    assert dataset.imports.values_list("topics", "documents", "sentences").get() == (1, 1, 1)


def run_all():
    an_answer_saves_its_study_whole()
    an_answer_after_the_deletion_is_not_acknowledged()
    no_study_is_made_of_a_dataset_that_is_being_deleted()
    a_study_that_is_being_made_keeps_its_dataset()
    no_study_is_made_of_an_import_that_is_being_undone()
    a_document_that_two_coordinators_delete_is_counted_off_once()


def die_while_making_a_study():
    with mock.patch.object(Study, "publish", lambda _: os.kill(os.getpid(), signal.SIGKILL)):
        make_study("half", items=50)

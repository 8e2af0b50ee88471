import json

import numpy as np
import pytest
from django.core.management import call_command

from attribution.verdicts.current import set_digest, summaries_of
from jobs.models import State
from results.comparisons.curves import system_curves
from results.comparisons.models import StoredCurve
from results.comparisons.reducing import ReductionOptions, start_reduction
from tests.corpus.factories import make_dataset
from tests.summaries.factories import summarize
from tests.support.jobs import run_jobs
from wherefrom.evidence import nli
from wherefrom.evidence.base import Citable
from wherefrom.evidence.reduction import entailment_matrix, reduce_sources
from wherefrom.models import neural
from wherefrom.models.hub import locate

SMALL_NLI = "cross-encoder/nli-deberta-v3-xsmall"


def store_curves(dataset):
    """Invented: the entailment of every summary halves with its second source sentence."""
    for summary in summaries_of(dataset):
        curve = {"statements": 1, "summac": [0.1, 0.3, 0.3], "entailment": [0.4, 0.8, 0.8]}
        digest = set_digest(summary.source_set)
        StoredCurve.objects.create(
            summary=summary, model="invented/nli", revision="0", sources=digest, **curve
        )


def test_one_matrix_gives_what_removing_and_scoring_again_would():
    matrix = np.random.default_rng(0).dirichlet([0.3, 1, 0.3], (12, 4)).astype(np.float32)
    curve, left = reduce_sources(matrix), list(matrix)
    while left:
        highest = np.max(left, axis=0)
        assert curve.summac[len(left) - 1] == pytest.approx(np.mean(highest[:, 0] - highest[:, 2]), abs=1e-6)
        assert curve.entailment[len(left) - 1] == pytest.approx(highest[:, 0].mean(), abs=1e-6)
        del left[np.argmax([source[:, 1].mean() for source in left])]


def test_a_sentence_is_needed_if_the_entailment_falls_without_it():
    entails, neutral, contradicts = np.eye(3, dtype=np.float32)
    extract = [[neutral, neutral], [entails, neutral], [neutral, neutral], [neutral, entails]]
    assert reduce_sources(np.array(extract)).needed == 2
    # Less neutral than either, so it outlasts both.
    assert reduce_sources(np.array([*extract, [contradicts, contradicts]])).needed == 3


@pytest.mark.slow
def test_the_curve_starts_at_the_summac_score_of_a_run():
    scorer = neural.load(neural.Entailer, *locate(SMALL_NLI), False)
    sources = ["Twelve people died in the flood.", "Yes.", "The dam failed.", "A football match was put off."]
    statements = ["The flood killed twelve.", "The dam held."]
    matrix = entailment_matrix(statements, sources, scorer)
    assert matrix.argmax(axis=2)[[0, 1], [0, 1]].tolist() == [0, 2]
    expected = np.mean(nli.summac(statements, Citable(sources, [0] * 4), scorer))
    assert reduce_sources(matrix).summac[-1] == pytest.approx(expected, abs=1e-4)


def test_the_experiment_resumes_and_follows_the_documents(floods):
    summarize(floods, "extractive", budget=100)
    options = ReductionOptions(model=SMALL_NLI, topics=1)
    job = start_reduction(floods, options)
    assert start_reduction(floods, options) == job
    run_jobs()
    human, extractive = system_curves(floods)
    assert (human.topics, extractive.topics, extractive.sources) == (1, 1, 5)
    assert extractive.entailment["mean"] > 0.9
    assert extractive.points[-1].summac == extractive.summac["mean"]
    assert start_reduction(floods, options).state == State.DONE

    make_dataset(
        "floods", [{"topic": "Arden", "documents": [{"id": "c", "text": "The dam has been mended."}]}]
    )
    assert system_curves(floods) == []
    start_reduction(floods, options)
    run_jobs()
    assert [curve.sources for curve in system_curves(floods)] == [6, 6]


@pytest.mark.slow
def test_a_model_without_the_three_labels_is_refused(floods):
    job = start_reduction(floods, ReductionOptions(model="cross-encoder/ms-marco-MiniLM-L6-v2"))
    run_jobs()
    job.refresh_from_db()
    assert "needs an NLI model" in job.error
    assert not StoredCurve.objects.exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_the_command_gives_figures_and_a_chart(floods, tmp_path):
    asked = [
        "paper",
        "reduction",
        "floods",
        "--model",
        SMALL_NLI,
        "--topics",
        "2",
        "--output",
        tmp_path / "out",
    ]
    call_command(*asked, "--json")
    [row] = json.loads((tmp_path / "out").read_text())["systems"]
    assert (row["system"], row["topics"], row["model"]) == ("human", 2, SMALL_NLI)
    call_command(*asked, "--file", "reduction.svg")
    assert "floods: SummaC" in (tmp_path / "out").read_text()

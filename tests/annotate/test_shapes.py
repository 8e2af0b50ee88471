"""Arms must not be told apart by how many sources their items show."""

import pytest
from django.urls import reverse

from annotate.actions.studies import create_study, plan_study
from annotate.models import Study
from annotate.shapes import shape_warning
from attribution.models import Citation

ARMS = ["human:best", "human:worst"]


@pytest.fixture
def uploaded(dataset):
    """`best` cites its first source and ranks two more. `worst` has only the one that it cites."""
    Citation.objects.update(cited=False)
    Citation.objects.filter(rank=1).update(cited=True)
    Citation.objects.filter(run__name="worst", cited=False).delete()
    dataset.runs.filter(name="worst").update(method="imported")
    return dataset


def shapes(study):
    return {
        (placed.arm.name, len(item.evals)) for item in study.items.all() for placed in item.placements.all()
    }


def test_beside_an_arm_with_only_cited_sources_every_arm_shows_only_those(uploaded):
    study = create_study("s", uploaded, 2, ARMS)
    assert study.cited_only and shapes(study) == {("human:best", 1), ("human:worst", 1)}
    assert shape_warning(study) == ""
    assert shapes(create_study("alike", uploaded, 2, ["human:best", "machine:best"])) == {
        ("human:best", 3),
        ("machine:best", 3),
    }


def test_the_default_can_be_overruled_and_that_is_said(uploaded):
    plan = plan_study("s", uploaded, 2, ARMS, cited_only=False)
    assert "human:best shows always 3 and human:worst shows always 1." in plan.message


def test_a_runner_up_never_displaces_a_cited_source(dataset):
    Citation.objects.update(cited=False)
    Citation.objects.filter(rank=3).update(cited=True)
    item = create_study("s", dataset, 1, ["human:best"], sample=1).items.get()
    cited = Citation.objects.get(run__name="best", rank=3, summary_sentence__text=item.summary)
    assert item.eval_1 == cited.source.text


def test_where_shapes_still_differ_the_admin_asks_and_the_api_says_so(uploaded, desk):
    Citation.objects.filter(rank=2).update(cited=True)
    design = {"name": "s", "task": 2, "arms": ARMS}
    address = f"{reverse('admin:annotate_study_create')}?dataset={uploaded.pk}"
    asked = desk.post(address, design)
    assert "Create it anyway" in asked.text and not Study.objects.exists()
    desk.post(address, design | {"despite": (warning := asked.context["plan"].shape_warning)})
    study = Study.objects.get()
    assert shapes(study) == {("human:best", 2), ("human:worst", 1)}
    assert shape_warning(study) == warning and warning in desk.get(study.get_absolute_url()).text
    made = desk.post("/api/studies/", design | {"name": "t", "dataset": "news"}, "application/json")
    assert made.status_code == 201 and warning in made.json()["message"]

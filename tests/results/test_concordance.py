"""Automatic verdicts beside people's."""

import pytest

from annotate.models import ItemVerdict
from tests.results.studies import figures, study_of, verify

pytestmark = pytest.mark.django_db
VERDICTS = "supported supported unsupported supported contradicted partly_supported supported not_checked"


def test_the_model_is_set_against_the_majority_where_both_have_an_answer():
    study = study_of({"alpha": "fff ffn ffp pnf", "beta": "NNn ppu fn. fff"})
    assert figures(study)["automatic_agreement"] == []
    verify(study, lambda item: 0.5, lambda item: 0.5)
    for item, verdict in zip(study.items.order_by("key"), VERDICTS.split(), strict=True):
        ItemVerdict.objects.filter(item=item).update(verdict=verdict)
    found = figures(study)
    rows = {(row["measure"], row["arm"]): row for row in found["automatic_agreement"]}
    whole = rows["full_support", None]
    assert [whole[key] for key in ("items", "tied", "model_only", "people_only")] == [6, 1, 1, 1]
    assert [whole[key]["count"] for key in ("people", "model", "same")] == [3, 3, 4]
    assert whole["kappa"] == pytest.approx(1 / 3)
    assert whole["among_people"] == pytest.approx(4 / 7)
    assert rows["full_support", "alpha"]["same"]["rate"] == 0.5
    assert (rows["refute", None]["items"], rows["refute", None]["kappa"]) == (7, 1)
    assert "agrees with people on 66.7% of 6 items" in found["finding"]
    alone = figures(study, without=["bob", "cy"])["automatic_agreement"][0]
    assert (alone["items"], alone["tied"], alone["among_people"]) == (7, 0, None)

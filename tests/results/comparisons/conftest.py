import pytest

from results.actions import code_refutations
from results.comparisons.actions import create_comparison, find_studies
from tests.results.studies import item, study_of
from tests.summaries.conftest import floods, llm  # noqa: F401


@pytest.fixture
def paper(db):
    """The paper's shape: methods in both tasks on one dataset, and kinds of summary on two."""
    study_of({"human:nli": "nnn snn", "human:embedding": "sss Ssn"}, name="a", task=1)
    study_of({"human:nli": "fpn nnn", "human:embedding": "fff ffP"}, name="b")
    news = study_of({"abstractive:embedding": "NNp ffp", "hybrid:embedding": "fff ffF"}, name="c")
    study_of(
        {"abstractive": "pnff Nnfp", "hybrid": "ffff fpfF"},
        name="d",
        people=("ann", "bob", "dee", "eli"),
        groups=("analysts", "analysts", "experts", "experts"),
    )
    code_refutations(item(news, "s0-0"), ["EntE", "CircE", "OutE"])
    return create_comparison("paper", find_studies(["a:News", "d:Cyber", "b:News", "c:News"]))

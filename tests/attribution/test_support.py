import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wherefrom.evidence.support import is_weak, unsupported_terms


@pytest.mark.parametrize(
    ("statement", "source", "missing"),
    [
        ("Floods killed 45 people in New Marden.", "Floods killed 12 people.", ["45", "New Marden"]),
        ("Twenty-one homes and 3,200 acres burned.", "It burned 21 homes and 3200 acres.", []),
        ("On May 3rd the U.S. sent José's team.", "On 3 May the US sent Jose.", []),
        ("NATO met on May 3.", "They met on June 3.", ["NATO", "May"]),
        ("It rose 2.5% and I left.", "It rose 25%.", ["2.5"]),
        ("The WHO blames APT29.", "The WHO blames APT28.", ["29"]),
        ('She said: "Nobody left."', "All stayed, she said.", []),
        ("قتل ٤٥ شخصا", "45", []),
    ],
)
def test_numbers_and_names_that_no_source_has(statement, source, missing):
    assert [term.text for term in unsupported_terms(statement, ["", source])] == missing


@given(st.text())
def test_terms_point_into_the_statement_and_a_text_supports_itself(text):
    assert all(text[term.start : term.end] == term.text for term in unsupported_terms(text, []))
    assert unsupported_terms(text, [text]) == []
    assert not is_weak(text, [text])


def test_the_web_process_imports_no_model_library():
    code = (
        "import django, sys; django.setup(); import server.urls, attribution.tasks;"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

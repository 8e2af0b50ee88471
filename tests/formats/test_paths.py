import pytest

import wherefrom
from wherefrom.errors import Refusal


@pytest.mark.parametrize(
    "text", ["The river rose.", "The river rose. " * 500, "x" * 5000, "A\nB", "~5 homes flooded."]
)
def test_a_text_in_place_of_a_path(text):
    with pytest.raises(Refusal, match="Put a text in a list") as refused:
        wherefrom.read(text)
    assert len(str(refused.value)) < 200


def test_a_path_may_have_spaces(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my notes").mkdir()
    (tmp_path / "my notes/a.txt").write_text("It rose.")
    assert len(wherefrom.read("my notes")) == 1
    with pytest.raises(Refusal, match="no such file"):
        wherefrom.read("my report.pdf")

import pytest

from wherefrom.evidence.verdicts import wording
from wherefrom.evidence.verdicts.claims import claims_of, claims_something, standalone
from wherefrom.evidence.verdicts.clauses import clauses
from wherefrom.evidence.verdicts.records import Claim
from wherefrom.evidence.verdicts.rewordings import rewordings
from wherefrom.text.languages import is_english
from wherefrom.text.sentences import spans_of
from wherefrom.text.terms import terms


def read(text, question=""):
    claims = claims_of(((text[start:end], kind) for start, end, kind in spans_of(text)), question)
    return [standalone(claim) for claim in claims if claims_something(claim)]


def test_only_what_claims_something_is_checked():
    draft = (
        "# Flood briefing\n\nDear Ines,\n\nWhat happened? The dam **failed** on Monday.\n\nKey points:\n\n"
        "- Twelve people died\n\nLet me know if you need more.\n\nBest regards,"
    )
    assert read(draft) == ["The dam failed on Monday.", "Twelve people died"]


@pytest.mark.parametrize(
    "text",
    [
        "Thanks to the dam nobody died.",
        "Good morning traffic was halted.",
        "Hi Corp bought Acme.",
        "Let us know by Friday that the fee is $500.",
        "The dam failed, didn't it? It killed 45 people.",
    ],
)
def test_a_claim_does_not_hide_behind_a_courtesy(text):
    assert claims_something(Claim(text))


def test_a_row_is_read_with_the_head_of_its_table():
    assert read("| Country | Pledge |\n|---|---|\n| China | $60 million |") == [
        "Country: China, Pledge: $60 million"
    ]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Four died, and 300 left their homes.", ["Four died.", "300 left their homes."]),
        ("The fire destroyed homes but spared us.", ["The fire destroyed homes.", "The fire spared us."]),
        ("Rain caused a flood that killed four.", ["Rain caused a flood.", "A flood killed four."]),
        ("They met Ines Balco, who resigned.", ["They met Ines Balco.", "Ines Balco resigned."]),
        ("She told the press that four died.", ["She told the press that four died."]),
        ("Norway and Chile sent tents and food.", ["Norway and Chile sent tents and food."]),
    ],
)
def test_clauses_stand_alone(text, parts):
    assert [clause.text for clause in clauses(text)] == parts


def test_a_doubtful_part_never_begins_inside_a_number():
    text = "Divers at the wreck recovered 1,730 items by 10:30, and a bell."
    parts = wording.doubtful_parts(text, terms("divers wreck recovered"))
    assert parts
    assert not any(
        text[edge - 1].isdigit() and text[edge + 1].isdigit() for part in parts for edge in part[:1]
    )


def test_a_rewording_is_a_few_changed_words_in_the_frame_of_a_source():
    source = "We extend a method based on tensor decomposition to remove noise."
    statement = "They use a method based on matrix decomposition to remove noise."
    best = rewordings(statement, [source])[0]
    assert (best.said, best.stated) == (
        "a method based on tensor decomposition to remove noise",
        "a method based on matrix decomposition to remove noise",
    )
    assert best not in rewordings(statement, [source, "Others rely on matrix decomposition."])
    assert rewordings(source, [source]) == rewordings("Noise is bad.", [source]) == []


def test_a_head_that_says_nothing_is_left_out():
    assert read("| Measure | Figure |\n|---|---|\n| Lorries waiting | 900 |") == ["Lorries waiting: 900"]


def test_a_bare_answer_is_read_with_its_question():
    assert read("Ines Balco.", "Who is the mayor?") == ['The answer to "Who is the mayor?" is: Ines Balco.']


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Ines Balco was elected. She promised a dam.", "Ines Balco promised a dam."),
        ("Norway pledged aid. It sent ships. Its navy helped.", "Norway's navy helped."),
        ("The sailors were freed. They flew home.", "The sailors flew home."),
        ("Norway pledged aid. It is likely that more follows.", "It is likely that more follows."),
        ("The dam failed. He fled.", "He fled."),
        ("Romanians raised money. She gave most.", "She gave most."),
    ],
)
def test_a_pronoun_takes_the_subject_before_it_if_that_fits(text, last):
    assert read(text)[-1] == last


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Traian Băsescu met Călin Popescu-Tăriceanu.", True),
        ("AtomSilo encrypts files.", True),
        ("Norwegen hat 180 Millionen Dollar zugesagt.", False),
        ("Le barrage a cédé lundi soir.", False),
        ("Плотина рухнула в понедельник.", False),
        ("大坝星期一倒塌了。", False),
    ],
)
def test_other_languages_are_told_from_foreign_names(text, english):
    assert is_english(text) == english

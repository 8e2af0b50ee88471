import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wherefrom.text.sentences import EXTRACTABLE, MAX_SENTENCE, WINDOW, as_given, cut, split

PIECES = [
    *("The river rose", "Dr.", "U.S.", "it fell", "10.0.0.1", "https://example.org/a.b?c=1", "雨が降った。"),
    *(". ", ".", "! ", '."', "“", "(", ")", " ", "\n", "\n\n", "\r\n", "\t", "\xa0", "\u2028", "…", "🔥"),
    *("- ", "1. ", "# ", "```", "| a | b |", "---", "[a](b)", "[1]", "x" * 700, "word " * 300, " me. A"),
    *("2. Next", "• ", "⁃", "²", "[1, 2]", " was in the U.K. Police said", "a. B", " b. C", "(1) ", "iPhone"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=60).map("".join)


@settings(max_examples=400)
@given(texts)
def test_spans_are_short_ordered_trimmed_and_lose_nothing(text):
    spans = cut(text)
    sentences = [text[span.start : span.end] for span in spans]
    assert all(0 < len(sentence) <= MAX_SENTENCE and sentence == sentence.strip() for sentence in sentences)
    assert all(first.end <= second.start for first, second in pairwise(spans))
    assert "".join("".join(sentences).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Ode met Mr. J. K. Lund in the U.S. on Jan. 5.", "They talked."],
        ["It called 192.168.1.1.", "See https://example.org/a.html?x=1.", "It drops evil.exe."],
        ["It loads System.Net and contacts bad[.]com.", "Then it sleeps."],
        ["“We go,” she said.", "“Now.”", "Nobody moved."],
        ['"Is it safe?" Mara Lund asked.', "It was not."],
        ["It rose 3 m.", "It took 2 h.", "Boats brought 5 t.", "A 3 m. high wall cost 2 m. USD."],
        ["They told me.", "I said no.", "See No. 5, e.g. the map."],
        ["It was named [“Tribe.”](https://example.org/a.pdf)", "It is back."],
        ["Он пришёл в 2020 г. в Москву.", "А. С. Пушкин писал стихи."],
        ["هذا اختبار.", "هل يعمل؟", "نعم."],
        ["यह एक वाक्य है।", "यह दूसरा है।"],
        ["They left at 5 p.m. Monday.", "We left at 6 a.m. EST.", "Tom left at 7 p.m.", "He was late."],
        ["Am 3. Oktober kam sie nach Köln, vgl. Abb. 3.", "Im 19. Jahrhundert war das nicht so."],
        ["La Sra. Díaz habló por los vecinos.", "El río subió."],
        ["Il a dit : « Oui. »", "Mme. Roy est partie."],
        ["Он жил на ул. Ленина в г. Москва.", "Это было давно."],
        ["جاء د. أحمد أمس.", "ثم ذهب."],
        ["डॉ. शर्मा आए।", "वह गए।"],
    ],
)
def test_sentences_of_a_paragraph(sentences):
    assert split(" ".join(sentences)) == sentences


def test_sentences_without_a_space_between():
    assert split("今天下雨了。我们没有出门！你呢？") == ["今天下雨了。", "我们没有出门！", "你呢？"]
    assert split("The storm has ended.The town is quiet.") == ["The storm has ended.", "The town is quiet."]


@pytest.mark.parametrize("width", range(40, 100, 3))
def test_hard_wrapping_changes_no_sentence(width):
    sentences = [
        "The council of Port Ellery met on Tuesday - the second time in a week - to discuss the flood.",
        "Mayor Ada Lund said that the number of damaged homes had risen to 12.",
        "Engineers from the Northern Water Board expect the river to fall by Friday evening.",
    ] * 2
    wrapped = textwrap.fill(" ".join(sentences), width)
    assert [" ".join(sentence.split()) for sentence in split(wrapped)] == sentences


def test_a_paragraph_of_many_windows_is_cut_like_a_short_one():
    sentences = [f"Dr. Lund counted {n} boats in the U.S. on Jan. 5 (or so. She said)." for n in range(500)]
    assert len(" ".join(sentences)) > 4 * WINDOW
    assert split(" ".join(sentences)) == sentences


def test_blocks_come_before_sentences():
    expected = [
        ("# Findings", "heading"),
        ("The loader runs twice.", "prose"),
        ("- It hides", "list"),
        ("- It spreads", "list"),
        ("| Hash. Sum | Host |", "table"),
        ("|---|---|", "boilerplate"),
        ("```", "code"),
        ("run. Again", "code"),
        ("```", "code"),
        ("Figure 2: The loader.", "boilerplate"),
        ("Indicators", "heading"),
        ("8593e4d458ef4fc6ca35b1138c9e37a4", "code"),
    ]
    text = "\n".join(line for line, _ in expected)
    assert [(text[span.start : span.end], span.kind) for span in cut(text)] == expected


@pytest.mark.parametrize("text", ["```\n\nIt rose. It fell.", "~~~~~~~~\n\nIt rose. It fell.\n\n~~~~~~~~"])
def test_a_stray_fence_or_a_rule_of_tildes_makes_no_code(text):
    assert [text[start:end] for start, end, kind in cut(text) if kind == "prose"] == ["It rose.", "It fell."]


def test_a_wrapped_quotation_is_joined():
    assert (
        len(split("> The river rose two metres on the\n> night of Monday. It fell\n> again on Tuesday.")) == 2
    )


@pytest.mark.parametrize(
    "text",
    ["no full stop in this post", "It rained. The river rose in the night and the bridge closed. More soon"],
)
def test_unpunctuated_prose_can_be_extracted(text):
    assert {span.kind for span in cut(text)} <= set(EXTRACTABLE)


def test_an_endless_sentence_breaks_at_a_pause():
    pieces = split("; ".join(["one more clause of it"] * 200))
    assert len(pieces) == 5
    assert all(piece.endswith(";") for piece in pieces[:-1])


def test_ready_cut_sentences_keep_their_places():
    sentences = [" One. Two. ", "", "x" * 2000]
    spans = list(as_given(sentences))
    assert ["\n".join(sentences)[span.start : span.end] for span in spans] == sentences
    assert [span.kind for span in spans] == ["prose", "blank", "prose"]


@pytest.mark.parametrize(
    "sentences",
    [
        *(
            [f"The mill closed in spring.{mark}", "It never reopened."]
            for mark in (
                "[1]",
                "[1, 2]",
                "[3–5][8]",
                "[a]",
                "[note 2]",
                "[citation needed]",
                "[4]:12",
                "¹²",
                "†",
            )
        ),
        [
            "He called it “final.”[2]",
            "It was not.[[3]](https://example.org/n)",
            "Work continued.12",
            "It ended.",
        ],
        ["The crates were shipped to the U.K.", "Inspectors opened two."],
        ["She has moved to Washington, D.C.", "Reporters soon found her."],
        ["The firm trades with Lund Corp.", "Orders have doubled."],
        ["It was sold to Ode Ltd.", "Profits rose."],
        ["A spokesman for the U.S. Army said so.", "He said that an envoy to the U.N. Ada Lund had left."],
        ["It was run by Ode Inc. Chairman Lund.", "The U.K. Inspectors opened two."],
        ["The fix came in 2020.", "iPhone owners got it first.", "eBay followed."],
        ["It names three causes: (1) rain, (2) wind and (3) frost.", "All came early.", "None lasted."],
        ["See www.example.gov.", "Follow the steps."],
        ["1. Peel them", "2. Boil them.", "3. Mash them"],
        ["a) Peel them", "b) Boil them"],
        ["1. Go on to step 2.", "Then wait."],
    ],
)
def test_marks_abbreviations_and_lists(sentences):
    assert split(" ".join(sentences)) == sentences


def test_a_short_paragraph_that_ends_in_a_mark_is_no_heading():
    assert {span.kind for span in cut("It closed.[1]\n\nIt was sold.²\n\nIt never reopened.")} == {"prose"}

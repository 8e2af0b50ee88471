import random
import re

import pytest

from wherefrom.answers.citing import cited_text
from wherefrom.answers.declining import claim_start, declines
from wherefrom.answers.records import RetrievedPassage, SystemAnswer

PASSAGES = tuple(RetrievedPassage("Text.", url=f"https://example.org/{n}") for n in range(1, 7))


def parsed(text, passages=PASSAGES):
    return cited_text(SystemAnswer("Why?", text, passages, "rag"))


def cites(text, passages=PASSAGES):
    """Each sentence, then the numbers of its passages, then its bad markers."""
    return [(s.text, *(place + 1 for place in s.cited), *s.bad) for s in parsed(text, passages).sentences]


@pytest.mark.parametrize(
    "layout", ["It rose {}. It fell.", "It rose{}. It fell.", "It rose.{} It fell.", "It rose. {} It fell."]
)
@pytest.mark.parametrize(
    ("marker", "numbers"),
    [
        ("[1]", [1]),
        ("[1][2]", [1, 2]),
        ("[1] [2], [3]", [1, 2, 3]),
        ("[1, 2]", [1, 2]),
        ("[1-3]", [1, 2, 3]),
        ("[1–2; 5]", [1, 2, 5]),
        ("[1][2][3][4][5][1]", [1, 2, 3, 4, 5]),
        ("[^1]", [1]),
        ("【1】", [1]),
        ("【2†source】", [2]),
        ("[[2]]", [2]),
        ("\\[2\\]", [2]),
        ("[Source 2]", [2]),
        ("[ID:2]", [2]),
        ("[2, p. 4]", [2]),
        ("[Example](https://example.org/2)", [2]),
        ("[Example](https://example.org/2), [The Post](https://example.org/3)", [2, 3]),
        ("([1], [2])", [1, 2]),
        ("<sup>[2]</sup>", [2]),
        ("[2](https://elsewhere.example/)", [2]),
        ("[[2]](https://example.org/2)", [2]),
        ("[source](https://example.org/3)", [3]),
        ("([The Times](http://www.example.org/3/?utm_source=chat))", [3]),
    ],
)
def test_markers_leave_the_text_and_stay_with_their_sentence(layout, marker, numbers):
    assert cites(layout.format(marker)) == [("It rose.", *numbers), ("It fell.",)]


@pytest.mark.parametrize(
    "text",
    [
        "Use a[1] here.",
        "It is stored in a[1].",
        "Use `items[1]` or `[2]` here.",
        "Read sys.argv[1] and my_list[2].",
        "Then grid[1][2] = 5 holds.",
        "Take items[0][1] first.",
        "Set x = [1, 2] first.",
        "Set first = data[1].",
        "Call print(items[1]) now.",
        "It lies in [0, 1] always.",
        "See Smith v Jones [2019] UKSC 5.",
        "It ran [2019-2021] and cost [1,000] pounds.",
        "He said it [sic] twice [...] over.",
        "Look: ![1](https://example.org/1) is it.",
        "```python\nx = items [1]\n```",
    ],
)
def test_what_is_no_marker_stays(text):
    found = parsed(text)
    assert found.text == text
    assert not any(one.cited or one.bad for one in found.sentences)


def test_the_other_markers_tell_an_index_from_a_citation():
    assert cites("Then values[1] is read [2].") == [("Then values[1] is read.", 2)]
    assert cites("Two studies[1] show it[2].") == [("Two studies show it.", 1, 2)]


def test_a_marker_gives_an_id_if_passages_have_them():
    passages = tuple(RetrievedPassage("Text.", id=name) for name in ("3", "doc-a", "2019", "3"))
    assert cites("One [3]. Two [doc-a, 2019]. Three [1].", passages) == [
        ("One.", 1, 4),
        ("Two.", 2, 3),
        ("Three.", "1"),
    ]


def test_a_marker_that_names_no_passage_is_bad():
    assert cites("It rose [1][9]. It fell [0].") == [("It rose.", 1, "9"), ("It fell.", "0")]
    assert cites("It rose [6-7].") == [("It rose.", 6, "7")]


def test_a_link_that_gives_its_passages_title_after_a_sentence_is_only_a_marker():
    passages = [
        RetrievedPassage("Text.", title=name, url=f"https://a.org/{name[0]}") for name in ("Our year", "Rye")
    ]
    assert cites("It rose [Our year](https://a.org/O). They toured [Rye](https://a.org/R).", passages) == [
        ("It rose.", 1),
        ("They toured Rye.", 2),
    ]


def test_a_link_keeps_its_words():
    text = "The [annual report](https://example.org/2) says so, as does [this one](https://x.example/a_(b))."
    assert cites(text) == [("The annual report says so, as does this one.", 2, "https://x.example/a_(b)")]
    assert cites("Ask [the desk](https://x.example).", (RetrievedPassage("Text."),)) == [("Ask the desk.",)]


@pytest.mark.parametrize(
    "ending",
    [
        "[^1]: The Times, 2019.",
        "[1]: https://example.org/1",
        "**Sources:**\n\n- [1] The Times\n- [2] The Post",
        "References\n1. [The Times](https://example.org/2)",
        "Sources: [1] The Times, [2] The Post",
        "References:\n1. Smith, The Times, 2019.\n2. Jones, The Post.",
        "[1] Smith, The Times, 2019\n[2] Jones, The Post",
        "Source: https://example.org/1",
        "SOURCES: report.pdf",
        "[1] https://example.org/1\n[2] The Post, https://example.org/2",
    ],
)
def test_a_list_of_sources_is_no_part_of_the_answer(ending):
    assert cites(f"It rose [1].\n\n{ending}") == [("It rose.", 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Take vitamin C [1]. It helps [2].", [("Take vitamin C.", 1), ("It helps.", 2)]),
        ("Take vitamin C.[1] It helps.[2]", [("Take vitamin C.", 1), ("It helps.", 2)]),
        ("Smith et al. [1] found it.", [("Smith et al. found it.", 1)]),
        ("It rose.[1]It fell.[2]", [("It rose.", 1), ("It fell.", 2)]),
        ("It rose. [1]. It fell.", [("It rose.", 1), ("It fell.",)]),
        ("It rose.\n[1]\n\nIt fell.", [("It rose.", 1), ("It fell.",)]),
        ("It rose.\n\nSources: [1], [2]", [("It rose.", 1, 2)]),
        ("It rose.\n- [2] It fell.", [("It rose.",), ("- It fell.", 2)]),
        ("As [1] notes, it rose, and [2] and [3] agree.", [("As notes, it rose, and agree.", 1, 2, 3)]),
        (
            "It rose [1] and [the report](https://example.org/2) agrees.",
            [("It rose and the report agrees.", 1, 2)],
        ),
        ("价格上涨了【1】。产量下降了。【2】", [("价格上涨了。", 1), ("产量下降了。", 2)]),
        ("It weighs 5 g[1]. It was the 1990s[2].", [("It weighs 5 g.", 1), ("It was the 1990s.", 2)]),
        ("It rose [sic][1].", [("It rose [sic].", 1)]),
        ("He called it so[sic][1].", [("He called it so[sic].", 1)]),
        ("It has high returns [1, 2].", [("It has high returns.", 1, 2)]),
        ("It runs on macOS[1]. So do iPhones[2].", [("It runs on macOS.", 1), ("So do iPhones.", 2)]),
        ("She chose plan B. [1] It rose[^3].", [("She chose plan B.", 1), ("It rose.", 3)]),
        ("It rose[^1].\n\n[^1]: The Post, https://example.org/4", [("It rose.", 4)]),
        ("It costs $5[1]. Vitamin D[2] helps.", [("It costs $5.", 1), ("Vitamin D helps.", 2)]),
        ("It rose. [The Post](https://example.org/2) It fell.", [("It rose.", 2), ("It fell.",)]),
        ("It rose. [The Post](https://example.org/2) agrees.", [("It rose.",), ("The Post agrees.", 2)]),
        ("It was made by [Example](https://example.org/2).", [("It was made by Example.", 2)]),
        ("Eat it [1].\n\nSources:\n- Oranges have it [2].", [("Eat it.", 1), ("- Oranges have it.", 2)]),
        ("<think>Is it [1]?\nNo.</think>\nIt rose [2].", [("It rose.", 2)]),
        ("[1]", []),
    ],
)
def test_awkward_places(text, expected):
    assert cites(text) == expected


PIECES = [
    *(
        "[1]",
        "[2, 3]",
        "[9]",
        "[^2]",
        "【3】",
        "[[1]]",
        "[1-3]",
        "[x](https://example.org/1)",
        "[ ](u)",
        "[²]",
    ),
    *("[", "]", "(", ")", "【", "^", "`", "```", "\\", "<sup>", "</sup>", "†", "!", "-", ",", "*", "|", "#"),
    *(" ", " ", " ", "\n", "\n\n", "\r", "\t", "\xa0", "\u2028", ".", ". ", "?", "。", ":", "- ", "1. "),
    *("It rose", "The", "a", "and", "see ", "Sources:", "C", "2019", "٣", "好", "\u200b"),
]


def check_any_text(rng):
    text = "".join(rng.choices(PIECES, k=rng.randint(1, 14)))
    found = parsed(text)
    done = 0
    for sentence in found.sentences:
        assert done <= sentence.start < sentence.end, text
        assert not found.text[done : sentence.start].strip(), text
        assert sentence.text == found.text[sentence.start : sentence.end] == sentence.text.strip(), text
        assert all(place in range(len(PASSAGES)) for place in sentence.cited), text
        done = sentence.end
    assert not found.text[done:].strip(), text
    if "Sources" not in text and not re.search(r"\]:|\]\(|https", text):
        assert found.text.count("It rose") == text.count("It rose"), text


SENTENCES = [
    "Prices rose by 3.5%",
    "She chose plan B",
    "The U.S. Senate agreed",
    'He said "no more"',
    "It is (mostly) true",
]


def check_planted_markers(rng):
    text, expected = "", []
    for sentence in rng.choices(SENTENCES, k=rng.randint(1, 4)):
        numbers = rng.sample(range(1, 7), rng.randint(1, 4))
        form = rng.choice(["[{}]", "[^{}]", "【{}】", "[[{}]]", "[{0}](https://example.org/{0})"])
        markers = rng.choice(["", " ", ", "]).join(map(form.format, numbers))
        markers = rng.choice([markers, str(numbers), f"({markers})"])
        text += sentence + rng.choice([" {}.", "{}.", ".{}", ". {}"]).format(markers)
        text += rng.choice([" ", "  ", "\n", "\n\n", "\r\n"])
        expected.append((f"{sentence}.", *numbers))
    assert cites(text) == expected, text


@pytest.mark.parametrize("check", [check_any_text, check_planted_markers])
def test_random_answers(check):
    rng = random.Random(0)
    for _ in range(500):
        check(rng)


@pytest.mark.parametrize(
    "sentence",
    [
        "I don’t know.",
        "I'm sorry, but I cannot answer that based on the provided context.",
        "I do not have enough information to answer this question.",
        "The provided documents do not contain information about the toll.",
        "Based on the given context, I am unable to determine the date.",
        "There is no information about the toll in the passages.",
        "Unfortunately, the toll is not mentioned in the provided context.",
        "I couldn't find anything on that, but I'd be happy to help otherwise.",
        "I don't know the answer.",
        "Sorry, I can't help with that.",
        "Insufficient information.",
        "No answer found.",
        "Unknown.",
        "Answer: I don't know.",
        "The answer is not in the context.",
        "Not specified in the text.",
        "It is unclear from the provided context.",
        "Based on the information provided, it is not possible to determine the toll.",
        "The documents don't give the toll; they only discuss the weather.",
    ],
)
def test_declining(sentence):
    assert declines(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Scientists do not know why it rose.",
        "The treaty does not mention fishing.",
        "Cats cannot digest it.",
        "There is no evidence that it works.",
        "“I don't know,” the minister said.",
        "We don't know of any side effects.",
        "Information does not have mass.",
        "No.",
        "It is not possible to determine both at once.",
        "Not available in Canada.",
        "I can't tell you how important sleep is.",
    ],
)
def test_a_claim_is_not_taken_for_declining(sentence):
    assert claim_start(sentence) == 0


def test_a_claim_cannot_hide_behind_declining():
    sentence = "The passages do not give the date, but they say that 45 people died."
    assert sentence[claim_start(sentence) :] == "45 people died."
    sentence = "I'm sorry, but I don't know, though it was in 1999."
    assert sentence[claim_start(sentence) :] == "it was in 1999."

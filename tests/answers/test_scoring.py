import json

import pytest

import wherefrom
from tests.answers.conftest import word_for_word
from tests.summaries.chat_server import completion
from tests.support.browsing import accessibility_faults
from wherefrom.answers.scores import AnswerScore

PASSAGES = [
    "The river rose.",
    "The bridge closed.",
    "The mayor resigned.",
    "The river rose. The shops shut early.",
]


def answers(*texts, passages=PASSAGES):
    return [
        {"question": f"What of {at}?", "answer": text, "passages": passages} for at, text in enumerate(texts)
    ]


def compared(*files, **options):
    return wherefrom.compare(*files, judge="endpoint", **options)


def shares(*texts, measures=("supported", "citation_recall", "citation_precision")):
    [scores] = compared(answers(*texts)).systems.values()
    return [
        None if scores[name].rate is None else (scores[name].count, scores[name].total) for name in measures
    ]


@pytest.mark.parametrize(
    ("text", "supported", "recall", "precision"),
    [
        ("The river rose [1].", (1, 1), (1, 1), (1, 1)),
        ("The river rose [2].", (1, 1), (0, 1), (0, 1)),
        ("The river rose [1][2].", (1, 1), (1, 1), (1, 2)),
        ("The river rose [1][4].", (1, 1), (1, 1), (2, 2)),
        ("The river rose [1][9].", (1, 1), (0, 1), (0, 2)),
        ("The river rose and the bridge closed [1-3].", (1, 1), (1, 1), (2, 3)),
        ("The shops shut early and the bridge closed [2].", (1, 1), (0, 1), (0, 1)),
        ("The shops shut early [1-4].", (1, 1), (1, 1), (1, 4)),
        ("The river rose [1]. The bridge closed.", (2, 2), (1, 2), (1, 1)),
        ("The river rose.", (1, 1), None, None),
        ("I don't know when, but the river rose [1].", (1, 1), (1, 1), (1, 1)),
    ],
)
def test_the_definitions(judge, text, supported, recall, precision):
    assert shares(text) == [supported, recall, precision]


def test_refusals_are_counted_on_their_own(judge):
    texts = ["The river rose. I don't know why.", "I don't know. Please ask the council.", "", "Sure!"]
    assert shares(*texts, measures=["supported", "refusals", "wholly_supported"]) == [(1, 1), (3, 4), (1, 4)]


def test_what_is_left_out_is_counted(judge):
    comparison = compared(answers("The river rose [1].\n\nSources:\n[1] The Times"))
    assert comparison.systems["system 1"].statements == 1
    assert comparison.notes == ["system 1: left out 2 lines that listed sources or held reasoning."]


def test_passages_belong_to_their_answer_alone(judge):
    comparison = compared(
        answers("The river rose [1]."), answers("The river rose [1].", passages=PASSAGES[1:3])
    )
    assert [scores.supported.rate for scores in comparison.systems.values()] == [1, 0]
    assert not any("[1]" in prompt.partition("DATA\n")[2].split('"documents"')[0] for prompt in judge.prompts)


def test_nothing_is_asked_twice_and_an_interrupted_run_resumes(judge, tmp_path):
    old = answers(*(f"The river rose [1]. Gate {number} broke [2]." for number in range(40)))

    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    def asked():
        # The client sends some prompts again, doubled, to learn whether the server cuts them short.
        return [prompt for prompt in judge.prompts if prompt.count("\nDATA\n") == 1]

    with pytest.raises(KeyboardInterrupt):
        compared(old, old, cache=tmp_path, progress=interrupt)
    assert 0 < len(asked()) < 82
    first = compared(old, old, cache=tmp_path)
    assert len(asked()) == len(set(asked())) == 2 + 2 * 40
    assert compared(old, old, cache=tmp_path).as_html() == first.as_html()
    assert len(asked()) == 82
    compared(old[:1], cache=tmp_path, model="another")
    assert len(asked()) == 86


def test_a_judge_that_fails_is_counted_not_cached_and_cannot_pass_the_gate(judge, tmp_path):
    judge.answer = lambda prompt: completion("No idea.", read=len(prompt) // 4)
    file = answers("The river rose [1].")
    comparison = compared(file, file, cache=tmp_path)
    scores = comparison.systems["system 2"]
    assert (scores.unchecked, scores.supported.rate, scores.refusals.count) == (1, None, 0)
    with pytest.raises(wherefrom.Refusal, match=r"went unchecked.*The endpoint gave no verdict"):
        comparison.failures(fail_if_worse=True)
    judge.answer = word_for_word
    assert compared(file, cache=tmp_path).systems["system 1"].supported.rate == 1


def test_a_damaged_cache_is_named(judge, tmp_path):
    (tmp_path / "verdicts.sqlite3").write_text("This is not a database. " * 20)
    with pytest.raises(wherefrom.Refusal, match=r"The cache in .* cannot be used"):
        compared(answers("The river rose."), cache=tmp_path)


def test_a_score_survives_json(judge):
    [worst] = compared(answers("The river rose [1]. It snowed [9].")).worst["system 1"]
    assert AnswerScore.from_json(json.loads(json.dumps(worst.score.to_json()))) == worst.score


def test_the_report_shows_text_as_text_and_what_got_worse(judge, page, tmp_path):
    markup = '<img src=x alt="a"> & <b>'
    passages = [
        {"id": "1", "text": f"The river rose.\n\n{markup}", "title": markup, "url": "javascript:alert(1)"}
    ]
    old = [
        {
            "question": f"Why {markup}?",
            "answer": "The river rose [1].",
            "passages": passages,
            "system": markup,
        }
    ]
    path = tmp_path / "report.html"
    path.write_text(compared(old, [old[0] | {"answer": f"It snowed {markup} [1]."}]).as_html(), "utf-8")
    page.goto(path.as_uri())
    assert page.locator("img, script, a[href^=javascript]").count() == 0
    assert [title.split(" <")[0] for title in page.locator("h2").all_inner_texts()] == [
        "Rates and differences",
        "The worst answers of",
        "Answers that got worse in",
        "The worst answers of",
    ]
    worse = page.locator("details").nth(1)
    assert f"It snowed {markup}." in worse.inner_text()
    assert worse.locator("mark").all_inner_texts() == ["The river rose."]
    assert not accessibility_faults(page)

import random
from itertools import combinations
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wherefrom.summarizing.extraction.coverage import TermCover
from wherefrom.summarizing.extraction.extracts import extract, most_important_first
from wherefrom.text.sentences import cut


class Passage(NamedTuple):
    document_id: int
    text: str
    kind: str = "prose"
    is_snippet: bool = False


def passages(*documents):
    return [
        Passage(n, text[start:end], kind)
        for n, text in enumerate(documents)
        for start, end, kind in cut(text)
    ]


def text_of(chosen):
    return " ".join(passage.text for passage in chosen)


@pytest.mark.parametrize(
    ("weights", "costs", "best"), [([7, 5, 5], [6, 5, 5], [1, 2]), ([2, 10], [1, 10], [1])]
)
def test_the_solver_finds_what_greed_misses(weights, costs, best):
    assert TermCover([[n] for n in range(len(costs))], costs, weights).solve(10) == best


@given(st.lists(st.tuples(st.sets(st.integers(0, 9)), st.integers(1, 9)), max_size=8), st.integers(1, 20))
def test_the_solver_stays_in_budget_and_near_the_optimum(sentences, budget):
    costs = [cost for _, cost in sentences]
    coverage = TermCover([list(terms) for terms, _ in sentences], costs, [1 + n / 3 for n in range(10)])
    subsets = (chosen for size in range(9) for chosen in combinations(range(len(costs)), size))
    optimum = max(coverage.weight(chosen) for chosen in subsets if sum(costs[n] for n in chosen) <= budget)
    chosen = coverage.solve(budget)
    assert sum(costs[n] for n in chosen) <= budget
    assert coverage.weight(chosen) >= 0.7 * optimum


def test_a_shortlist_changes_no_choice(monkeypatch):
    chance = random.Random(0)
    terms = [chance.sample(range(150), chance.randint(0, 6)) for _ in range(300)]
    cover = TermCover(terms, chance.choices(range(1, 9), k=300), chance.choices([0.1, 0.3, 2], k=150))
    unlisted = cover.solve(40), cover.rank()
    monkeypatch.setattr("wherefrom.summarizing.extraction.coverage.FIRST_SHORTLIST", 2)
    assert (cover.solve(40), cover.rank()) == unlisted


WORDS = st.sampled_from(["He", "dam", "the", "failed", "town", '"', "“no”", "洪水", "a\nb", "🌊", "é"])
TEXTS = st.lists(WORDS, max_size=12).map(lambda words: " ".join(words) + ".") | st.text(max_size=30)
TOPICS = st.lists(
    st.builds(
        Passage, st.integers(0, 3), TEXTS, st.sampled_from(["prose", "prose", "list", "table", "code"])
    ),
    max_size=20,
).map(lambda topic: sorted(topic, key=lambda passage: passage.document_id))


@settings(max_examples=200)
@given(TOPICS, st.integers(1, 200))
def test_the_budget_is_never_exceeded(topic, budget):
    assert len(text_of(extract(topic, budget))) <= budget
    assert len(text_of(extract(topic, budget, "words")).split()) <= budget


def test_the_joining_space_is_paid_for_exactly():
    topic = passages("The dam above the town failed today. Rescue boats reached every street by dawn.")
    whole = len(text_of(topic))
    assert extract(topic, whole) == topic
    assert len(extract(topic, whole - 1)) == 1


def test_what_several_documents_say_beats_what_comes_first():
    topic = passages(
        "A local bakery opened its doors at six. The dam above Arden failed on Monday.",
        "Football was cancelled across this region. Police say the dam above Arden failed.",
    )
    assert "dam above Arden" in text_of(extract(topic, 45))


def test_headings_code_and_boilerplate_stay_out():
    prose = "The loader fetches its second stage from a hijacked router."
    report = (
        f"# The loader fetches its second stage\n\n{prose}\n\n```\nThe loader fetches its stage.\n```"
        "\n\nSubscribe to our newsletter for more about the loader."
    )
    assert text_of(extract(passages(report), 1000)) == prose


def test_a_repeated_sentence_is_taken_once():
    post = "The bridge on Valley Road is closed to all traffic"
    topic = [
        Passage(n, text, is_snippet=True) for n, text in enumerate([post, f"RT @a: {post} https://t.co/x"])
    ]
    assert text_of(extract(topic, 1000)) == post
    assert most_important_first(topic) == topic[:1]


def test_a_quotation_comes_with_its_speaker_or_not_at_all():
    speaker, quotation = (
        "Mayor Ruiz toured the town at dawn.",
        '"We have lost the whole lower town," she said.',
    )
    topic = passages(f"{speaker} {quotation}")
    assert text_of(extract(topic, len(quotation))) == speaker
    assert text_of(extract(topic, 200)) == f"{speaker} {quotation}"


@pytest.mark.parametrize(
    "text", ["Evacuate.", "大坝周一决堤，两个城镇被淹。", "Плотина рухнула в понедельник."]
)
def test_short_topics_and_other_scripts_get_an_extract(text):
    assert text_of(extract(passages(text), 50)) == text

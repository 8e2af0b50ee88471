"""The algorithms, with real weights. All the text is invented."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from benchmarks.attribution_data import fresh_vectors, measure, plant, reranker
from benchmarks.attribution_reworded import FITTED, NOT_FITTED
from wherefrom.evidence import embedding, fused, nli, shortlist
from wherefrom.evidence.base import Citable
from wherefrom.models import neural
from wherefrom.models.hub import locate
from wherefrom.models.vectors import NoStore

SMALL_NLI = "cross-encoder/nli-deberta-v3-xsmall"
FILLER = ["A football match was postponed.", "The bakery sells rye bread.", "Ferries run twice a day."]


def pool_of(texts):
    return Citable(texts, range(len(texts)))


def cited(statement, texts):
    (links,) = fused.attribute([statement], pool_of(texts), fresh_vectors(), reranker())
    assert len({link.index for link in links}) == min(3, len(texts))
    assert [link.score for link in links] == sorted((link.score for link in links), reverse=True)
    return [texts[link.index] for link in links if link.cited]


@pytest.fixture
def entailer():
    return neural.load(neural.Entailer, *locate(SMALL_NLI), False)


def test_fused_cites_one_source_for_each_fact_and_no_copy():
    shelter, dam = "The school gymnasium was opened as a shelter.", "Mayor Ines Balco promised a new dam."
    copies = [f"RT @user{number}: {shelter}" for number in range(40)]
    statement = "The school gymnasium was opened as a shelter, and Balco pledged to build a dam."
    found = cited(statement, [shelter, *copies, *FILLER, dam])
    assert len(found) == 2
    assert dam in found
    assert cited(shelter, [shelter, shelter, shelter, *FILLER]) == [shelter]
    assert cited(dam, [dam.lower(), *FILLER, dam]) == [dam]


@pytest.mark.parametrize(
    ("statement", "outdated", "right"),
    [
        (
            "Officials said that 45 people had died in the flood.",
            "Officials said that 12 people had died in the flood.",
            "By Friday the flood's death toll stood at forty-five people.",
        ),
        (
            "The wildfire has burned 3,200 acres north of Tessel.",
            "The wildfire has burned 800 acres north of Tessel.",
            "Crews near Tessel say the fire now covers 3200 acres.",
        ),
        (
            "Minister Okafor announced the closure of the port.",
            "Minister Lindqvist announced the closure of the port.",
            "Okafor, the minister, announced that the port would close.",
        ),
    ],
)
def test_fused_prefers_the_source_whose_numbers_and_names_agree(statement, outdated, right):
    assert cited(statement, [outdated, *FILLER, right]) == [right]


@pytest.fixture
def seen(monkeypatch):
    """The texts that are embedded, and those that the reranker reads."""
    embed, read, texts = neural.Embedder.embed, neural.Reranker.read, SimpleNamespace(embedded=[], read=[])
    monkeypatch.setattr(
        neural.Embedder,
        "embed",
        lambda self, new, prompt: texts.embedded.extend(new) or embed(self, new, prompt),
    )
    monkeypatch.setattr(
        neural.Reranker, "read", lambda self, query, new: texts.read.extend(new) or read(self, query, new)
    )
    return texts


def test_an_obvious_source_costs_few_readings_and_no_embedding(seen):
    source, others = "Mayor Ines Balco promised a new dam on Friday.", [t for case in FITTED for t in case]
    assert cited("Ines Balco promised a new dam.", [*others, source]) == [source]
    assert len(seen.read) <= fused.MOST_READ
    assert not seen.embedded


@pytest.mark.parametrize("thorough", [False, True])
def test_statements_share_their_vectors_even_with_no_store(seen, thorough):
    vectors = embedding.Vectors(fresh_vectors().embedder, NoStore())
    fused.attribute(
        ["Aliens landed.", "Gold is dear."], pool_of(FILLER), vectors, reranker(), thorough=thorough
    )
    assert [seen.embedded.count(text) for text in FILLER] == [1, 1, 1]


@pytest.mark.parametrize(
    ("thorough", "embed_all"),
    [(False, 5000), (True, 5000), (True, 10)],
    ids=["usual", "thorough", "large pool"],
)
def test_fused_finds_rewordings_among_decoys(monkeypatch, thorough, embed_all):
    monkeypatch.setattr(shortlist, "EMBED_ALL", embed_all)
    monkeypatch.setattr(shortlist, "BY_WORDS", 4)
    monkeypatch.setattr(shortlist, "BY_WORD_VECTORS", 20)
    topic = plant(NOT_FITTED[:10], pool_of([text for case in FITTED[:10] for text in case[2:]]))
    links = fused.attribute(topic.statements, topic.pool, fresh_vectors(), reranker(), thorough=thorough)
    assert measure(zip(links, topic.gold, strict=True))[1] >= 0.9


@pytest.mark.parametrize("odd", ["?!", "It was.", "\u200b", "🔥", "7", "洪水导致四十五人死亡。"])
def test_fused_copes_with_text_that_has_no_usable_words(odd):
    assert cited(odd, FILLER)
    assert cited("A match was put off.", [odd]) == [odd]
    assert cited(odd, [odd, odd]) == [odd]


def test_the_end_of_an_over_long_sentence_is_read(entailer):
    long = "alpha 1 | beta 2 | gamma 3 | " * 70 + "The volcano erupted and ash buried the village."
    statement, pool = "A volcano erupted.", pool_of([*FILLER, "The hill is very old.", long])
    assert reranker().count_tokens([long])[0] > neural.MAX_TOKENS
    assert cited(statement, pool.texts) == [long]
    assert embedding.attribute([statement], pool, fresh_vectors())[0][0].index == 4
    assert nli.attribute([statement], pool, entailer)[0][0].index == 4
    assert cited(long, [*FILLER, statement])[0] == statement


def test_embedding_gives_the_cosines_of_sentence_transformers():
    vectors = fresh_vectors(int8=False)
    statement, texts = "A game was put off.", [*FILLER, "The derby will be played later."]
    encoded = vectors.embedder.network.encode([statement, *texts], normalize_embeddings=True)
    cosines = encoded[1:] @ encoded[0]
    (links,) = embedding.attribute([statement], pool_of(texts), vectors)
    assert [link.index for link in links] == list(np.argsort(-cosines)[:3])
    assert [link.score for link in links] == pytest.approx(sorted(cosines)[:0:-1], abs=1e-4)


def test_nli_takes_the_source_as_premise(entailer):
    texts = ["An animal is outside.", "A black poodle is running in the park."]
    assert nli.attribute(["A dog is outside."], pool_of(texts), entailer)[0][0].index == 1
    assert [link.index for link in nli.attribute(["A dog."], pool_of(texts), entailer, [[0]])[0]] == [0]


def test_the_window_stays_inside_its_passage(entailer):
    texts = ["Ines Balco is the mayor.", "She resigned today.", "Rain fell."]
    pool = Citable(texts, [0, 0, 2])
    assert [pool.window(1), pool.window(2)] == [" ".join(texts[:2]), texts[2]]
    alone, together = (
        nli.attribute(["The mayor resigned."], pool, entailer, window=window)[0][0]
        for window in (False, True)
    )
    assert alone.score < 0.5 < together.score


def test_summac_maximises_entailment_and_contradiction_apart(entailer):
    statement, agrees, denies = "The bridge is open.", "The bridge is open to all.", "The bridge is closed."
    scores = [
        nli.summac([statement], pool_of(texts), entailer)[0]
        for texts in ([agrees], [denies], [agrees, denies])
    ]
    assert scores == pytest.approx([1, -1, 0], abs=0.1)


def test_batches_shrink_after_running_out_of_memory():
    def run(batch):
        if len(batch) > 2 or 99 in batch:
            raise torch.OutOfMemoryError
        return [np.array([value]) for value in batch]

    assert neural.in_batches(run, range(9), range(1, 10), 1000).ravel().tolist() == list(range(9))
    with pytest.raises(torch.OutOfMemoryError):
        neural.in_batches(run, [99], [5], 1000)

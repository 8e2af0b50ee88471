import json
import sqlite3
from contextlib import closing

import pytest

from corpus.actions import delete_datasets, sized_datasets
from corpus.exports import sentence_table
from corpus.importing.documents import DOCUMENTS, import_path
from corpus.importing.tasks import start_import
from corpus.models import Dataset, Document, Import, Sentence, Topic
from corpus.sources import topic_sources
from jobs.actions import cancel_job
from jobs.steps import Interrupted
from jobs.tasks import tidy_up
from summaries.models import Summary, SummarySentence, System
from summaries.storing import store_summary
from tests.corpus.factories import make_dataset, topic, write_lines
from tests.support.jobs import run_jobs
from tests.support.services import wait_for
from wherefrom.errors import Refusal

MODELS = [Dataset, Topic, Document, Sentence, System, Summary, SummarySentence]
FLOOD = topic("flood", "It rained. It stopped.", summary="Rain fell. Then sun.")
MORE = [
    topic("flood", "It rained. It stopped.", "It dried.", summary="Dry."),
    topic("fire") | {"summaries": [{"system": "other", "text": "Hot."}]},
]


def stored_counts():
    return [model._base_manager.count() for model in MODELS]


@pytest.fixture
def dataset(db):
    return make_dataset("news", [FLOOD])


def test_importing_again_adds_only_what_is_new(dataset, tmp_path):
    before = stored_counts()
    assert import_path(write_lines(tmp_path / "a.jsonl", [FLOOD]), "news").message.startswith("Nothing new")
    assert stored_counts() == before == [1, 1, 1, 2, 1, 1, 2]
    assert import_path(write_lines(tmp_path / "a.jsonl", MORE), "news").message == (
        "Added 1 topic, 2 documents, 3 sentences and 2 summaries to news. 1 document was there already. "
        "Beside a different stored summary by the same system: 1 summary. "
        "For a correction, choose “Replace” (--replace)."
    )
    assert sized_datasets().values_list("topic_count", "document_count", "sentence_count").get() == (2, 3, 5)
    assert [row[:4] for row in sentence_table(dataset).rows] == [
        *[
            ("flood", "d0", 0, "It rained."),
            ("flood", "d0", 1, "It stopped."),
            ("flood", "d1", 0, "It dried."),
        ],
        *[("fire", "d0", 0, "It rained."), ("fire", "d0", 1, "It stopped.")],
    ]


def test_summaries_alone_join_their_topic_and_equal_ones_are_all_kept(dataset):
    line = {"topic": "flood", "summaries": [{"system": "Human", "sentences": ["A. B.", ""]}] * 2}
    make_dataset("news", [line])
    make_dataset("news", [line])
    sentences = SummarySentence.objects.filter(summary__system__name="human", summary__number__gt=0)
    assert sorted(sentences.values_list("summary__number", "number", "text")) == [
        *[(1, 0, "A. B."), (1, 1, ""), (2, 0, "A. B."), (2, 1, "")]
    ]


def test_rows_keep_their_parents_across_many_turns(db, monkeypatch):
    monkeypatch.setattr("common.db.ROWS_A_TURN", 2)
    topics = [topic(f"t{n}", f"Rain {n}. " * (n + 1), summary=f"Sum {n}.") for n in range(5)]
    dataset = make_dataset("news", topics)
    expected = [(f"t{n}", "d0", number, f"Rain {n}.") for n in range(5) for number in range(n + 1)]
    assert [row[:4] for row in sentence_table(dataset).rows] == expected
    pairs = SummarySentence.objects.values_list("summary__topic__name", "text")
    assert sorted(pairs) == [(f"t{n}", f"Sum {n}.") for n in range(5)]


def test_posts_stay_whole(db, tmp_path):
    post, article = "Smoke. Lots of it", "It burns. " * 200
    documents = [{"id": n, "text": text, "stream": "web"} for n, text in enumerate([post, article])]
    path = write_lines(
        tmp_path / "a.jsonl", [{"topic": "t", "documents": [*documents, {"id": 2, "text": post}]}]
    )

    def cut(name, **options):
        found = Document.objects.filter(topic__dataset=import_path(path, name, **options).dataset)
        return [(document.is_snippet, document.sentences.count()) for document in found.order_by("pk")]

    assert cut("a") == [(True, 1), (False, 200), (False, 2)]
    assert cut("b", snippets=True) == [(True, 1), (True, 200), (True, 1)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (topic("flood", "Changed."), "line 2, document 1: document “d0” of topic “flood” is already in news"),
        ({"topic": "quake", "summaries": [{"text": "A."}]}, "line 2: there is a summary for topic “quake”"),
        ({"topic": "flood", "summaries": [{"system": "made", "text": "A."}]}, "“made” of news was made in"),
    ],
)
def test_a_refusal_stores_nothing(dataset, line, message):
    dataset.systems.create(name="made", method="extractive")
    before = stored_counts()
    with pytest.raises(Refusal, match=message):
        make_dataset("news", [MORE[1], line])
    assert stored_counts() == before


def test_topics_without_documents_are_counted_and_make_no_dataset(db):
    with pytest.raises(Refusal, match="Skipped topics with no documents: 1"):
        make_dataset("news", [{"topic": "t", "documents": []}])
    assert not any(stored_counts())


def importing(tmp_path, name, meanwhile):
    """Import MORE, and call `meanwhile` when all its rows are written but not yet published."""

    def report(fraction, message):
        if message == "Cutting sentences.":
            meanwhile()

    return import_path(write_lines(tmp_path / "a.jsonl", MORE), name, report=report)


@pytest.mark.parametrize("name", ["news", "fresh"])
def test_an_import_is_invisible_until_published_and_a_cancel_removes_it(dataset, tmp_path, name):
    flood, human = dataset.topics.get(), dataset.systems.get()

    def visible():
        managers = [dataset.topics, dataset.systems, flood.documents, flood.summaries, human.summaries]
        counts = [manager.count() for manager in managers + [model.objects for model in MODELS[:-1]]]
        return counts, topic_sources(flood.pk), list(sentence_table(dataset).rows)

    def look_and_cancel():
        assert Sentence.with_hidden.count() > 2
        assert visible() == seen
        raise Interrupted

    seen, before = visible(), stored_counts()
    with pytest.raises(Interrupted):
        importing(tmp_path, name, look_and_cancel)
    assert stored_counts() == before


def test_a_dataset_deleted_during_an_import_stays_deleted(dataset, tmp_path):
    with pytest.raises(Refusal, match="“news” has just been deleted"):
        importing(tmp_path, "news", lambda: delete_datasets([dataset]))
    run_jobs()
    assert not any(stored_counts())


def test_giving_up_an_import_whose_worker_died_tidies_up(db, tmp_path):
    job = start_import(DOCUMENTS, tmp_path, {"dataset": "news"})
    dataset = Dataset.with_hidden.create(name="news", published=False)
    Topic.objects.create(dataset=dataset, name="left", imported=dataset.imports.create())
    cancel_job(job)
    tidy_up()
    run_jobs()
    assert not any(stored_counts()) and not Import.with_hidden.exists()


def test_storing_a_summary_twice_keeps_the_first(dataset):
    system, flood = dataset.systems.create(name="made", method="extractive"), dataset.topics.get()
    source = topic_sources(flood.pk)[1]
    store_summary(system, flood.pk, "One. Two.", extract=[source.id])
    summary = store_summary(system, flood.pk, "Three.")
    assert [sentence.text for sentence in summary.sentences.order_by("number")] == ["One.", "Two."]
    assert summary.extract.get().text == "It stopped."


@pytest.mark.slow
def test_the_command_after_a_kill_and_beside_a_rival(site, tmp_path):
    def count(query):
        with closing(sqlite3.connect(site.home / "wherefrom.sqlite3")) as database:
            return database.execute(f"SELECT count(*) FROM {query}").fetchone()[0]

    missing = site.run("import", tmp_path / "absent.jsonl", "--dataset", "news", check=False)
    assert missing.returncode == 1
    assert missing.stderr == f"Error: {tmp_path}/absent.jsonl: no such file or folder.\n"

    lines = "".join(json.dumps(topic(f"t{n}", "It rained all day. " * 1000)) + "\n" for n in range(100))
    for name in "abc":
        (tmp_path / f"{name}.jsonl").write_text(lines)
    doomed = site.start("import", tmp_path / "a.jsonl", "--dataset", "news")
    wait_for(lambda: count("corpus_sentence"), what="the first sentences")
    site.kill(doomed)
    assert count("corpus_dataset WHERE published") == 0

    rivals = [site.start("import", tmp_path / f"{name}.jsonl", "--dataset", "news") for name in "bc"]
    assert [rival.wait() for rival in rivals] == [0, 0]
    assert [count(f"corpus_{table}") for table in ("dataset", "document", "sentence")] == [1, 100, 100_000]
    assert site.log.read_text().count("Nothing new") == 1

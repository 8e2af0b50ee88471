"""The local judge with a small real model. All sources are invented."""

import json
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest

import wherefrom
from wherefrom.evidence.verdicts import choices, searching
from wherefrom.evidence.verdicts.checker import Checker, sentences_of
from wherefrom.evidence.verdicts.choices import VerdictOptions, verdict_settings
from wherefrom.evidence.verdicts.readings import Readings
from wherefrom.evidence.verdicts.records import Claim
from wherefrom.models import hub, neural
from wherefrom.models.deberta import DebertaEntailer
from wherefrom.text.sentences import spans_of

SMALL = "cross-encoder/nli-deberta-v3-xsmall"
MONDAY = (
    "The flood in Marden has killed 12 people. The Tessel bridge is closed. "
    "Norway pledged $350 million in aid. Chile pledged $60 million in aid. "
    "Ines Balco is the mayor of Marden. She promised a new dam. "
    "Fifteen schools were damaged. Engineers say that the old dam was likely sabotaged."
)
FRIDAY = "The flood in Marden has killed 45 people. The Tessel bridge is open again."


def document(name, text, date=""):
    return wherefrom.SourceDocument(name, text, tuple(spans_of(text)), date=date)


DATED = [document("monday", MONDAY, "2024-03-04"), document("friday", FRIDAY, "2024-03-08")]


def check(text, sources=DATED, **options):
    return wherefrom.verify(text, sources, **{"model": SMALL} | options)[-1]


def doubted(statement):
    return statement.text[slice(*statement.unsupported)]


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("Norway pledged $350,000,000.", "Norway pledged $350 million in aid."),
        ("15 schools were damaged.", "Fifteen schools were damaged."),
        ("More than a dozen schools were damaged.", "Fifteen schools were damaged."),
        ("The flood has killed 45 people.", "The flood in Marden has killed 45 people."),
        ("Chile helped too. It pledged $60 million.", "Chile pledged $60 million in aid."),
        ("Ines Balco promised a dam.", "She promised a new dam."),
    ],
)
def test_a_true_statement_is_supported_by_its_source(text, cited):
    checked = check(text)
    assert (checked.verdict, checked.conflicts, checked.unsupported) == ("supported", [], None)
    assert checked.score >= 0.5
    assert cited in [citation.text for citation in checked.citations]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("Norway pledged $350 billion in aid.", "$350 billion", "$350 million"),
        ("Chile pledged $350 million in aid.", "$350 million", "$60 million"),
        ("Chile helped too. It pledged $350 million.", "$350 million", "$60 million"),
        ("Fourteen schools were damaged.", "Fourteen", "Fifteen"),
        ("Engineers say that the old dam was highly likely sabotaged.", "highly likely", "likely"),
        ("Tomas Reyl is the mayor of Marden.", "Tomas Reyl", "Ines Balco"),
    ],
)
def test_a_false_statement_gets_the_correction_and_no_footnote(text, wrong, right):
    checked = check(text)
    assert (checked.verdict, checked.citations, doubted(checked)) == ("contradicted", [], wrong)
    assert checked.score < 0.5
    [conflict] = checked.conflicts
    assert (conflict.reason, conflict.date) == (f"the source says {right}", "2024-03-04")
    assert MONDAY[conflict.start : conflict.end] == conflict.text


def test_a_changed_word_is_named_with_the_one_that_the_source_has():
    source = "Engineers found that the northern wall of the old dam was too thin for the spring floods."
    checked = check(source.replace("thin", "thick"), [source])
    assert (checked.verdict, doubted(checked)) == ("contradicted", "thick")
    assert checked.conflicts[0].reason == "the source says thin"


def test_a_small_count_beside_the_word_toll_updates_no_toll():
    early = document("a", "The death toll has passed 80,000.", "2024-03-04")
    late = document("b", "Aid went to the three countries with the greatest death toll.", "2024-03-09")
    assert check(early.text, [early, late]).verdict == "supported"


def test_a_negation_is_contradicted():
    checked = check("No schools were damaged.")
    assert (checked.verdict, checked.conflicts[0].text) == ("contradicted", "Fifteen schools were damaged.")


@pytest.mark.parametrize("sources", [DATED, DATED[::-1]])
def test_a_later_source_outdates_a_figure_or_a_state(sources):
    toll, bridge = (
        check("The flood has killed 12 people.", sources),
        check("The Tessel bridge is closed.", sources),
    )
    assert (toll.verdict, toll.citations) == ("outdated", [])
    assert [(c.reason, c.date) for c in toll.conflicts] == [("a later source says 45", "2024-03-08")]
    assert (bridge.verdict, bridge.conflicts[0].text) == ("outdated", "The Tessel bridge is open again.")


def test_each_clause_has_its_own_source_and_date():
    true = check("Chile pledged $60 million, and the flood has killed 45 people.")
    assert (true.verdict, {one.document for one in true.citations}) == ("supported", {"monday", "friday"})
    stale = check("The flood has killed 12 people, and the Tessel bridge has reopened.")
    assert (stale.verdict, doubted(stale), stale.conflicts[0].replacement) == ("outdated", "12", "45")


def test_a_stream_of_posts_is_ordered_by_the_hour_and_gives_its_last_figure():
    posts = [
        document(f"post {hour}", f"{words} {hour * 5}% contained.", f"2024-07-15 {hour:02}:30:00+00:00")
        for hour, words in enumerate([*["The fire is"] * 6, "Good news from the ridge: the fire is now"], 3)
    ]
    checked = check("The fire is 15% contained.", posts)
    assert (checked.verdict, checked.conflicts[0].replacement) == ("outdated", "45%")


def test_figures_that_moved_together_are_outdated():
    early = document("a", "The worm has hit 14 firms in five countries.", "2024-03-04")
    late = document("b", "The worm has hit 23 firms in seven countries.", "2024-03-09")
    checked = check(early.text, [early, late])
    assert checked.verdict == "outdated"
    assert {one.replacement for one in checked.conflicts} == {"23", "seven"}


def test_a_later_figure_of_another_owner_outdates_nothing():
    later = document("later", "Chile was thanked. Norway's pledge has risen to $400 million.", "2024-03-09")
    assert check("Chile pledged $60 million in aid.", [*DATED, later]).verdict == "supported"


def test_a_report_that_is_later_called_false_is_no_support():
    rumour = document("a", "The school in Marden burned down.", "2024-03-04")
    denial = document("b", "Reports that the school in Marden burned down are false.", "2024-03-05")
    checked = check("Marden's school burned down.", [rumour, denial])
    assert (checked.citations, [one.document for one in checked.conflicts]) == ([], ["b"])


def test_a_statement_that_dates_itself_is_not_outdated():
    assert check("By March 4 the flood had killed 12 people.").verdict == "supported"


def test_a_source_that_corrects_itself_outdates_the_old_figure():
    checked = check(
        "The quake had a magnitude of 6.1.", ["The quake's magnitude was revised from 6.1 to 6.4."]
    )
    assert (checked.verdict, checked.conflicts[0].replacement) == ("outdated", "6.4")


def test_undated_sources_are_shown_as_disagreeing():
    checked = check("The flood has killed 12 people.", [MONDAY, FRIDAY])
    assert checked.verdict == "supported"
    assert [c.reason for c in checked.conflicts] == ["another source says 45"]
    assert {citation.document for citation in checked.citations} == {"0"}


def test_the_part_without_support_is_named():
    checked = check("Norway pledged $350 million in aid and sent two hospital ships.")
    assert (checked.verdict, doubted(checked)) == ("partly_supported", "and sent two hospital ships")
    assert checked.citations[0].text == "Norway pledged $350 million in aid."


def test_another_subject_is_no_contradiction():
    checked = check("The orchestra toured Japan in spring.")
    assert (checked.verdict, checked.citations, checked.conflicts) == ("unsupported", [], [])


def test_two_documents_about_different_actors_are_not_read_as_one():
    sources = ["Redfox is a criminal group.", "The criminal group spreads the Larkspur trojan."]
    shelf = Checker(verdict_settings(model=SMALL)).prepare(sentences_of(sources))
    assert len(shelf.search("Redfox spreads the Larkspur trojan.").core()) == 1
    assert len(shelf.search("Redfox is criminal, and Larkspur is a trojan.").core()) == 2


def test_a_defanged_address_is_compared_as_an_address():
    sources = ["The malware contacts the server 203.0.113[.]83 every hour."]
    assert check("The malware contacts 203.0.113.83.", sources).verdict == "supported"
    assert check("The malware contacts 203.0.113.84.", sources).verdict == "contradicted"


def test_every_sentence_gets_an_entry_that_is_json():
    text = "# Flood\n\nWhat happened? Norway pledged $350 billion. Chile pledged aid. The choir sang."
    entries = json.loads(json.dumps([asdict(one) for one in wherefrom.verify(text, DATED, model=SMALL)]))
    verdicts = ["not_checked", "not_checked", "contradicted", "supported", "unsupported"]
    assert [entry["verdict"] for entry in entries] == verdicts
    assert all(text[entry["start"] : entry["end"]] == entry["text"] for entry in entries)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Norwegen hat 350 Millionen Dollar zugesagt.", MONDAY),
        ("Norway pledged $350 million.", "Norwegen hat nach der Flut 350 Millionen Dollar zugesagt."),
    ],
)
def test_another_language_gets_a_message_and_no_verdict(text, source):
    checked = check(text, [source])
    assert (checked.verdict, checked.score) == ("not_checked", None)
    assert "multilingual model" in checked.note


def test_a_short_sentence_of_odd_names_is_english():
    assert check("Glupteba exploits Cisco routers.", ["Glupteba exploits MikroTik routers."]).score < 0.5


@pytest.mark.slow
def test_a_multilingual_model_reads_other_languages():
    sources = [
        "Der Damm brach am Montag. Norwegen hat 1.500 Zelte geschickt. Die Schulen bleiben geschlossen."
    ]
    text = "Norwegen schickte Zelte. Die Schulen sind geöffnet. The dam broke. Es kamen 1500 Zelte."
    checked = wherefrom.verify(text, sources, model=choices.MULTILINGUAL_MODEL)
    assert [one.verdict for one in checked] == ["supported", "contradicted", "supported", "supported"]


def test_odd_texts_get_a_verdict():
    long = "The flood " + "and the rain " * 150 + "came."
    assert check(long, ["The flood came."]).verdict != "not_checked"
    assert check("It is so.", ["So."]).score is not None
    assert wherefrom.verify(" \n", DATED, model=SMALL) == []


def test_refutation_ranks_conflicts_first():
    checker = Checker(verdict_settings(model=SMALL))
    claims = map(Claim, ["Norway pledged $9 million.", "Norway gave aid.", "Why?"])
    false, true, question = checker.check(claims, checker.prepare(sentences_of([MONDAY])))
    assert false.refutation > 0.5 > true.refutation
    assert question.refutation is None


def test_support_reads_only_the_given_passages():
    checker, claim = Checker(verdict_settings(model=SMALL)), Claim("Norway pledged $350 million.")
    assert checker.support(claim, [MONDAY]) > 0.5 > checker.support(claim, [FRIDAY])
    assert checker.support(claim, []) == 0


def test_many_sources_are_not_all_embedded(monkeypatch):
    monkeypatch.setattr(searching, "EMBED_ALL", 20)
    monkeypatch.setattr(searching, "EMBED_EACH", 10)
    checker = Checker(verdict_settings(model=SMALL))
    shelf = checker.prepare(sentences_of([*(f"Ward {number} has a park." for number in range(200)), MONDAY]))
    assert np.count_nonzero(shelf.search("Norway pledged $350 billion.").cosine) <= 10
    assert checker.check_one(Claim("Norway pledged $350 billion."), shelf).verdict == "contradicted"


def test_stored_readings_spare_the_model(tmp_path, monkeypatch):
    first = check("Norway pledged $350 billion.", cache=tmp_path)
    monkeypatch.setattr(DebertaEntailer, "probabilities", None)
    assert check("Norway pledged $350 billion.", cache=tmp_path) == first


def test_options(monkeypatch, tmp_path):
    monkeypatch.setenv("WHEREFROM_VERDICT_MODEL", "owner/model")
    assert VerdictOptions().settings()["model"] == "owner/model"
    assert VerdictOptions(fast=True).settings()["model"] == choices.FAST_MODEL
    with pytest.raises(wherefrom.Refusal, match="not a model's name"):
        VerdictOptions(model=str(tmp_path)).settings()
    with pytest.raises(wherefrom.Refusal, match="no other model"):
        VerdictOptions(fast=True, model=SMALL)


@pytest.mark.slow
def test_a_model_of_another_kind_is_refused():
    with pytest.raises(wherefrom.Refusal, match="not an NLI model"):
        Readings("cross-encoder/ms-marco-MiniLM-L6-v2")


@pytest.mark.slow
def test_a_model_of_another_family_runs_in_torch():
    checked = check("Norway pledged $350 billion in aid.", model="cross-encoder/nli-MiniLM2-L6-H768")
    assert checked.verdict == "contradicted"


@pytest.mark.slow
def test_the_int8_graph_reads_as_torch_does():
    folder, _ = hub.locate(SMALL)
    # The long passage reaches the distances that share a row of the position table.
    passages = [FRIDAY, "Norway gave nothing.", "Norway pledged aid. " + FRIDAY * 15]
    ours, theirs = (
        kind(folder).probabilities("Norway pledged aid.", passages)
        for kind in (DebertaEntailer, neural.Entailer)
    )
    assert np.allclose(ours, theirs, atol=0.1)


@pytest.mark.slow
def test_verify_needs_neither_django_nor_torch():
    program = f"""import sys, wherefrom
wherefrom.verify("It rained.", ["Rain fell."], model="{SMALL}")
assert not {{"django", "torch"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", program], check=True)

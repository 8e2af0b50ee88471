import pytest

from jobs.models import Job, Priority, State
from reader.drafts import tasks
from reader.drafts.sharing import share_draft
from tests.reader.drafts.support import EARLY, LATER, DraftApi
from tests.support.jobs import run_jobs


def waiting(api):
    return [sentence["text"] for sentence in api.sentences() if sentence["checking"]]


def test_a_conflicts_figure_is_put_in_and_only_that_sentence_is_checked(owner):
    corrected = owner.sentence("450")["conflicts"][0]["corrected"]
    assert corrected == "The flood damaged 300 homes."
    assert owner.edit("450", corrected)["verdict"] == ""
    assert waiting(owner) == [corrected]
    assert Job.objects.get(state=State.QUEUED).priority == Priority.AWAITED
    run_jobs()
    assert owner.sentence("300")["verdict"] == "supported" and owner.call("get")["open"] == 1


def test_a_sentence_that_leans_on_the_edited_one_is_checked_too(owner):
    owner.edit("Pirates", "Ines Balco is the mayor. She promised a dam.")
    run_jobs()
    owner.edit("Balco", "Tom Reed is the mayor.")
    assert waiting(owner) == ["Tom Reed is the mayor.", "She promised a dam."]
    owner.edit("Pumps", "| Place | Deaths |")
    assert "| Northgate | 7 |" in waiting(owner)


def test_splitting_and_removing_keep_order_and_formatting(owner):
    owner.edit("killed", "One thing happened. Another followed.")
    owner.edit("One thing", "First it rained. Then it poured.")
    owner.edit("450", "")
    text = "First it rained. Then it poured. Another followed. The council opened **the gymnasium** as"
    assert text in owner.download(clean=True) and "450" not in owner.download()


def test_two_tabs_never_overwrite_each_other_and_a_repeat_is_harmless(owner):
    path, seen = f"sentences/{owner.sentence('450')['id']}/", owner.sentence("450")["revision"]
    for _ in ("sent", "sent again"):
        owner.call("patch", path, revision=seen, text="It rained. It poured.")
    assert owner.send("patch", path, revision=seen, text="It snowed.").status_code == 409
    assert owner.send("put", f"{path}decision/", revision=seen, verdict="assessment").status_code == 409
    assert [s["text"] for s in owner.sentences() if s["text"].startswith("It")] == [
        "It rained.",
        "It poured.",
    ]


def test_a_ruling_on_words_that_are_gone_is_dropped(owner, monkeypatch):
    store = tasks._store

    def edit_first(*arguments):
        monkeypatch.undo()
        owner.edit("Ferries", "Aliens landed in Paris.")
        store(*arguments)
        assert owner.sentence("Aliens")["verdict"] == ""

    owner.edit("Pirates", "Ferries stayed in port.")
    monkeypatch.setattr(tasks, "_store", edit_first)
    run_jobs()
    assert owner.sentence("Aliens")["verdict"] == "unsupported"


def test_a_decision_is_a_persons_survives_a_recheck_and_reopens_with_its_sentence(owner):
    pirates = owner.sentence("Pirates")
    bare = owner.send("put", f"sentences/{pirates['id']}/decision/", revision=0, verdict="supported")
    assert bare.status_code == 400 and "reason" in bare.text
    owner.decide("Pirates", "supported", "The curator told me.")
    owner.add_sources(LATER)
    run_jobs()
    decided = owner.sentence("Pirates")
    assert (decided["verdict"], decided["state"], decided["decision"]["by"]) == (
        "unsupported",
        "settled",
        "analyst",
    )
    assert "by analyst" in owner.download() and "The curator told me." in owner.download()
    owner.edit("Pirates", "Pirates stole two submarines.")
    run_jobs()
    reopened = owner.sentence("Pirates")
    assert reopened["decision"]["reopened"] and reopened["state"] == "open"
    assert "The curator told me." not in owner.download()


def test_an_own_assessment_needs_no_reason_and_can_be_withdrawn(owner):
    marked = owner.decide("Pirates", "assessment")
    assert marked["state"] == "settled"
    path = f"sentences/{marked['id']}/decision/?revision={marked['revision']}"
    assert owner.call("delete", path)["state"] == "open"


def test_citations_are_searched_added_and_removed_for_good(owner):
    shelter = owner.sentence("shelter")
    path = f"sentences/{shelter['id']}/citations/"
    for citation in shelter["citations"]:
        left = owner.call("delete", f"{path}{citation['id']}/")
    assert (left["citations"], left["state"]) == ([], "open")
    [found] = owner.call("get", "search/", q="the FERRY in ports")
    assert found["text"] == "Ferries stayed in port."
    owner.call("post", path, source=found["source"], sentence=found["sentence"])
    assert owner.send("post", path, source=found["source"], sentence=999).status_code == 400
    owner.add_sources(LATER)
    run_jobs()
    cited = [(citation["text"], citation["added_by"]) for citation in owner.sentence("shelter")["citations"]]
    assert cited == [("Ferries stayed in port.", "analyst")]


def test_newer_sources_list_what_they_made_outdated_and_can_be_taken_back(owner):
    owner.add_sources(LATER | EARLY)
    run_jobs()
    toll = owner.sentence("killed")
    assert (toll["earlier"], toll["verdict"]) == ("supported", "outdated")
    assert owner.call("get")["notice"] == "Added 1 source. 2 sources were there already."
    assert "The new sources overtake 1 statement" in owner.client.get(f"/drafts/{owner.pk}/").text
    newer = f"sources/{toll['conflicts'][0]['source']}/"
    assert owner.send("patch", newer, date="01/03/2024").status_code == 400
    owner.call("patch", newer, date="2024-02-01")
    run_jobs()
    assert owner.sentence("killed")["verdict"] == "supported"
    owner.call("delete", newer)
    assert owner.sentence("killed")["conflicts"] == []


def test_signing_freezes_what_the_signer_saw(owner, draft, colleague, client_of):
    share_draft(draft, "colleague", "review")
    reviewer = DraftApi(client_of(colleague), draft.pk)
    seen = reviewer.call("get")["clock"]
    owner.edit("450", "The flood damaged 300 homes.")
    assert reviewer.send("post", "sign/", clock=reviewer.call("get")["clock"]).status_code == 400
    run_jobs()
    assert reviewer.send("post", "sign/", clock=seen).status_code == 409
    signed = reviewer.sign("Fit to send.")
    assert reviewer.sign("Fit to send.") == signed
    assert (signed["by"], signed["open"], len(signed["sources"])) == ("colleague", 1, 2)
    assert signed["checker"]["revision"] and "signed off by colleague" in owner.download()

    owner.edit("300", "Nothing was damaged.")
    owner.call("delete", f"sources/{signed['sources'][0]['id']}/")
    run_jobs()
    assert owner.call("get", f"versions/{signed['number']}/") == signed
    assert "signed off" not in owner.download() and "300 homes" in owner.download(version=signed["number"])
    query = {"version": signed["number"], "sentence": owner.sentence("Nothing")["id"]}
    assert "<mark" in owner.client.get(f"/drafts/{owner.pk}/panels/sentence/", query).text


def test_restoring_loses_nothing(owner):
    original = [sentence["text"] for sentence in owner.sentences()]
    owner.edit("450", "It rained. It poured.")
    owner.edit("Pirates", "")
    edited = [sentence["text"] for sentence in owner.sentences()]
    for number, texts in ((1, original), (1, original), (2, edited)):
        owner.call("post", f"versions/{number}/restore/")
        run_jobs()
        assert [(s["text"], bool(s["verdict"])) for s in owner.sentences()] == [
            (text, True) for text in texts
        ]
    assert owner.call("get", "versions/")["count"] == 3


@pytest.mark.parametrize(("words", "text"), [("Northgate", "| one |"), ("450", "a\0b"), ("450", "x " * 3000)])
def test_a_bad_edit_changes_nothing(owner, words, text):
    before = owner.sentence(words)
    assert owner.send("patch", f"sentences/{before['id']}/", revision=0, text=text).status_code == 400
    assert owner.sentence(words) == before


def test_what_people_type_stays_text(owner):
    attack = '<img src=x onerror="alert(1)">'
    sentence = owner.edit("Pirates", f"Look at {attack} now.")
    owner.decide("Look", "unsupported", attack)
    owner.call("patch", title=attack)
    owner.add_sources({f"{attack.replace('/', '')}.txt": f"Look at {attack} now."})
    run_jobs()
    owner.sign(attack)
    panels = (
        f"panels/{name}/" for name in ("sentence", "search", "decision", "sources", "versions", "signing")
    )
    for path in ("", "versions/2/", "changes/", "download.html", *panels):
        page = owner.client.get(f"/drafts/{owner.pk}/{path}", {"sentence": sentence["id"]}).text
        assert "&lt;img" in page and "<img src=x" not in page.replace(f'"title": "{attack[:10]}', ""), path

"""Random drafts, randomly edited and judged, must read back as the edits say. More: DRAFT_SEEDS=5000."""

import os
import random
import re
from contextlib import suppress
from dataclasses import replace
from html import escape
from itertools import count

import pytest
from lxml import etree, html

from tests.writing.drafts import (
    BY,
    OWN_NOTE,
    RIVAL,
    SOURCE,
    assert_sound,
    field,
    found_in,
    handed_in,
    parts_of,
    run,
    table,
    text_box,
    word_file,
    zipped,
)
from wherefrom.errors import Refusal
from wherefrom.writing.building import cell_spans
from wherefrom.writing.editing import edited_blocks, reworded, unedited
from wherefrom.writing.handing import hand_in
from wherefrom.writing.manuscripts import from_json, read_manuscript, to_json
from wherefrom.writing.records import CurrentSentence

SEEDS = range(int(os.environ.get("DRAFT_SEEDS", 40)))
WORDS = ["toll", "rose", "15", "$350", "million", "the", "river", "naïve", "洪水", "😀", "a&b", "x<y", "(so)"]
SIGNS = ["*", "_", "[1]", "#", "1.", "`", "\\", "-", "!", "<b>", "~~", "&amp;", ":"]
LOOKS = ["", "", "<w:b/>", "<w:i/>", "<w:b/><w:i/>", '<w:u w:val="single"/>', "<w:vanish/>", "<w:strike/>"]


def phrase(chance, signs=SIGNS):
    words = chance.choices(WORDS * 3 + signs, k=chance.randint(1, 4))
    return " ".join(words) + chance.choice([" ", " ", "", ". Then ", ". The ", ".", "? It "])


def word_content(chance, ids, depth=0):
    def plain():
        return run(escape(phrase(chance)), chance.choice(LOOKS))

    def inner():
        return word_content(chance, ids, depth + 1) if depth < 2 else plain()

    def marked(start, end):
        key = next(ids)
        return f'<w:{start} w:id="{key}" w:name="b{key}"/>{inner()}<w:{end} w:id="{key}"/>'

    def control(settings):
        return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{inner()}</w:sdtContent></w:sdt>"

    kinds = [
        *[plain] * 10,
        lambda: f'<w:ins w:id="{next(ids)}" {BY}>{plain()}{plain()}</w:ins>',
        lambda: f'<w:del w:id="{next(ids)}" {BY}><w:r><w:delText>old words</w:delText></w:r></w:del>',
        lambda: f'<w:hyperlink r:id="LINK">{plain()}{plain()}</w:hyperlink>',
        lambda: control(chance.choice(["", "<w:text/>"])),
        lambda: f'<w:fldSimple w:instr="DATE">{plain()}</w:fldSimple>',
        lambda: field("REF b", inner()),
        lambda: marked("bookmarkStart", "bookmarkEnd"),
        lambda: "<w:r><w:t>one</w:t><w:tab/><w:t>two. Three</w:t><w:br/><w:noBreakHyphen/><w:t/></w:r>",
        lambda: run("7", '<w:vertAlign w:val="superscript"/>'),
        lambda: run("it was", f'<w:b/><w:rPrChange w:id="{next(ids)}" {BY}><w:rPr/></w:rPrChange>'),
        lambda: "<m:oMath><m:r><m:t>x+y=3</m:t></m:r></m:oMath>",
        lambda: text_box(escape(phrase(chance))) if not depth else "",
    ]
    return "".join(chance.choice(kinds)() for _ in range(chance.randint(1, 3 if depth else 6)))


def random_word(chance):
    ids = count(100)

    def cell():
        return chance.choice(["", run("12"), run("China"), word_content(chance, ids, 2)])

    def block():
        if chance.random() < 0.25:
            return table(*([cell() for _ in range(2)] for _ in range(chance.randint(1, 3))))
        gone = f'<w:rPr><w:del w:id="{next(ids)}" {BY}/></w:rPr>'
        look = chance.choice(
            ["", "", "", '<w:pStyle w:val="Heading1"/>', '<w:pStyle w:val="ListParagraph"/>', gone]
        )
        return f"<w:pPr>{look}</w:pPr>{word_content(chance, ids)}"

    blocks = [block() for _ in range(chance.randint(1, 4))]
    blocks.insert(chance.randint(0, len(blocks)), run("It is so.") + OWN_NOTE + word_content(chance, ids))
    # A paragraph that runs on into a table would meet the next one, with its text boxes, if the table went.
    spaced = (one for block in blocks for one in ([run("-"), block] if "<w:tbl>" in block else [block]))
    return word_file(*spaced, "")


def random_markdown(chance):
    def words():
        return phrase(chance, ["\\*", "&amp;", "a_b", "!"])

    def line():
        shapes = ["{} "] * 6 + [
            "**{}** ",
            "_{}_ ",
            "[{}](https://a.org/x_(y)) ",
            "`{}` ",
            "{}[^n] ",
            "~~{}~~ ",
        ]
        shapes += ["![{}](p.png) ", "<u>{}</u> ", "**a _{}_ b** ", "<https://a.org> {} ", "{} <!-- c --> "]
        return "".join(
            chance.choice(shapes).format(words().strip()) for _ in range(chance.randint(1, 4))
        ).strip()

    shapes = [
        "{}",
        "{}\n{}",
        "{}  \n{}",
        "## {}",
        "- {}\n- {}",
        "1. {}\n    - {}\n2. Last one.",
        "> {}\n> {}",
    ]
    shapes += ["| A | B |\n|---|---|\n| {} | {} |", "```\n{}\n{}\n```", "- {}\n\n  {}", "Title\n-----", "***"]
    blocks = [chance.choice(shapes).format(line(), line()) for _ in range(chance.randint(1, 4))]
    return ("\n\n".join(["It is so.", *blocks, "[^n]: A note."]) + "\n").encode()


def random_edit(chance, text):
    if text.startswith("| "):
        cells = (chance.choice([text[start:end], phrase(chance), ""]) for start, end in cell_spans(text))
        return "| " + " | ".join(cells) + " |"
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randint(0, len(tokens))
        tokens[at : at + chance.randint(0, 3)] = [chance.choice(["", phrase(chance)])]
    return "".join(tokens)


def random_work(chance, manuscript):
    sentences = []
    for one in unedited(manuscript):
        typed = chance.choice([None, None, "", random_edit(chance, one.text), random_edit(chance, one.text)])
        for text in [one.text] if typed is None else reworded(manuscript, one.original, typed):
            verdict = chance.choice(["supported", "contradicted", "not_checked"])
            conflicts = (RIVAL,) * (verdict == "contradicted")
            sentences.append(CurrentSentence(one.original, text, verdict, (SOURCE,), conflicts))
    return sentences


def letters(texts):
    """Without what a format writes in its own way. A raised 7 is a note's mark or a power, by its place."""
    return re.sub(r"[\s|¦7⁷]|\[Picture[^\]]*\]", "", "".join(texts))


def read_back(data, name):
    try:
        return letters(block.text for block in read_manuscript(data, name).blocks)
    except Refusal as refusal:
        assert "holds no text" in str(refusal)
        return ""


def prepared(seed, make, name):
    chance = random.Random(seed)
    data = make(chance)
    manuscript = read_manuscript(data, name)
    assert from_json(to_json(manuscript)) == manuscript
    sentences = random_work(chance, manuscript)
    blocks = edited_blocks(manuscript, sentences)
    placed = [one.block.text[start:end].split() for one in blocks for _, start, end in one.sentences]
    assert list(map(letters, placed)) == [letters(one.text) for one in sentences]
    return data, manuscript, sentences, letters(one.block.text for one in blocks)


def tally(sentences, verdict):
    return sum(one.verdict == verdict for one in sentences)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_word_file_comes_back_with_the_edits_and_notes(seed):
    data, manuscript, sentences, wanted = prepared(seed, random_word, "a.docx")
    result = hand_in(manuscript, data, sentences, "docx")
    assert_sound(result)
    assert read_back(result, "a.docx") == wanted
    assert len(found_in(result, "footnotes", "//w:t[contains(., 'Automatic')]")) == tally(
        sentences, "supported"
    )
    assert len(found_in(result, "comments", "w:comment")) == tally(sentences, "contradicted")
    for kept in ("//w:delText/text()", "//w:bookmarkStart/@w:name"):
        assert sorted(found_in(result, "document", kept)) == sorted(found_in(data, "document", kept))
    assert not found_in(result, "document", "//w:ins//w:footnoteReference")

    unchanged = [replace(one, verdict="supported", citations=(SOURCE,)) for one in unedited(manuscript)]
    assert read_manuscript(hand_in(manuscript, data, unchanged, "docx"), "a.docx") == manuscript
    assert read_back(hand_in(manuscript, data, sentences, "md"), "a.md") == wanted
    page = html.fromstring(hand_in(manuscript, data, sentences, "html"))
    assert len(page.xpath("//main//a[@class='mark']")) == len(sentences) - tally(sentences, "not_checked")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_markdown_file_comes_back_with_the_edits_and_notes(seed):
    data, manuscript, sentences, wanted = prepared(seed, random_markdown, "a.md")
    result = hand_in(manuscript, data, sentences, "md")
    assert read_back(result, "a.md") == wanted
    assert result.count(b"[^source-") == 2 * tally(sentences, "supported")

    quiet = [replace(one, verdict="not_checked") for one in unedited(manuscript)]
    assert hand_in(manuscript, data, quiet, "md") == data
    unchanged = [replace(one, verdict="supported", citations=(SOURCE,)) for one in quiet]
    assert (
        read_manuscript(hand_in(manuscript, data, unchanged, "md"), "a.md").sentences == manuscript.sentences
    )
    as_word = hand_in(manuscript, data, sentences, "docx")
    assert_sound(as_word)
    assert read_back(as_word, "a.docx") == wanted


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_damaged_word_file_is_handed_back_or_refused(seed):
    chance = random.Random(seed)
    parts = parts_of(handed_in(random_word(chance), "a.docx", "docx", {}, ["It is"], list("tr$(")))
    for name in chance.sample(sorted(parts), 3):
        root = etree.fromstring(parts[name])
        for element in chance.choices(list(root.iter()), k=3):
            parent = element.getparent()
            if element.attrib and chance.random() < 0.6:
                element.set(chance.choice(element.keys()), chance.choice(["", "-1", "9" * 5000, "²", "../x"]))
            elif parent is not None:
                parent[parent.index(element) : parent.index(element) + 1] = chance.choice([[], list(element)])
        parts[name] = etree.tostring(root)
    parts.pop(chance.choice([*parts, *[""] * 10]), None)
    with suppress(Refusal):
        manuscript = read_manuscript(data := zipped(parts), "a.docx")
        sentences = random_work(chance, manuscript)
        assert hand_in(manuscript, data, sentences, "html") and hand_in(manuscript, data, sentences, "md")
        result = hand_in(manuscript, data, sentences, "docx", clean=chance.random() < 0.3)
        assert all(etree.fromstring(xml) is not None for xml in parts_of(result).values())

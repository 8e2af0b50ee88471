"""Two ends of English sentences that `sentencex` misses: after "U.K.", and before the next item of a list."""

import re
from collections.abc import Iterator

VERB = (
    r"(?:is|are|was|were|has|have|had|will|would|can|could|may|might|must|should|did|do|does|says?|said|told"
    r"|fell|rose|found|made|took|came|went|began|saw|met|left|sold|held|gave|got|lost|won|grew|flew|fled|ran"
    r"|sent|spent|paid|kept|knew|think|thought|believe|remains?|expects?|[a-z]{3,}ed)\b"
)
# A verb in the present looks like a plural, so it needs a subject before it and an object after it.
HAS_VERB = re.compile(
    rf" {VERB}|\b(?:\w+ [a-z]+|It|He|She) [a-z]{{3,}}s (?:(?:to|the|an?|in|on|for|with|from) |[A-Z])"
)
# With a preposition and "the", a country is more likely a place than the start of a name.
ABBREVIATION = re.compile(
    r"\.(?:(?<=[A-Z]\.[A-Z]\.)|(?<= Ltd\.)|(?<= Inc\.)|(?<= Corp\.)|(?<= Bros\.))"
    rf"(?=\s+([A-Z][a-z]+)(?:,|(?: (?!who|which|that|and|or|to|as|when|after|before)[a-z]+){{0,2}}? {VERB}))"
)
AS_NOUN = re.compile(
    r"(?:\b(?:in|to|from|across|outside|into|for|of|with|and|or|throughout|left|leave|enter|entered) "
    r"(?:the (?:[A-Z]\.){2,4}|D\.C\.|L\.A\.)|, D\.C\.|[a-z]\.)$"
)
# What goes on a name: "the U.S. Navy", "Acme Inc. Chairman".
INSTITUTION = re.compile(
    r"Academy|Administration|Agency|Ambassador|Army|Assembly|Attorney|Bank|Border|Bureau|Cabinet|Capitol|"
    r"Census|Center|Centers|Centre|Chairman|Championships|Charter|Commission|Committee|Conference|Congress|"
    r"Constitution|Consulate|Convention|Council|Court|Courts|Customs|Department|District|Dollar|Embassy|"
    r"Fed|Forces|Government|Governments|House|Institute|Institutes|Marine|Marines|Marshals|Midwest|"
    r"Military|Mint|Mission|Nationals|Navy|Northeast|Northwest|Office|Open|Parliament|Presidency|President|"
    r"Rangers|Representatives|Secretariat|Secretary|Senate|Senator|Senators|Service|South|Southeast|"
    r"Southwest|State|States|Steel|Treasury|West|Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"
)
OPENS_SENTENCE = re.compile(r"[A-Z][a-z]+ly|However|Meanwhile|Later|Earlier|Instead|Still|Today|Overall")
FIRST_ITEM = re.compile(r"((?:[•⁃] ?)?)(\d\d?|[a-h])(\.\)?|\)) (?=[A-Z])")
# A number after one of these belongs to its sentence: "Go to step 2. Then wait."
COUNTED = re.compile(
    r"(?:[\d,(-]|\b(?:[A-Z]\w*|to|of|in|on|at|by|is|was|were|are|be|and|or|than|from|about|only|step|page|line"
    r"|section|chapter|part|table|figure|version|level|phase|stage|day|week|age|number|row|column|option))$"
)


def stops_after_abbreviations(text: str) -> Iterator[int]:
    """An abbreviation ends a sentence where a whole clause stands on either side of it."""
    for found in ABBREVIATION.finditer(text):
        word, stop = found[1], found.end()
        clause = re.split(
            r"[a-z]{2}[.!?] |[;:] | (?:that|when|after|because) ", text[max(stop - 200, 0) : stop]
        )[-1]
        is_aside = text[found.end(1) : found.end(1) + 1] == "," and not OPENS_SENTENCE.fullmatch(word)
        if (
            not (is_aside or INSTITUTION.fullmatch(word))
            and AS_NOUN.search(clause)
            and HAS_VERB.search(clause)
        ):
            yield stop


def item_starts(text: str) -> Iterator[int]:
    """Where the later items begin, if a list has lost its line breaks: "1. Mix it 2. Bake it"."""
    first = FIRST_ITEM.match(text)
    if first is None:
        return
    (bullet, label, close), position = first.groups(), first.end()
    while True:
        label = str(int(label) + 1) if label.isdecimal() else chr(ord(label) + 1)
        found = re.compile(rf"(?<=\s){re.escape(bullet + label + close)} (?=[A-Z])").search(text, position)
        before = text[position : found.start()].rstrip() if found else ""
        if not (found and before) or (not bullet and COUNTED.search(before[-30:])):
            return
        yield found.start()
        position = found.end()

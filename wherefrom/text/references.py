"""Names, and the pronouns that stand for them. English only, and by rule of thumb."""

from collections.abc import Sequence

import regex

from wherefrom.text.figures import Figure, figures
from wherefrom.text.terms import STOP_WORDS

_LEANS = regex.compile(
    r"\W*(?:\S+\s+){0,3}?(?:he|she|it|they|his|her|its|their|this|these|those|such)\b"
    r"|\W*(?:that|but|however|instead|both)\b|.*\b(?:he|she|they) (?:said|says|added|told|wrote)\b",
    regex.IGNORECASE,
)
_CAPITAL = r"(?:(?:\p{Lu}\.){2,}|\p{Lu}[\p{L}\p{M}\d]*(?:-[\p{L}\d]+)*)"
_NAME = regex.compile(rf"(?<![\w.-]){_CAPITAL}(?: (?:(?:of|de|van|von|al|bin) )?{_CAPITAL}){{0,6}}")
_OPENING = r"(?:(?:In|On|At|By|As|After|Later|Then|However|Meanwhile|According|Also)\b[^,]{0,40}, )?"
_PRONOUN = regex.compile(rf"{_OPENING}(?i:(he|she|it|they)|(his|her|its|their))(?= )")
# "It is likely that" and "it rained" point to nothing.
_EMPTY_IT = regex.compile(
    r"it (?:(?:is|was|remains|seems|appears|has been|\w+ be)(?: \w+){0,3}"
    r" (?:that|whether|if|how|why|who|when)"
    r"|(?:is|was)(?: \w+)? (?:important|necessary|possible|hard|difficult|easy|best|worth|time|essential)"
    r"|(?:rain|snow|take|took|depend)\w*)\b",
    regex.IGNORECASE,
)
_VERBS = """is are was were has have had will would can could may might must did does do said says told took
    made gave came went won lost left met led held found began became got rose fell grew sent spent paid sold
    built bought brought wrote spoke ran hit put set cut laid saw struck broke chose drew flew kept stood
    withdrew knew threw shot taught fought caught thought slept sank shut spread stole fled hid understood
    also now"""
_PAST_OR_LISTED = rf"(?:{'|'.join(_VERBS.split())}|[a-z]{{2,}}ed)\b"
# A word in -s after a name is a verb ("Acme sells"), unless a verb follows it ("British sailors were").
VERB = regex.compile(
    rf"\b(?:{_PAST_OR_LISTED}|(?<=\p{{Lu}}\w+ )(?<!The )[a-z]{{2,}}[^\Ws]s\b(?! {_PAST_OR_LISTED}))"
)
_SUBJECT = regex.compile(rf"{_OPENING}(.{{2,80}}?)(?:,| \(| (?={VERB.pattern}))")


def leans_back(sentence: str) -> bool:
    """Whether it can only be understood with the sentence before it."""
    return bool(_LEANS.match(sentence))


def names(text: str) -> list[Figure]:
    """Runs of capitalised words. The first word of a sentence counts, since it is often the subject."""
    taken, found = figures(text), []
    for name in _NAME.finditer(text):
        start, end = name.span()
        first = name[0].split()[0]
        if first.istitle() and first.lower() in STOP_WORDS:
            start += len(first) + 1
        if start < end - 1 and not any(one.start < end and start < one.end for one in taken):
            found.append(Figure(start, end, text[start:end], "name", key=(text[start:end].casefold(),)))
    return found


def resolved(sentence: str, before: Sequence[str]) -> str:
    """The sentence with its opening pronoun replaced by the last subject that was named."""
    pronoun = _PRONOUN.match(sentence)
    if not pronoun or _EMPTY_IT.match(sentence, pronoun.start(pronoun.lastindex)):
        return sentence
    word, (start, end) = pronoun[pronoun.lastindex].lower(), pronoun.span(pronoun.lastindex)
    earlier = next((text for text in reversed(before) if not _PRONOUN.match(text)), "")
    if not (subject := _antecedent(word, earlier)):
        return sentence
    if pronoun[2]:
        subject += "'" if subject.endswith("s") else "'s"
    return sentence[:start] + subject + sentence[end:]


def _antecedent(pronoun: str, sentence: str) -> str:
    """Nothing, if the subject does not fit the pronoun: a wrong guess would make a true statement false."""
    if not (found := _SUBJECT.match(sentence)):
        return ""
    subject = found[1]
    head = regex.split(r" (?:of|from|in|at|on|for|with|by) ", subject)[0]
    last = head.split()[-1]
    plural = " and " in subject or regex.search(
        r"[a-z][^\Wsui]s$|(?i:people|police|men|children|personnel)$", last
    )
    if pronoun in ("they", "their"):
        return subject if plural else ""
    if pronoun in ("it", "its"):
        return "" if plural and last.islower() else subject
    is_person = last[0].isupper() and not (plural and head == last) and " and " not in subject
    return head if is_person else ""

"""Telling "I don't know" from a statement. English only, and by rule of thumb."""

import re
from collections.abc import Sequence

from wherefrom.evidence.verdicts.claims import claims_something, plain
from wherefrom.evidence.verdicts.records import Claim

_GIVEN = r"(?:provided|given|retrieved|available|supplied|above|following|search|cited)"
_MATERIAL = (
    rf"(?:(?:(?:the|these|this|those|your|my) (?:{_GIVEN} )?|{_GIVEN} )"
    r"(?:contexts?|passages?|documents?|sources?|excerpts?|snippets?|texts?|information|knowledge base)"
    rf"|(?:the )?{_GIVEN} (?:results?|materials?|data|articles?|content))"
    rf"(?: (?:that )?(?:you |I have |I was )?{_GIVEN}(?: to me| here)?)?"
)
_ANYWHERE = rf"(?:{_MATERIAL}|context)"
_OPENING = (
    r"(?:(?:(?:i'm|i am) (?:\w+ )?(?:sorry|afraid)|sorry|(?:my )?apologies"
    r"|i apologi[sz]e(?: for [\w ]{1,30})?"
    r"|answer:|unfortunately|however|therefore|thus|so|honestly|hmm|note that|as an ai[\w ]{0,20}"
    rf"|(?:based|going) (?:\w+ )?on {_MATERIAL}|(?:according to|from|given|with|in) {_MATERIAL}"
    r"|without [^,]{1,120},)[,:]? (?:but |that )?){0,3}"
)
_NOT = r"(?:do not|don't|does not|doesn't|did not|didn't)"
_CANNOT = (
    r"(?:can ?not|can't|could not|couldn't|won't be able to|(?:am |was )?(?:unable|not able|n't able) to)"
)
_TELL = r"(?:answer|say|tell|find|determine|provide|give|confirm|verify|help|assist|locate|offer|identify)"
_FACTS = r"(?:information|details?|context|data|mention|answers?)"
_DECLINES = re.compile(
    rf"[*_( ]*{_OPENING}(?:"
    rf"i (?:\w+ly |just )?{_NOT} know|(?:i )?have no idea|no idea\W*$"
    r"|(?:i'm|i am) (?:not sure|not certain|unsure)"
    rf"|i (?:{_NOT} (?:have|see)|have no|found no|lack) (?:[\w-]+ ){{0,4}}(?:{_FACTS}|access|knowledge)"
    rf"|(?:i|i'm|i wasn't able to) (?:{_CANNOT} |(?<=able to ))(?:\w+ly )?{_TELL}\b"
    r"(?! but| enough good| you how (?:important|much I))|i (?:must|have to) decline"
    rf"|{_MATERIAL} (?:{_NOT} (?:\w+ly |seem to |appear to )?"
    r"(?:say|mention|contain|provide|include|specify|state|address|answer|cover|discuss"
    r"|give|offer|indicate|have)"
    rf"|(?:contains?|provides?|gives?|has|have|makes?) no (?:\w+ )?{_FACTS}"
    r"|(?:is|are) (?:insufficient|not enough|silent))"
    rf"|none of {_MATERIAL} (?:says?|mentions?|contains?|provides?|address(?:es)?|answers?|discuss(?:es)?)"
    r"|(?:there(?:'s| is| was)(?: not|n't) (?:enough|sufficient)"
    r"|there is insufficient|not enough|insufficient) (?:information|context)"
    rf"|(?:there(?:'s| is) )?no (?:\w+ )?{_FACTS}\b.{{0,150}}\b(?:in|from|within) {_MATERIAL}\W*$"
    r"|no (?:relevant )?(?:answer|information|results?|documents?)(?: (?:is|was|were))?"
    r"(?: (?:found|available|provided))?\W*$"
    r"|(?:it is |it's )(?:not possible|impossible) to answer"
    r"|(?:it is |it's )(?:unclear|not clear|not possible|impossible)\b"
    rf".{{0,150}} (?:from|based on) {_MATERIAL}"
    rf"|(?:the answer is |(?:this|that|the) information is )?not "
    rf"(?:(?:found|mentioned|specified|stated|provided|available)(?: in {_ANYWHERE})?|in {_ANYWHERE})\W*$"
    r"|(?:this|that|the|your) question (?:cannot|can't) be answered|(?:cannot|unable to) (?:be )?answer"
    r"|(?:n/a|unanswerable|unknown|idk|we don't know|empty response)\W*$"
    rf"|[^,;]{{1,150}} (?:(?:is|are|was|were)(?: not|n't)|(?:cannot|can't) be) (?:\w+ly )?"
    r"(?:mentioned|provided|specified|stated|found|determined|answered|available|given|apparent|clear|covered)"
    rf" (?:in|from|by|within|based on) {_MATERIAL}\W*$"
    rf")|(?:based|going) (?:\w+ )?on {_MATERIAL}, (?:it is|it's) (?:not possible|impossible) to {_TELL}",
    re.IGNORECASE,
)
# What refusals go on to say.
_ASIDE = re.compile(
    r"\W*(?:(?:(?:i'm|i am) )?sorry\W*$|i apologi[sz]e|please\b|if you (?:can|could|have|provide|need|give)\b"
    r"|i(?: would|'d)? (?:recommend|suggest|be happy|be glad)|i(?:'m| am) (?:happy|here) to"
    r"|(?:for [^,]{1,60}, )?you (?:may|might|could|can|should|would) (?:want to |wish to |need to )?"
    r"(?:consult|check|try|ask|contact|refer|search)|(?:try|consider) (?:rephras|ask|consult|search)"
    rf"|(?:instead, )?(?:they|it|{_MATERIAL}) (?:\w+ly )?(?:discuss(?:es)?|focus(?:es)? on|talks? about)\b"
    rf"|{_MATERIAL} (?:is|are) (?:\w+ly )?about\b)",
    re.IGNORECASE,
)
_TURN = re.compile(r"(?:,? (?:but|although|though)|[,;] however|;| [—–-]|—),? ?(?=\w)", re.IGNORECASE)
_HEDGE = re.compile(
    rf"(?:(?:it|they|{_MATERIAL}) (?:do |does )?(?:says?|states?|mentions?|notes?)"
    r"|i (?:do )?(?:think|believe|know)) (?:that )?",
    re.IGNORECASE,
)


def declines(sentence: str) -> bool:
    """Whether it says that the system cannot answer, and nothing more."""
    return claim_start(sentence) is None


def claim_start(sentence: str) -> int | None:
    """Where its claim begins, which "I don't know, but" must not hide. None if it only declines."""
    sentence = sentence.replace("’", "'")
    if not (found := _DECLINES.match(plain(sentence))):
        return 0
    for turn in _TURN.finditer(sentence, max(found.end() - 1, 0)):
        rest = sentence[turn.end() :]
        if not (_DECLINES.match(rest) or _ASIDE.match(rest)):
            hedge = _HEDGE.match(sentence, turn.end())
            return hedge.end() if hedge else turn.end()
    return None


def claim_starts(claims: Sequence[Claim]) -> list[int | None]:
    """`claim_start` for each sentence of an answer. All of a refusal declines, its asides too."""
    starts = [claim_start(claim.text) for claim in claims]
    if None in starts and all(
        start is None or is_aside(claim.text) or not claims_something(claim)
        for claim, start in zip(claims, starts, strict=True)
    ):
        starts = [None] * len(starts)
    return starts


def is_aside(sentence: str) -> bool:
    """An apology or a pointer elsewhere. Beside nothing but "I don't know", it is part of the refusal."""
    return bool(_ASIDE.match(plain(sentence.replace("’", "'"))))

"""Telling prose from the unmarked headings, code and page furniture around it."""

import re

from wherefrom.text.blocks import LIST_MARKER, WORD, is_terminated

LINK_TARGET = re.compile(r"\]\([^()\s]{0,500}(?:\s\"[^\"]{0,200}\")?\)")
# Each pattern starts a sentence, so that news about cookies or copyright is still news.
BOILERPLATE = re.compile(
    r"""[\W_]{0,4}(?:
      (?:figure|fig\.?|table|image|photo|screenshot)\ ?\d{1,3}[a-z]?\W{0,2}\ ?[:.–-]
    | (?:photo|image|picture|video)(?:\ credit|\ caption|\ copyright|\ source)?s?\ ?:
    | (?:image|media)\ (?:caption|copyright|playback)\b
    | (?:copyright\ (?:©|\(c\)|\d{4})|all\ rights\ reserved|this\ material\ may\ not\ be)
    | (?:advertisement|sponsored\ content|story\ continues\ below|continue\ reading)\W*$
    | (?:read\ (?:more|also|next)|related(?:\ \w+)?|see\ also|more|watch|tags)\ ?:
    | (?:click|tap)\ here|skip\ to\ (?:main\ )?content|enlarge\ this\ image|toggle\ caption
    | (?:sign\ up|subscribe)\ (?:for|to|now|today|here)\b|thanks?\ (?:you\ )?for\ subscribing
    | share\ (?:this|on)\b|follow\ (?:us|me|@?\w+(?:\ \w+)?)\ on\ (?:twitter|facebook|instagram)
    | (?:we|this\ (?:web)?site)\ uses?\ cookies|please\ enable\ (?:javascript|cookies)
    | breaking\ news\ emails|get\ (?:the\ latest|breaking\ news)\b
    | (?:last\ )?(?:updated|published|posted)(?:\ by\b|\ ?:|\ (?:on\ |at\ )?\d)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
ONLY_MEDIA = re.compile(r"[*_]*(?:©.*|\[?!\[.*\)|\[[^\]]*\]\(\S*\)|(?:https?://|www\.)\S+)[*_]*$")
CODE_SIGNS = re.compile(r"[{};]$|^[$<{}]|[A-Za-z]:\\|&&|==|\w\(\)|\b[0-9a-fA-F]{32}|\w=\S|\[\.\]")
INNER_FULL_STOP = re.compile(r"[a-z]{4}\. ")
LONGEST_HEADING = 120


def is_boilerplate(sentence: str) -> bool:
    if BOILERPLATE.match(sentence) or ONLY_MEDIA.match(sentence):
        return True
    return not sentence[0].isalnum() and not any(map(str.isalnum, sentence))


def is_code(block: str) -> bool:
    """Commands, paths, hashes and addresses: no full stop, and mostly not words."""
    if is_terminated(block[-10:]):
        return False
    marker = LIST_MARKER.match(block)
    sample = LINK_TARGET.sub("", block[marker.end() if marker else 0 :][:1000])
    tokens, words = sample.split(), WORD.findall(sample)
    if len(tokens) == 1:
        return not words and sample.isascii() and not ONLY_MEDIA.match(block)
    return sum(map(len, words)) < 0.5 * sum(map(len, tokens)) and bool(CODE_SIGNS.search(sample))


def is_heading(block: str, before_sentences: bool) -> bool:
    """A short line without a full stop, in a document whose sentences have them."""
    if len(block) > LONGEST_HEADING or is_terminated(block):
        return False
    words = len(block.split())
    if words > 8 and INNER_FULL_STOP.search(block):
        return False
    if block.rstrip("*").endswith((":", ",", ";", "：")):
        return words <= 3
    return words <= 6 or before_sentences

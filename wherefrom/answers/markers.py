"""Finding an answer's citation markers, and telling them from code, years and lists of numbers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from wherefrom.answers.records import RetrievedPassage

LONGEST_RANGE = 100
_URL = r"<?((?:[^()\s<>]|\([^()\s]{0,200}\)){1,2000}+)>?(?:\s+\"[^\"\n]{0,300}\")?"
_CANDIDATE = re.compile(
    r"(?P<code>(?ms:^[ \t]*+(?P<fence>```|~~~)[^`\n]*+\n.*?(?:^[ \t]*+(?P=fence)|\Z))"
    r"|```[^\n]{1,500}?```|``[^\n]{1,500}?``|`[^`\n]{1,500}`|!\[[^\[\]\n]{0,300}\]\()"
    rf"|\[(?P<label>\[[^\[\]\n]{{1,40}}\]|[^\[\]\n]{{1,300}})\]\({_URL}\)"
    r"|\[\[(?P<double>[^\[\]\n]{1,200})\]\]|\\?[\[【［](?P<inside>[^\[\]【】［］\n]{1,400}?)\\?[\]】］]"
)
_URL_GROUP = 4
_WORD = r"(?:sources?|doc(?:ument)?s?|passages?|ref(?:erence)?s?|context|cite|citation|chunk|id)"
_NUMBERS = re.compile(
    rf"(?:{_WORD}[ _:#]{{0,2}})?[#^]?(\d{{1,9}})\^?(?: ?[-–—] ?\^?(\d{{1,9}}))?", re.IGNORECASE
)
_ONLY_POINTS = re.compile(rf"{_WORD}|link|https?://\S+|[\w-]+(?:\.[\w-]+)*\.[a-z]{{2,4}}", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;，、；]\s*(?:and )?| and | & ")
_PAGE = re.compile(r"(?<=\d),? (?:pp?\.|pages?) ?\d+(?:[-–]\d+)?")
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w.$]*$")
_VARIABLE = re.compile(
    r"[a-z]|arr|args|argv|nums|lst|xs|vec|buf|dp|i?loc|.*[_$].*|[a-z]{2,}[A-Z][a-z]+\w*"
    r"|[a-z]\w*\.(?!(?:com|org|net|gov|edu|io|js|uk)$)[a-z]{3,}"
)
_CODE_FOLLOWS = re.compile(r"(?:\[\w{1,3}\])*+\s?(?:[-+*/]?=|[+*/<>] )|\.[a-z_]+\(|\[(?:0\]|['\"])")
_VALUE_FOLLOWS = re.compile(r"(?:=|\b(?:the|an?) (?:interval|list|array|vector|tuple)|\bthe range) ?$")
_IN_EXPRESSION = re.compile(r"(?:\b[a-z_]\w* ?= ?|[a-z_]\()[A-Za-z_][\w.]*$")
# What looks like a variable in "5 g", "$5" and "vitamin D".
_NO_VARIABLE = re.compile(
    r"(?:\d [a-z]|\$\d[\w.]*|(?i:vitamins?|hepatitis|influenza|type|group|class|phase|plan) [A-Z])$"
)
_LINK_OR_END = re.compile(r"[ \t]*(?:$|\n|[,;]? ?\[)")
_SENTENCE_ENDED = re.compile(r"\w[\"”’)*]{0,2}[.!?。][\"”’)*]{0,2} ?$")
_NEEDS_OBJECT = re.compile(
    r"\b(?:an?|the|this|its|their|by|in|on|at|to|of|from|with|for|as|per|and|or|is|are|was|were|see|read"
    r"|says?|said|called|named|visit)\W*$",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(r"(?:\[\d{1,3}\])*+ +[a-z]")


class Marker(NamedTuple):
    """`kept` is what stays in the text: the words of a link."""

    start: int
    end: int
    cited: tuple[int, ...]
    bad: tuple[str, ...]
    kept: str = ""


class PassageNames:
    """The place of each passage, by what a marker may call it."""

    def __init__(self, passages: Sequence[RetrievedPassage]) -> None:
        # Chunks of one document may share its id or its address, and are then cited together.
        self.ids: dict[str, list[int]] = {}
        self.urls: dict[str, list[int]] = {}
        self.titles = [passage.title for passage in passages]
        taken = {_name(passage.id) for passage in passages}
        for place, passage in enumerate(passages):
            if passage.id or str(place + 1) not in taken:
                self.ids.setdefault(_name(passage.id or str(place + 1)), []).append(place)
            if url := passage.url or (passage.id if "://" in passage.id else ""):
                self.urls.setdefault(_address(url), []).append(place)

    def __contains__(self, name: str) -> bool:
        return _name(name) in self.ids

    def define(self, name: str, url: str) -> None:
        """A footnote that gives a passage's address means that passage, whatever its own number."""
        if places := self.urls.get(_address(url)):
            self.ids[_name(name)] = places

    def marker(self, names: Sequence[str], start: int = 0, end: int = 0) -> Marker:
        cited = tuple(place for name in names for place in self.ids.get(_name(name), ()))
        return Marker(start, end, cited, tuple(name for name in names if name not in self))


def find_markers(text: str, known: PassageNames) -> list[Marker]:
    """In order, and never overlapping."""
    found = list(_candidates(text, known))
    # "studies[1] show" and "values[1] is" look alike, so the answer's other markers decide.
    sure = [marker for marker, doubtful in found if not doubtful]
    spaced = bool(sure) and not any(text[marker.start - 1 : marker.start].isalnum() for marker in sure)
    return [marker for marker, doubtful in found if not (doubtful and spaced)]


def _candidates(text: str, known: PassageNames) -> Iterator[tuple[Marker, bool]]:
    index_end, last_end, apart_end, doubtful = -1, -1, -1, False
    for match in _CANDIDATE.finditer(text):
        start, end = match.span()
        if match["code"]:
            continue
        if match["label"]:
            in_row = 0 <= apart_end >= start - 2 and not text[apart_end:start].strip(",; ")
            if marker := _link(match, known, in_row):
                apart_end = -1 if marker.kept else end
                yield marker, False
            continue
        inside = match["double"] or match["inside"]
        wide = match[0][0] in "【［"
        names = _names(inside, known, wide)
        before = text[max(0, start - 40) : start]
        may_be_code = not wide and not inside.startswith("^")
        if may_be_code and (start == index_end or _is_code(before, text[end : end + 40], names, known)):
            index_end = end
        elif names:
            if start != last_end:
                glued = may_be_code and _IDENTIFIER.search(before) and before[-1] != "."
                doubtful = bool(glued and _RUNS_ON.match(text, end))
            last_end = end
            yield known.marker(names, start, end), doubtful


def _names(inside: str, known: PassageNames, wide: bool = False) -> list[str]:
    """What the brackets cite. Nothing, if they hold anything else."""
    inside = inside.strip()
    if inside in known:
        return [inside]
    if wide and "†" in inside:
        return [inside.partition("†")[0]]
    if re.fullmatch(r"\^[^\W\d][\w-]*", inside):
        return [inside[1:]]
    names = []
    for part in map(str.strip, _SEPARATOR.split(_PAGE.sub("", inside))):
        if part in known:
            names.append(part)
            continue
        if not (numbers := _NUMBERS.fullmatch(part)):
            return []
        first, last = int(numbers[1]), int(numbers[2] or numbers[1])
        run = list(map(str, range(first, last + 1))) if last - first < LONGEST_RANGE else []
        # A year, or the last digits of "[1,000]".
        is_figure = last > 999 or (len(numbers[1]) > 2 and numbers[1][0] == "0")
        if not run or (is_figure and not all(name in known for name in run)):
            return []
        names += run
    return names


def _is_code(before: str, after: str, names: Sequence[str], known: PassageNames) -> bool:
    from_zero = "0" in names and "0" not in known
    if len(names) > 1 and (from_zero or _VALUE_FOLLOWS.search(before)):
        return True
    if before.endswith(("()", "= ")):
        return True
    word = _IDENTIFIER.search(before)
    if not word or before[-1] == ".":
        return False
    # The last letter of "1990s", "it's" or "café" is no variable.
    whole = not re.match(r"[\w'’/-]", before[word.start() - 1 : word.start()] if word.start() else "")
    is_capital = len(word[0]) == 1 and _RUNS_ON.match(after)
    named = whole and not _NO_VARIABLE.search(before) and (_VARIABLE.fullmatch(word[0]) or is_capital)
    return bool(named or from_zero or _CODE_FOLLOWS.match(after) or _IN_EXPRESSION.search(before))


def _link(match: re.Match[str], known: PassageNames, in_row: bool) -> Marker | None:
    """Its words stay if they are part of the sentence. It is `in_row` after a link whose words were not."""
    text, label, url = match.string, match["label"].strip(), match[_URL_GROUP]
    start, end = match.span()
    before, after = text[max(0, start - 12) : start], text[end : end + 3]
    names = _names(label.strip("[]"), known)
    places = known.urls.get(_address(url)) or known.ids.get(_name(url.lstrip("#")), [])
    if names:
        named = known.marker(names, start, end)
        agrees = not places or set(named.cited) & set(places)
        return named if agrees else Marker(start, end, tuple(places), ())
    in_brackets = before.endswith("(") and after.startswith((")", ",", ";"))
    in_brackets |= before.endswith(("), ", "); ")) and after.startswith(")")
    closes = _LINK_OR_END.match(text, end) or after.startswith(".")
    trails = (in_row or _SENTENCE_ENDED.search(before)) and (closes or (places and re.match(" [A-Z]", after)))
    # "It rose [Annual report](…)." names its source, and "It is in the [Annual report](…)." goes on.
    credits = closes and before[-2:-1].isalnum() and not _NEEDS_OBJECT.search(before)
    credits = credits and any(_names_source(label, url, known.titles[place]) for place in places)
    apart = in_brackets or trails or credits or _ONLY_POINTS.fullmatch(label)
    kept = "" if apart else label
    if not (places or apart or known.urls):
        # With no address to compare it with, a link in a sentence is only a link.
        return Marker(start, end, (), (), kept) if kept else None
    return Marker(start, end, tuple(places), () if places else (url,), kept)


def _names_source(label: str, url: str, title: str) -> bool:
    """A title of one word is too often the thing that the sentence is about."""
    site = _address(url).partition("/")[0].split(".")[:-1]
    label = label.casefold()
    return label.replace(" ", "") in site or (" " in label and label == title.casefold())


def _name(name: str) -> str:
    name = name.strip().lstrip("^").casefold()
    return str(int(name)) if name.isdecimal() and len(name) < 3 else name


def _address(url: str) -> str:
    """The same for two spellings of one page's address."""
    bare = re.sub(
        r"^https?://(?:www\.)?|#.*|[?&]utm_\w+=[^&#]*", "", unquote(url.strip()), flags=re.IGNORECASE
    )
    return bare.rstrip("/").casefold() or url

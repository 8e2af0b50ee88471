"""Amounts, dates and indicators in a sentence, as values that can be compared however they are written."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isclose

# "About 700" fits anything this close to 700.
ROUGHLY = 0.1


def _table(values: dict[str, float]) -> dict[str, float]:
    return {word: value for words, value in values.items() for word in words.split("|")}


def _either(words: object) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))  # type: ignore[call-overload]


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_WORDS = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS |= {word: 20 + 10 * place for place, word in enumerate(_TENS)}
_SCALES = _table({"dozen": 12, "hundred": 100, "thousand|k": 1e3, "lakh": 1e5, "million|mn|mln|m": 1e6})
_SCALES |= _table({"crore": 1e7, "billion|bn|bln|b": 1e9, "trillion|tn": 1e12})
_SIGNS = {"us$": "$", "$": "$", "usd": "$", "€": "€", "eur": "€", "£": "£", "gbp": "£", "¥": "¥", "₹": "₹"}
_MEASURES = {
    "$": _table({"dollar|usd|us dollar|u.s. dollar": 1}),
    "€": _table({"euro|eur|€": 1}),
    "£": _table({"gbp|pounds sterling": 1}),
    "¥": _table({"yen": 1}),
    "₹": _table({"rupee": 1}),
    "%": _table({"%|percent|per cent|pct": 1}),
    "length": _table({"mm|millimetre|millimeter": 1e-3, "cm|centimetre|centimeter": 0.01, "m|metre|meter": 1})
    | _table(
        {"km|kilometre|kilometer": 1e3, "inch|inches": 0.0254, "ft|foot|feet": 0.3048, "mile": 1609.344}
    ),
    "mass": _table({"mg|milligram": 1e-3, "gram": 1, "kg|kilo|kilogram": 1e3, "tonne|ton": 1e6, "lb": 453.6}),
    "data": _table(
        {"byte": 1, "kb|kilobyte": 1e3, "mb|megabyte": 1e6, "gb|gigabyte": 1e9, "tb|terabyte": 1e12}
    ),
    "time": _table({"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800})
    | _table({"month": 2_629_800, "year": 31_557_600, "decade": 315_576_000}),
}
_UNITS = {word: (unit, size) for unit, words in _MEASURES.items() for word, size in words.items()}
_BOUNDS = {
    word: bound
    for bound, words in {
        "about": "about|around|approximately|approx.|roughly|nearly|almost|some|close to|an estimated|~",
        "over": "more than|over|at least|above|upwards of|in excess of|no fewer than|no less than"
        "|greater than",
        "under": "less than|fewer than|under|below|at most|up to|no more than|not more than"
        "|as many as|as much as",
    }.items()
    for word in words.split("|")
}
_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september")
_MONTHS += ("october", "november", "december")  # type: ignore[assignment]

_WORD = rf"(?:{_either(_TENS)})[- ](?:{_either(_SMALL.split()[1:10])})\b|(?:{_either(_WORDS)})\b"
_LONG_SCALE = _either(scale for scale in _SCALES if len(scale) > 1)
_NUMBER = (
    r"(?:(?:\d{1,3}(?:,\d{3}){1,5}|\d\d?(?:,\d\d){1,4},\d{3})(?!\d)|\d{1,18}|(?<![^ $€£(-])(?=\.\d))"
    r"(?:\.\d{1,9})?(?!\.?\d)"
    rf"|(?:half[- ]a|an?[- ]half|an?)(?=[- ](?:{_LONG_SCALE})\b)|{_WORD}"
)
_NUMBER = rf"(?:{_NUMBER})(?:[- ]and[- ]a[- ]half\b)?"
_SCALE = rf"(?:[- ]?(?:{_LONG_SCALE})\b(?: (?:and )?(?:{_WORD}))?){{1,3}}|[kmb]\b"
_SIGN = rf"(?:{_either(_SIGNS)}) ?"
_AMOUNT = re.compile(
    rf"(?<![\w.])(?:(?P<bound>{_either(_BOUNDS)}) ?|(?P<between>between ))?"
    rf"(?P<minus>(?<!\S)[-−](?=[\d.$€£]))?(?P<sign>{_SIGN}[-−]?)?(?P<first>{_NUMBER})(?P<scale>{_SCALE})?"
    rf"(?:%?(?(between) and |(?:[-–]| to ))(?:{_SIGN})?(?P<second>{_NUMBER})(?P<second_scale>{_SCALE})?)?"
    rf"(?:[- ]?(?P<unit>{_either(_UNITS)})s?)?(?!\w)",
    re.IGNORECASE,
)
_MONTH = (
    rf"(?:{_either({*_MONTHS} - {'may', 'march'})}|(?-i:May|March)|(?:may|march)(?= \d)|(?<=\d )(?:may|march)"
)
_MONTH += r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?(?= \d))"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?!\d|[.,:]\d)"
_YEAR = r"(?:1[6-9]|20)\d\d(?![\w%]|[.,]\d)"
_DATES = [
    re.compile(rf"(?<![\w$£€.,]){pattern}(?!\w)", re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/](?P<month>0[1-9]|1[0-2])[-/](?P<day>0[1-9]|[12]\d|3[01])",
        rf"(?P<day>{_DAY})(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})(?:,? (?P<year>{_YEAR}))?",
        rf"(?!^May [a-z])(?P<month>{_MONTH})(?: (?P<day>{_DAY})(?:st|nd|rd|th)?)?"
        rf"(?:,? (?:of )?(?P<year>{_YEAR}))?",
        rf"(?P<year>{_YEAR})(?! (?:people|{_either(_UNITS)})s?\b)",
    )
]
_CLOCK = re.compile(
    r"(?<![\w:.])([01]?\d|2[0-4])(?:(?:[:.]([0-5]\d))? ?([ap])\.?m\b(?:(?<=\.m)\.)?|:([0-5]\d)\b)",
    re.IGNORECASE,
)
_DOT = r"(?:\.|\[\.\]|\(\.\)|\[dot\])"
_INDICATOR = re.compile(
    rf"(?<![\w.-])(?:(?P<address>\d{{1,3}}(?:{_DOT}\d{{1,3}}){{3}})|(?P<cve>CVE-\d{{4}}-\d{{4,7}})"
    r"|(?P<hash>[0-9a-f]{32,128})|(?P<version>\d{1,4}(?:\.\d{1,5}){2})"
    r"|(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    rf"|(?P<domain>(?:[\w-]{{1,63}}{_DOT}){{1,6}}(?:(?<=[\])])[a-z]{{2,12}}|com|net|org|info|biz|ru|cn|io|xyz|top)))"
    r"(?!\w)",
    re.IGNORECASE,
)
_DEFANGED = re.compile(r"\\?\[\.\\?\]|\(\.\)|\[dot\]|\[:\]|\bhxxp", re.IGNORECASE)
# What tells metres from millions after "3.5m".
_EXTENT = re.compile(r" (?:\([\d.,]+ ?f|(?:tall|high|long|wide|deep|away|above|below)\b)")
# In many languages "1.500" is 1500.
_DOTTED = re.compile(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\d.])")
# Typesetters put a no-break space within a figure, and a line may wrap there. A wide gap parts two cells.
_CHARACTER = re.compile(
    r"(?P<thousands>(?<=\d)[\xa0\u2009\u202f](?=\d{3}\b))|(?P<space>\r?\n {0,8}|[^\S\t\r\n]{1,2})|.",
    re.DOTALL,
)
_ODD_SPACE = re.compile(r"[^\S ]|  ")
_FROM = re.compile(r"\bfrom $", re.IGNORECASE)
_ONE_ALONE = re.compile(r"(?:\b(?:no|the|this|that|which|each|any) one|one (?:of|another))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    """Only figures of one `unit` are compared. An amount has `low` and `high`; anything else has a `key`."""

    start: int
    end: int
    text: str
    unit: str
    low: float = 0
    high: float = 0
    # "about", "over", "under" or "".
    bound: str = ""
    # How far the true value may lie from the written one: "2.4 million" is anything that rounds to it.
    rounding: float = 0
    # In a date, None stands for a part that is left out.
    key: tuple[int | str | None, ...] = ()

    def is_same(self, other: "Figure") -> bool:
        """Whether they are one value, "about" and "over" aside."""
        close = isclose(self.low, other.low) and isclose(self.high, other.high)
        return close and (self.unit, self.key) == (other.unit, other.key)

    def follows_from(self, source: "Figure") -> bool:
        """Whether whoever knows `source` may write this."""
        if self.unit != source.unit:
            return False
        if self.key:
            return all(own in (None, theirs) for own, theirs in zip(self.key, source.key, strict=False))
        if self.is_same(source):
            return {self.bound, source.bound} not in ({"over", "under"},)
        if self.bound == "over":
            return source.bound != "under" and source.low >= self.low
        if self.bound == "under":
            return source.bound != "over" and source.high <= self.high
        slack = max(self.rounding, ROUGHLY * abs(self.high) * (self.bound == "about"))
        return self.low - slack <= source.low and source.high <= self.high + slack

    def clashes_with(self, source: "Figure") -> bool:
        """Whether they differ as figures for one thing. A date without its year differs from none with it."""
        if self.unit != source.unit or self.follows_from(source):
            return False
        if _DOTTED.search(f"{self.text} {source.text}") and _digits(self.text) == _digits(source.text):
            return False
        if self.key:
            return any(
                None not in pair and pair[0] != pair[1] for pair in zip(self.key, source.key, strict=False)
            )
        return (
            bool(self.bound) or not source.low <= self.low <= self.high <= source.high or self.is_same(source)
        )


def refanged(text: str) -> str:
    """`149.56.106[.]83` and `hxxp://` as they would be written if they were harmless."""
    return _DEFANGED.sub(lambda found: {"[:]": ":", "hxxp": "http"}.get(found[0].lower(), "."), text)


@lru_cache(maxsize=4096)
def figures(text: str) -> tuple[Figure, ...]:
    """In order. Where two readings overlap, the more particular wins: the 23 of "March 23" is no amount."""
    if not _ODD_SPACE.search(text):
        return tuple(_read(text))
    characters = list(_CHARACTER.finditer(text))
    plain = "".join({"thousands": ",", "space": " "}.get(one.lastgroup or "", one[0]) for one in characters)
    placed = ((one, characters[one.start].start(), characters[one.end - 1].end()) for one in _read(plain))
    return tuple(replace(one, start=start, end=end, text=text[start:end]) for one, start, end in placed)


def _read(text: str) -> list[Figure]:
    found: list[Figure] = []
    for kind in (_indicators, _dates, _clock_times, _amounts):
        rest = list(text)
        for figure in found:
            rest[figure.start : figure.end] = "\0" * len(figure.text)
        for figure in kind("".join(rest)):
            place = bisect(found, figure.start, key=lambda one: one.start)
            if not any(
                one.start < figure.end and figure.start < one.end
                for one in found[max(place - 1, 0) : place + 1]
            ):
                found.insert(place, figure)
    return found


def _digits(text: str) -> str:
    return re.sub(r"[.,]", "", text)


def _indicators(text: str) -> Iterator[Figure]:
    for found in _INDICATOR.finditer(text):
        yield Figure(*found.span(), found[0], found.lastgroup or "", key=(refanged(found[0]).lower(),))


def _dates(text: str) -> Iterator[Figure]:
    for pattern in _DATES:
        for found in pattern.finditer(text):
            year, month, day = (found.groupdict().get(part) for part in ("year", "month", "day"))
            if month and not month.isdecimal():
                month = str([name[:3] for name in _MONTHS].index(month[:3].casefold()) + 1)
            key = tuple(int(part) if part else None for part in (year, month, day))
            yield Figure(*found.span(), found[0], "date", key=key)


def _clock_times(text: str) -> Iterator[Figure]:
    for found in _CLOCK.finditer(text):
        hour = int(found[1]) % 12 + 12 * (found[3].lower() == "p") if found[3] else int(found[1])
        yield Figure(*found.span(), found[0], "clock", key=(hour, int(found[2] or found[4] or 0)))


def _amounts(text: str) -> Iterator[Figure]:
    for found in _AMOUNT.finditer(text):
        start, end = found.span()
        if found[0].lower() == "one" and _ONE_ALONE.search(text[max(start - 6, 0) : end + 8]):
            continue
        unit, size = _UNITS.get((found["unit"] or "").casefold(), ("count", 1))
        sign = found["sign"] or ""
        unit = _SIGNS[sign.casefold().strip(" -−")] if sign else unit
        direction = -1 if found["minus"] or sign.endswith(("-", "−")) else 1
        scale, last_scale = found["scale"] or "", found["second_scale"] or ""
        if unit == "count" and (last_scale or scale) == "m" and _EXTENT.match(text, end):
            unit, scale, last_scale = "length", "", ""
        low = high = _value(found["first"], scale) * size * direction
        if found["second"]:
            high = _value(found["second"], last_scale) * size
            # In "3 to 5 million" the scale is that of both.
            if not scale and (scaled := _value(found["first"], last_scale) * size * direction) <= high:
                low = scaled
        bound = _BOUNDS.get((found["bound"] or "").casefold(), "")
        whole = Figure(start, end, found[0], unit, low, high, bound)
        if found["second"] and (high < low or _FROM.search(text[max(start - 6, 0) : start])):
            # "From 9 to 12" is a change and "3-2" a score. Neither is a range.
            middle, second = max(found.end("first"), found.end("scale")), found.start("second")
            second -= text[second - 1] in _SIGNS
            yield replace(whole, end=middle, text=text[start:middle], high=low)
            yield replace(whole, start=second, text=text[second:end], low=high, bound="")
            continue
        decimals = len(found["first"].partition(".")[2])
        step = _value("1", scale) * size / 10**decimals
        rounds = (scale or unit in ("length", "mass", "data")) and unit != "time"
        yield replace(whole, rounding=min(step / 2, abs(low) / 20) if rounds else 0)


def _value(number: str, scale: str) -> float:
    """Of "2.4" and " million", or of "two" and " hundred and five"."""
    total, current = 0.0, None
    for word in re.findall(r"[\d,.]+|[^\W\d]+", f"{number} {scale}".casefold()):
        if word in _SCALES:
            current = (1 if current is None else current) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, current = total + current, None
        elif word[-1].isdecimal():
            current = (current or 0) + float(word.replace(",", ""))
        elif word == "half" or word in _WORDS:
            current = (current or 0) + _WORDS.get(word, 0.5)
    return total + (current or 0)

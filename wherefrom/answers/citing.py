"""An answer's sentences without their markers, each with the passages that it cites."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wherefrom.answers.markers import Marker, PassageNames, find_markers
from wherefrom.answers.records import CitedSentence, CitedText, SystemAnswer
from wherefrom.text.blocks import LIST_MARKER
from wherefrom.text.sentences import Span, as_given, spans_of

_BETWEEN = re.compile(r"[ \t\xa0]*(?:[,;，、&]|and)?[ \t\xa0]*")
_OPENING = re.compile(r"(?:[(（](?:(?:see|sources?|cf\.):? ?)?|<sup>)$", re.IGNORECASE)
_CLOSING = re.compile(r"[)）]|</sup>")
_SOURCES = r"(?i:sources?|references?|citations?|footnotes)(?i: used| cited)?"
_BULLET = r" {0,3}(?:(?:[-*•]|\d{1,3}[.)]) +)?"
_HEADING = re.compile(rf"[#* ]{{0,8}}{_SOURCES}[:* ]{{0,6}}")
_ENTRY = re.compile(rf"{_BULLET}(?:[\[【]|https?://)")
# A footnote, or a number with an address and no sentence.
_DEFINITION = re.compile(
    rf"{_BULLET}(?:\[\^[\w-]{{1,40}}\]:|\[\w{{1,40}}\](?!\().{{0,300}}?(?<!\]\()https?://\S+\s*$)"
)
_DEFINED = re.compile(rf"{_BULLET}\[(\^?[\w-]{{1,40}})\](?!\().{{0,300}}?(https?://[^\s<>]+)")
_LABELLED = re.compile(rf"[* ]{{0,4}}{_SOURCES}\**:[* ]*")
_NUMBERED = re.compile(rf"{_BULLET}(\[\^?\d{{1,3}}\])(?!\().*\w")
_CITES = re.compile(r"\S ?([\[【]\^?\d{1,3}[\]】]?)")
_REASONING = re.compile(r"\s*<(think|thinking)>.*?</\1>", re.DOTALL)
# The marker itself shows that "vitamin C [1]. It" has ended a sentence.
_STOP = re.compile(r".?[.!?](?= +[A-Z])")


class _Anchor(NamedTuple):
    """A marker, and the character of the clean text that it belongs to."""

    at: int
    marker: Marker


def cited_text(answer: SystemAnswer) -> CitedText:
    known = PassageNames(answer.passages)
    if answer.given:
        return _ready_cut(answer, known)
    reasoning = _REASONING.match(answer.text)
    body = _without_bibliography(answer.text[reasoning.end() if reasoning else 0 :], known)
    text, anchors = _without_markers(body, known)
    stops = [found.end() for at, _ in anchors if (found := _STOP.match(text, max(at, 0)))]
    whole, kept = (sum(bool(line.strip()) for line in one.split("\n")) for one in (answer.text, body))
    return replace(_cited(text, list(_cut_at(text, stops)), anchors), left_out=whole - kept)


def _ready_cut(answer: SystemAnswer, known: PassageNames) -> CitedText:
    texts, anchors, start = [], [], 0
    for sentence in answer.given:
        text, inner = _without_markers(sentence.text, known)
        # Markers left in such a sentence count some other way, so its list is believed if it has one.
        markers = [known.marker(sentence.names)] if sentence.names else [marker for _, marker in inner]
        anchors += [_Anchor(start, marker) for marker in markers]
        if text:
            texts.append(text)
            start += len(text) + 1
    return _cited("\n".join(texts), list(as_given(texts)), anchors)


def _cited(text: str, spans: Sequence[Span], anchors: Sequence[_Anchor]) -> CitedText:
    starts = [span.start for span in spans]
    markers: list[list[Marker]] = [[] for _ in spans]
    for at, marker in anchors if spans else ():
        markers[max(bisect_right(starts, at) - 1, 0)].append(marker)
    sentences = [
        CitedSentence(
            text[start:end],
            start,
            end,
            # A short line that cites something is a statement without its full stop.
            "prose" if own and kind == "heading" and not text.startswith(("#", "**"), start) else kind,
            tuple(dict.fromkeys(place for marker in own for place in marker.cited)),
            tuple(dict.fromkeys(name for marker in own for name in marker.bad)),
        )
        for (start, end, kind), own in zip(spans, markers, strict=True)
    ]
    return CitedText(text, tuple(sentences))


def _cut_at(text: str, stops: Sequence[int]) -> Iterator[Span]:
    for start, end, kind in spans_of(text):
        inner = stops[bisect_right(stops, start) : bisect_right(stops, end - 1)]
        for stop in dict.fromkeys(inner if kind in ("prose", "list") else ()):
            yield Span(start, stop, kind)
            start = end - len(text[stop:end].lstrip())
        yield Span(start, end, kind)


def _without_bibliography(text: str, known: PassageNames) -> str:
    """A list of sources says what the markers mean, and claims nothing."""
    lines = text.replace("\r\n", "\n").rstrip().split("\n")
    closing = _closing_list(lines)
    kept: list[str] = []
    listing = cited = False
    for number, line in enumerate(lines):
        cites = bool(_CITES.search(line))
        if line.strip():
            # Under "Sources", an item that cites, or follows no citation, may be a source of vitamins.
            is_entry = _ENTRY.match(line) or (cited and not cites and LIST_MARKER.match(line))
            listing = bool(_HEADING.fullmatch(line) or (listing and is_entry) or number >= closing)
        label = _LABELLED.match(line)
        rest = line[label.end() :] if label else ""
        if line.strip() and (listing or _DEFINITION.match(line)):
            if defined := _DEFINED.match(line):
                known.define(defined[1], defined[2].rstrip(".,;)"))
        elif _ENTRY.match(rest) or (label and kept and not cites and number == len(lines) - 1):
            # Bare markers after "Source:" cite for what went before.
            kept += [rest] * (not any(map(str.isalnum, _without_markers(rest, known)[0])))
        else:
            kept.append(line)
            cited |= cites
    return "\n".join(kept)


def _closing_list(lines: Sequence[str]) -> int:
    """Where a list with no heading begins: each of the last lines opens with a marker used above them."""
    start = len(lines)
    while start and (_NUMBERED.match(lines[start - 1]) or not lines[start - 1].strip()):
        start -= 1
    used = {marker for line in lines[:start] for marker in _CITES.findall(line)}
    opening = {found[1] for line in lines[start:] if (found := _NUMBERED.match(line))}
    is_apart = start < len(lines) and not (lines[start].strip() and lines[start - 1].strip("-*_ "))
    return start if is_apart and opening & used else len(lines)


def _without_markers(text: str, known: PassageNames) -> tuple[str, list[_Anchor]]:
    text = text.strip()
    clean, anchors, done = "", [], 0
    for start, end, group in _groups(text, find_markers(text, known)):
        clean += text[done : max(start, done)]
        done = end
        line = clean[clean.rfind("\n", -200) + 1 :].lstrip()
        following = text[end : end + 200].lstrip(" \t\xa0")
        if group[0].kept:
            at = len(clean)
            clean += group[0].kept
        elif (not line or LIST_MARKER.fullmatch(line)) and following[:1] not in ("", "\n", "."):
            at = len(clean)
            done += len(text[end : end + 200]) - len(following)
        else:
            clean = clean.rstrip(" \t\xa0") if line else clean.rstrip()
            at = len(clean) - 1
            if clean.endswith((".", "!", "?")) and text.startswith(".", end):
                done += 1
            elif text[end : end + 1].isalnum() and text[end].isascii() and clean:
                clean += " "
        anchors += [_Anchor(at, marker) for marker in group if marker.cited or marker.bad]
    return (clean + text[done:]).rstrip(), anchors


def _groups(text: str, markers: Sequence[Marker]) -> Iterator[tuple[int, int, list[Marker]]]:
    """Markers that stand together, with the commas between them and the brackets around them."""
    groups: list[list[Marker]] = []
    for marker in markers:
        last = groups[-1][-1] if groups else None
        if last and not (last.kept or marker.kept) and _BETWEEN.fullmatch(text, last.end, marker.start):
            groups[-1].append(marker)
        else:
            groups.append([marker])
    for group in groups:
        start, end = group[0].start, group[-1].end
        opening, closing = _OPENING.search(text, max(0, start - 12), start), _CLOSING.match(text, end)
        if opening and closing and not group[0].kept:
            start, end = opening.start(), closing.end()
        yield start, end, group

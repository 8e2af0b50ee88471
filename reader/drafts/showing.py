"""A draft's text as HTML. Each sentence carries what the page's script needs to know of it."""

from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from reader.drafts.models import Draft
from reader.drafts.records import ASSESSMENT, UNREAD, Entry
from wherefrom.writing.markup import Dressing, draft_html
from wherefrom.writing.pictures import is_showable
from wherefrom.writing.records import CurrentSentence

LABELS = {
    "supported": "Supported",
    "partly_supported": "Partly supported",
    "unsupported": "Unsupported",
    "contradicted": "Contradicted",
    "outdated": "Outdated",
    "not_checked": "Makes no claim",
    ASSESSMENT: "Own assessment",
    UNREAD: "Not checked",
}
EXPLANATIONS = {
    "supported": "The sources say all of it.",
    "partly_supported": "The sources say some of it, and are silent on the rest.",
    "unsupported": "The sources are silent on this.",
    "contradicted": "The sources say otherwise.",
    "outdated": "A source said so, and a later one says otherwise.",
    "not_checked": "There is nothing in it to check.",
    UNREAD: "The checker could not say whether it holds.",
    ASSESSMENT: "It is the writer’s own judgment, and needs no source.",
}


def sheet_html(draft: Draft, entries: Sequence[Entry]) -> SafeString:
    if (manuscript := draft.manuscript()) is None:
        return SafeString()

    def picture(target: str) -> str:
        # A Markdown picture lies elsewhere, and fetching it would tell its host who reads the draft.
        is_inside = manuscript.format == "docx" and is_showable(target)
        return f"{reverse('draft-picture', args=[draft.pk])}?{urlencode({'q': target})}" if is_inside else ""

    sentences = [CurrentSentence(entry.place, entry.text) for entry in entries]
    return mark_safe(
        draft_html(manuscript, sentences, lambda at: dressing(entries[at]), top_heading=2, picture=picture)
    )


def dressing(entry: Entry) -> Dressing:
    waits = entry.checking and bool(entry.state) and not entry.decided
    attributes = {
        "id": f"s{entry.id}",
        "class": "sentence",
        "tabindex": "-1",
        "data-text": entry.text,
        "data-revision": str(entry.revision),
        "data-state": "checking" if waits else entry.state,
        "data-outcome": entry.outcome,
    }
    return Dressing(attributes, _mark("checking", "Checking") if waits else entry_mark(entry))


def entry_mark(entry: Entry) -> SafeString:
    """A sign, with words for all but a supported statement. A person's decision has their name."""
    if decision := entry.decided:
        return _mark(f"is-{decision.verdict} person", LABELS[decision.verdict], decision.by)
    if entry.lacks_citation:
        return _mark("is-unsupported", "No citation")
    if entry.is_unread:
        return _mark(f"is-{UNREAD}", LABELS[UNREAD])
    if entry.verdict == "supported":
        return (
            _mark("is-supported", "Sources disagree")
            if entry.conflicts
            else _mark("is-supported quiet", "Supported")
        )
    if entry.verdict in ("", "not_checked"):
        return SafeString('<span class="mark"></span>')
    return _mark(f"is-{entry.verdict}", LABELS[entry.verdict])


@lru_cache(maxsize=500)
def _mark(classes: str, label: str, by: str = "") -> SafeString:
    name = format_html(" · <bdi>{}</bdi>", by) if by else ""
    return format_html(
        '<span class="mark badge {}" title="{}"><span>{}{}</span></span>', classes, label, label, name
    )

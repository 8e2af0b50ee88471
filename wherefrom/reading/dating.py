"""Finding the day on which a document was published, among the other dates that it mentions."""

import re
from dataclasses import replace
from typing import NamedTuple

from wherefrom.reading.dates import WrittenDate, first_date, iso_date, normal_date, standard_moment
from wherefrom.reading.texts import DateSource, FileText
from wherefrom.text.blocks import UNFINISHED, is_terminated
from wherefrom.text.languages import language_of

OPENING = 2000
OPENING_LINES = 25
LONGEST_LINE = 200
HAS_YEAR = re.compile(r"19\d\d|20\d\d|18\d\d")
MARKUP = re.compile(r"\]\([^()\s]*\)|[*\[\]#]|(?<!\w)_|_(?!\w)")
GAP = re.compile(r"(?<![\s|])(?: *\t| {3})\s*+(?!\|)")
WEEKDAY = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag"
    r"|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado"
    r"|domingo"
)
CLOCK = (
    r"\d\d?[:.h]\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]\.?m\.?)?(?: ?(?-i:[A-Z]{1,4})\b| uhr)?(?: ?[+-]\d\d:?\d\d)?"
)
# What may stand beside a date without changing what it is the date of.
LEAD_IN = re.compile(
    rf"(?:\b(?:{WEEKDAY}|on|at|the|am|den|vom|le|el|il|em|op|{CLOCK})(?!\w)[ ,.]*)++$", re.IGNORECASE
)
FOLLOW_UP = re.compile(
    rf"(?:[ ,@T-]*(?:(?:at|um|à) )?{CLOCK}|,? (?:{WEEKDAY})\b| [rг]\.| года)*", re.IGNORECASE
)
PUBLISHED = re.compile(
    r"(?:^|[|·•,;—–-] |[^\w ] ?)(?:(?:first|originally|date|report|issue|release|publication|of) )*"
    r"(?:published|posted|issued?|released?|filed|written|sent|dated?|publication|as of|for immediate release"
    r"|arxiv:\S+ \S+|datum|veröffentlicht|stand|publié|publicado|fecha|pubblicato|data|gepubliceerd)"
    r"(?: online| by [^\d]{1,60}| in [^\d]{1,40})?[ :|,–—-]*$",
    re.IGNORECASE,
)
UPDATED = re.compile(r"\b(?:updated?|modified|revised|reviewed|aktualisiert|mis à jour|actualizado)\b", re.I)
OTHER_EVENT = re.compile(
    r"\b(?:deadline|due|effective|expires?|expiry|valid|born|birth|died|accessed|retrieved|printed|downloaded"
    r"|received|accepted|closes?|closing|until|since|from|next|ended|ending|incident|event|when|starts?)\b",
    re.IGNORECASE,
)
BYLINE = re.compile(r"(?:(?:posted|written|story) )?(?:by|von|par|por)\b[^\d]{2,100}$", re.IGNORECASE)
SEPARATED = re.compile(r"(?:^|[|·•/,(—–-])\s*$")
# A place, perhaps with its region and a news agency: "SAN JOSE, Calif., " or "GENEVA (".
PLACE = re.compile(r"(?:[^\W\d_a-z][\w.'’-]*[ ,/&()]+(?:(?:and|de|am|upon) )?){1,8}[—–|-]* ?")
DATELINE_END = re.compile(r"\)? ?(?:\([\w .-]{2,30}\)|/[\w .-]{2,30}/)? ?(?:[—–―]|--?(?= |[A-Z])|: )")
CREDITS = re.compile(
    r"[.)]?\s*(?:$|[|·•/—–(]|- |,? (?:by|von|par|por|in|updated)\b|,? \d+ (?:min|comments?))", re.I
)
# The title of one issue of a series, which ends in its date.
ISSUE = re.compile(
    r"[A-Z][\w .'’-]{0,50}(?i:report|edition|bulletin|briefing|newsletter|minutes|release)"
    r"(?: no\.)?[ \d]*(?::| for)? ?"
)
COMPACT = re.compile(r"(?<![^\W_])((?:19|20)\d\d)(\d\d)(\d\d)(?!\d)")


class FoundDate(NamedTuple):
    # Empty if the document states one that is ambiguous.
    date: str
    source: DateSource


def dated(file: FileText, name: str, sent: str = "") -> FileText:
    """The file with its best date. `name` is its path, and `sent` the date of the mail that it came with."""
    own = FoundDate(exact_date(file.date), file.date_source)
    if own.date and own.source != "file properties":
        return replace(file, date=own.date)
    stated = stated_date(file.without_boilerplate if file.boilerplate else file.text) or stated_date(
        file.masthead
    )
    found = [stated, FoundDate(date_in_name(name), "file name"), FoundDate(sent, "mail header")]
    # The day on which a file was made must not stand in for a stated date that is ambiguous.
    found += [] if stated or (file.date and not own.date) else [own]
    date, source = next((one for one in found if one and one.date), FoundDate("", ""))
    return replace(file, date=date, date_source=source)


def exact_date(text: str) -> str:
    """ISO form, with the time if that is given in a standard form; otherwise nothing."""
    normal = normal_date(text.strip()[:100])
    day = iso_date(normal)
    return normal if day and standard_moment(normal) else day


def date_in_name(path: str) -> str:
    for part in reversed(path.split("/")):
        if HAS_YEAR.search(part) and (found := first_date(COMPACT.sub(r"\1-\2-\3", part))):
            return found.iso
    return ""


def stated_date(text: str) -> FoundDate | None:
    """A dateline, or a date on a line of its own before the body begins. An update's date is second best."""
    opening = text[:OPENING].replace("\r", "\n")
    updated, sentences, above = None, 0, ""
    for raw in [line for line in opening.split("\n", 2 * OPENING_LINES) if line.strip()][:OPENING_LINES]:
        if HAS_YEAR.search(raw, 0, LONGEST_LINE) and not _runs_on(above, raw.strip()):
            line = " ".join(GAP.sub(" | ", MARKUP.sub("", raw[: 2 * LONGEST_LINE]).strip()).split())
            if found := _in_line(line, opening, is_late=sentences > 0):
                if not UPDATED.search(line[: found[0].start]):
                    return FoundDate(found[0].iso, found[1])
                updated = updated or FoundDate(found[0].iso, found[1])
        # One sentence may be a standfirst, above the byline.
        sentences += (len(raw) > 2 * LONGEST_LINE) + (len(raw) > 30 and is_terminated(raw.rstrip()))
        if sentences > 1:
            break
        above = raw.strip()
    return updated


def _runs_on(above: str, line: str) -> bool:
    """Whether the line only ends a wrapped sentence, or answers a label such as "Deadline:"."""
    if above.endswith(":"):
        return bool(OTHER_EVENT.search(above[-25:]))
    is_open = len(above) > 40 and not is_terminated(above) and above[0] != "#"
    return is_open and (bool(UNFINISHED.search(above[-6:])) or (line[-5:-1].isdigit() and line[-1] == "."))


def _in_line(line: str, opening: str, is_late: bool) -> tuple[WrittenDate, DateSource] | None:
    found = first_date(line[:LONGEST_LINE])
    if found is None:
        return None
    if not found.iso and language_of(opening) != "en":
        found = first_date(line[:LONGEST_LINE], dots_put_day_first=True) or found
    before = LEAD_IN.sub("", line[: found.start])
    after = FOLLOW_UP.sub("", line[found.end :], 1)
    if OTHER_EVENT.search(re.split(r"[|·•]", before.rstrip(" |"))[-1][-30:]):
        return None
    if PUBLISHED.search(before) and CREDITS.match(after):
        return found, "under the title"
    if line.startswith(("|", "- ")) or first_date(after[:25]):
        return None  # An entry of a table or a timeline, or a period.
    is_place = PLACE.fullmatch(before) and (before.isupper() or SEPARATED.search(before))
    if len(after) > 40 and DATELINE_END.match(after) and (is_place or not (before.strip("( ") or is_late)):
        return found, "dateline"
    # Scraped news runs a date that had its own line into the first sentence.
    if not (before or is_late) and re.match(rf"(?i:{WEEKDAY}),", line) and re.match(" ?[A-Z][a-z]", after):
        return found, "under the title"
    if not (after or is_late) and ISSUE.fullmatch(before):
        return found, "under the title"
    is_credit = SEPARATED.search(before) or BYLINE.match(before) or UPDATED.search(before)
    if is_credit and CREDITS.match(after) and len(line) <= LONGEST_LINE:
        ends_sentence = before.strip() and is_terminated(after) and not (is_place or UPDATED.search(before))
        if not ends_sentence and not re.search(r"\b[a-z]{2,} [a-z]{2,} [a-z]{2,}, $", before):
            return found, "dateline" if is_place and before.endswith(", ") and not BYLINE.match(
                before
            ) else "under the title"
    return None

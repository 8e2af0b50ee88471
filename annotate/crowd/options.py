"""A crowd's options, for the command, the form, the API and the actions."""

import re
from dataclasses import dataclass, fields
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from annotate.models import Crowd
from annotate.options import DEFAULT_OVERLAP, MAX_COUNT
from wherefrom.errors import Refusal
from wherefrom.options import OptionSet, option
from wherefrom.text.characters import check_text

PROLIFIC_PARAMETER = "PROLIFIC_PID"
PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
CONSENT = (
    "You will read short texts and say whether one supports another. Some may describe upsetting events.\n\n"
    "We store your answers, your comments, the time you take and your id on the platform. The id is used to "
    "approve your work, and stays out of reports. Your answers may be published without it.\n\n"
    "Taking part is voluntary, and you can stop at any time by closing the page. The answers that you have "
    "given until then are kept. For questions, write to the researcher through the platform."
)
# The options that the crowd's team holds, and their columns there.
TEAM_COLUMNS = {"overlap": "overlap", "extra": "extra", "items": "item_limit"}


@dataclass(frozen=True, kw_only=True)
class CrowdOptions(OptionSet):
    overlap: int = option(
        DEFAULT_OVERLAP,
        "How many participants judge each item.",
        label="People for each item",
        least=1,
        most=100,
        metavar="N",
    )
    items_each: int = option(
        20,
        "The most that one participant gets, besides check items.",
        label="Items for each person",
        least=1,
        most=1000,
        metavar="N",
    )
    completion_code: str = option(
        "",
        "Shown to those who finish. By default, a random one.",
        label="Completion code",
        most=100,
        metavar="CODE",
    )
    consent: str = option(
        CONSENT,
        "What participants agree to, in Markdown.",
        label="Consent text",
        most=20_000,
        lines=8,
        metavar="TEXT",
    )
    minutes: int = option(
        30,
        "After so long without an answer, a person's unfinished items can go to someone else.",
        label="Minutes until work counts as abandoned",
        least=1,
        most=100_000,
        metavar="N",
    )
    max_participants: int | None = option(
        None,
        "The most accounts that the link makes. By default, three times the people needed, and ten more.",
        label="Most participants",
        least=1,
        most=MAX_COUNT,
        metavar="N",
    )
    practice_tries: int = option(
        2,
        "How often someone may try the practice round.",
        label="Tries at practice",
        least=1,
        most=100,
        metavar="N",
    )
    declined_code: str = option(
        "", "Shown to those who do not consent.", label="Code for declining", most=100, metavar="CODE"
    )
    failed_code: str = option(
        "",
        "Shown to those who fail the practice round.",
        label="Code for failing practice",
        most=100,
        metavar="CODE",
    )
    id_parameter: str = option(
        PROLIFIC_PARAMETER,
        "The name under which the platform adds a person's id to the link.",
        label="Id parameter",
        most=50,
        metavar="NAME",
    )
    return_url: str = option(
        "",
        "Leads back to the platform, with {code} for the code. For Prolific, leave it empty.",
        label="Return link",
        most=2000,
        metavar="URL",
    )
    group: str = option("crowd", "Results compare groups.", label="Group", most=100, metavar="NAME")
    items: int | None = option(
        None,
        "How many of the study's items the crowd takes. By default, all.",
        label="Number of items",
        least=1,
        most=MAX_COUNT,
        metavar="N",
    )
    extra: int = option(
        0,
        "With one person an item, 20 is enough to measure agreement.",
        label="Percent of items that get one person more",
        least=0,
        most=100,
        metavar="PERCENT",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text(self.consent, "The consent text")
        if not self.consent.strip():
            raise Refusal("The consent text cannot be empty.")
        for name in ("completion_code", "declined_code", "failed_code", "group"):
            if not getattr(self, name).isprintable():
                raise Refusal(f"The {name.replace('_', ' ')} must be one line of plain text.")
        if self.completion_code and self.completion_code in (self.declined_code, self.failed_code):
            raise Refusal("The completion code must differ from the other codes, which take no work to get.")
        if not re.fullmatch(r"[\w.-]+", self.id_parameter, re.ASCII):
            raise Refusal("The id parameter is a name of letters, digits, _, . and -, such as workerId.")
        try:
            if self.return_url:
                URLValidator(["https", "http"])(check_text(self.return_url, "The return link"))
        except ValidationError:
            raise Refusal("The return link must be a whole address, starting with https://.") from None


CROWD_COLUMNS = [field.name for field in fields(CrowdOptions) if field.name not in TEAM_COLUMNS]


def options_in_force(crowd: Crowd) -> CrowdOptions:
    return CrowdOptions(
        **{name: getattr(crowd, name) for name in CROWD_COLUMNS},
        **{name: getattr(crowd.team, column) for name, column in TEAM_COLUMNS.items()},
    )


def return_link(crowd: Crowd, code: str) -> str:
    usual = PROLIFIC_RETURN if crowd.id_parameter == PROLIFIC_PARAMETER else ""
    return (crowd.return_url or usual).replace("{code}", quote(code, safe="")) if code else ""

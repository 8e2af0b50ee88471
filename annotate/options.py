"""The options of a study and of assigning, for the command, the forms, the API and the actions."""

from dataclasses import dataclass

from annotate.items import MAX_ARMS
from annotate.labels import REFUTE_LABELS, Pick, Task
from annotate.models.guidelines import Flavour
from wherefrom.options import OptionSet, option
from wherefrom.text.names import NAME_LENGTH

DEFAULT_OVERLAP = 3
MAX_CHECK_ITEMS = 8
MAX_COUNT = 2**31 - 1
MAX_SEED = 2**53
# The options that are columns of a study and can change at any time.
SETTINGS = ("practice", "pass_mark", "check_items", "highlight", "gap")


@dataclass(frozen=True, kw_only=True)
class JudgingOptions(OptionSet):
    """What can change without altering an item."""

    flavour: str = option("", "Which guidelines people read.", label="Guidelines", choices=Flavour.values)
    guideline_version: int | None = option(
        None, "By default the newest.", least=1, most=MAX_COUNT, metavar="N"
    )
    practice: bool = option(
        False,
        "Worked examples with explanations. It stays out of results.",
        label="Start with a practice round",
    )
    pass_mark: int = option(
        80,
        "Lowering it admits those who have already reached it.",
        label="Practice pass mark, in percent",
        least=0,
        most=100,
        metavar="PERCENT",
    )
    check_items: int = option(
        0,
        "Easy items, mixed into new batches to measure attention. They stay out of results.",
        label="Hidden check items for each person",
        least=0,
        most=MAX_CHECK_ITEMS,
        metavar="N",
    )
    highlight: bool = option(
        False,
        "It speeds reading, but can sway judgments.",
        label="Highlight shared words and differing numbers",
    )
    gap: int | None = option(
        None,
        "The smallest difference in support that would matter. Results say when a larger one is ruled out.",
        label="Gap worth finding, in points",
        least=1,
        most=100,
        metavar="POINTS",
    )


@dataclass(frozen=True, kw_only=True)
class StudyOptions(JudgingOptions):
    name: str = option(help="Analysts see it, so let it name no method.", most=NAME_LENGTH)
    task: int = option(
        help="1 shows one source in its context, and 2 up to three.", choices=dict(Task.choices)
    )
    seed: int = option(
        0, "The same seed gives the same sample and order.", least=-MAX_SEED, most=MAX_SEED, metavar="N"
    )


@dataclass(frozen=True, kw_only=True)
class SampleOptions(OptionSet):
    arms: tuple[str, ...] = option(
        help="A system's summaries with one run's citations. Analysts never see which is which.",
        least=1,
        most=MAX_ARMS,
        flag="--arm",
        metavar="SYSTEM:RUN",
    )
    sample: int = option(
        30,
        "Spread over topics. You can add more later.",
        label="Sentences for each arm",
        least=1,
        most=MAX_COUNT,
        metavar="N",
    )
    cited_only: bool | None = option(
        None,
        "By default only cited sources are shown if an arm has no others, and otherwise the top three.",
        label="Sources in Task 2",
    )


@dataclass(frozen=True, kw_only=True)
class TeamOptions(OptionSet):
    overlap: int = option(
        DEFAULT_OVERLAP,
        "How many of the team judge each item.",
        label="People for each item",
        least=1,
        most=2**15 - 1,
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
    items: int | None = option(
        None,
        "How many items the team takes. By default, all.",
        label="Number of items",
        least=1,
        most=MAX_COUNT,
        metavar="N",
    )
    team: str = option(
        "",
        "By default the team that these people are in, or else a new one.",
        label="Team name",
        most=NAME_LENGTH,
        metavar="NAME",
    )
    pick: str = option(
        Pick.RANDOM.value,
        "Likely refutations need automatic verdicts and a number of items, and enter no rate.",
        label="Which items",
        choices={
            Pick.RANDOM.value: "A random sample",
            Pick.LIKELY_REFUTED.value: "The likeliest refutations",
        },
    )


@dataclass(frozen=True, kw_only=True)
class CheckOptions(OptionSet):
    item: str = option(help="The item to copy, as the `item` column of an export names it.", most=500)
    arm: str = option("", "Which version of it, if it has several.", most=2 * NAME_LENGTH + 1)
    summary: str = option(
        "",
        "A sentence in place of the item's. Change a fact to make a plain refutation.",
        label="Summary sentence",
        most=20_000,
        lines=3,
        metavar="TEXT",
    )
    support: str = option(help="The right label.", label="Right answer for support", most=20, metavar="LABEL")
    refute: str = option(
        "", "By default, either is right.", label="Right answer for refute", choices=tuple(REFUTE_LABELS)
    )

"""The records that results are made of. Their fields are the keys of the JSON."""

from dataclasses import dataclass, is_dataclass


@dataclass(frozen=True)
class Share:
    count: int
    rate: float | None


@dataclass(frozen=True)
class Rate(Share):
    """`count` is of answers given, also where the rate is over all statements."""

    low: float | None
    high: float | None


@dataclass(frozen=True)
class Typology:
    refuted_items: int
    uncoded_items: int
    typology: dict[str, int]
    codes: dict[str, int]
    tags: dict[str, int]


@dataclass(frozen=True)
class Rates:
    # Of the items as they were drawn, which is close to a mean over topics.
    support: dict[str, Rate]
    any_support: Rate
    refute: Rate
    # Each statement has the same say, and one without a citation counts as no support.
    all_statements: dict[str, Rate]
    # Each cited statement has the same say.
    cited_refute: Rate


@dataclass(frozen=True)
class AssistedRates(Rates):
    # The arm's items that have an automatic verdict.
    verdicts: int


@dataclass(frozen=True)
class MajorityRates(Rates):
    no_majority: Rate


@dataclass(frozen=True)
class ArmFigures(Typology, Rates):
    judgments: int
    items: int
    sentences: int
    topics: int
    cited_share: float | None
    majority: MajorityRates
    assisted: AssistedRates | None


@dataclass(frozen=True)
class ShownRates:
    """An arm as the finding, the tables and the charts all give it."""

    # Judgments, or items when each counts by its majority.
    n: int
    cited_share: float | None
    # For each label and, by majority, `no_majority`. They sum to 1.
    shares: dict[str, Rate]
    any_support: Rate
    refute: Rate


@dataclass(frozen=True)
class Difference:
    """First minus second. The interval allows for the number of `comparisons`."""

    first: str
    second: str
    measure: str
    first_rate: float
    second_rate: float
    difference: float
    low: float
    high: float
    comparisons: int
    shared_sentences: int
    shown: bool
    gap_to_detect: float | None
    items_needed: int | None
    sentence: str = ""

    @property
    def ranked(self) -> tuple[str, str]:
        """The arm with the higher rate, and then the other."""
        return (self.first, self.second) if self.difference >= 0 else (self.second, self.first)


@dataclass(frozen=True)
class Conclusion:
    headline: str
    details: list[str]
    # Reasons to trust it less.
    cautions: list[str]
    # Whether enough has been judged, while the study is incomplete.
    stopping: list[str]

    @property
    def sentences(self) -> list[str]:
        return [self.headline, *self.details, *self.cautions, *self.stopping]


@dataclass(frozen=True)
class Sensitivity:
    """How many annotators were left out in turn, and whose absence changed the finding."""

    tried: int
    decisive: list[str]


@dataclass(frozen=True)
class PairAgreement:
    first: str
    second: str
    items: int
    observed: float
    kappa: float | None


@dataclass(frozen=True)
class Coefficients:
    alpha: float | None
    fleiss: float | None
    ac1: float | None
    observed: float | None
    items: int
    judgments: int
    # Why there are no coefficients.
    undefined: str | None
    pairs: list[PairAgreement]


@dataclass(frozen=True)
class SupportCoefficients(Coefficients):
    ordinal_alpha: float | None
    ordinal_items: int
    ordinal_undefined: str | None


@dataclass(frozen=True)
class Agreement:
    support: SupportCoefficients
    refute: Coefficients


@dataclass(frozen=True)
class Concordance:
    """A model's verdicts against most of an item's judges, on one question with a yes or no."""

    measure: str
    # None for all arms together.
    arm: str | None
    items: int
    # Items that are left out because their judges split evenly.
    tied: int
    people: Rate
    model: Rate
    same: Rate
    kappa: float | None
    # The items on which only the model says yes, and only people do.
    model_only: int
    people_only: int
    # How often two people give the same answer, where several judged an item.
    among_people: float | None


@dataclass(frozen=True)
class CheckScore:
    passed: int
    answered: int


@dataclass(frozen=True)
class PeerAgreement:
    support: float | None
    refute: float | None
    items: int


@dataclass(frozen=True)
class AnnotatorFigures:
    name: str
    coordinator: bool
    groups: list[str]
    judgments: int
    support: dict[str, Share]
    refute: Share
    median_seconds: float | None
    checks: CheckScore
    agreement: PeerAgreement
    flags: list[str]


@dataclass(frozen=True)
class Counts:
    judgments: int
    items: int
    people: int


@dataclass(frozen=True)
class ExcludedPerson:
    name: str
    reason: str


@dataclass(frozen=True)
class GroupFigures(Typology, Counts):
    arms: dict[str, ArmFigures]
    differences: list[Difference]
    assisted_differences: list[Difference]
    agreement: Agreement


@dataclass(frozen=True)
class StudyFacts:
    study: str
    task: int
    state: str
    simulated: bool
    notes: list[str]
    finding: str
    seed: int
    # Intervals come from formulas.
    resamples: int
    excluded: list[ExcludedPerson]
    without: list[str]
    group: str | None
    differences_by: str
    outstanding: int
    # Until it is, every interval is one that holds at every look.
    complete: bool
    enough: bool
    # Judgments of items that were picked as likely refuted. They enter no rate.
    hunted: int
    sensitivity: Sensitivity


@dataclass(frozen=True)
class StudyFigures(GroupFigures, StudyFacts):
    groups: dict[str, GroupFigures]
    annotators: list[AnnotatorFigures]
    automatic_agreement: list[Concordance]


def plain(value: object) -> object:
    """Records as dicts, for JSON. `dataclasses.asdict` copies every number, and takes ten times as long."""
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, Share):
        return vars(value)
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: each if type(each) in (int, float, str) else plain(each) for key, each in value.items()}
    return value

from annotate.models.checks import OwnCheck
from annotate.models.crowds import Crowd, Participant, Seat
from annotate.models.guidelines import Guideline
from annotate.models.judgments import Judgment
from annotate.models.pools import Pool
from annotate.models.practice import PracticeRound
from annotate.models.studies import Arm, Item, Placement, Study
from annotate.models.verdicts import ItemVerdict
from annotate.models.work import Assignment, Batch, Membership, Team

__all__ = [
    "Arm",
    "Assignment",
    "Batch",
    "Crowd",
    "Guideline",
    "Item",
    "ItemVerdict",
    "Judgment",
    "Membership",
    "OwnCheck",
    "Participant",
    "Placement",
    "Pool",
    "PracticeRound",
    "Seat",
    "Study",
    "Team",
]

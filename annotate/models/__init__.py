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
    "Guideline",
    "Item",
    "ItemVerdict",
    "Judgment",
    "Membership",
    "Placement",
    "Pool",
    "PracticeRound",
    "Study",
    "Team",
]

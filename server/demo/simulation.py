"""Made-up judgments, so that a newcomer sees the results pages filled. They say nothing of any method."""

from random import Random

from django.db import transaction
from django.utils import timezone

from accounts.actions import add_user, change_user
from annotate.actions.assigning import assign
from annotate.actions.studies import change_state
from annotate.models import Assignment, Item, Judgment, Study
from results.actions import code_refutations
from results.models import counted_judgments
from wherefrom.evidence.support import unsupported_terms
from wherefrom.text.terms import terms

GROUPS = ("analysts", "experts")


def simulate(study: Study) -> None:
    if study.state != Study.State.DRAFT:
        return
    with transaction.atomic():
        for group in GROUPS:
            people = [add_user(f"simulated-{group[:-1]}-{n}", group=group) for n in (1, 2, 3)]
            assign(study, people)
            for person in people:
                change_user(person, role=person.role, group=group, is_active=False)
        assignments = study.assignments.select_related("item", "annotator")
        Judgment.objects.bulk_create(_answer(study, assignment) for assignment in assignments)
        assignments.update(state=Assignment.State.DONE)
        refutations = counted_judgments(study).filter(refute=True)
        for item in study.items.filter(pk__in=refutations.values("assignment__item")):
            codes, tags = (["CircE"], ["time_shift"]) if _figures_differ(item) else (["OutE"], [])
            code_refutations(item, codes if _shared_words(item) < 1 else ["NE"], tags=tags, note="Simulated.")
        change_state(study, "close")


def _answer(study: Study, assignment: Assignment) -> Judgment:
    item = assignment.item
    chance = Random(f"{item.digest} {assignment.annotator}")
    impression = _shared_words(item) + chance.gauss(0, 0.07)
    refute = chance.random() < (0.6 if _figures_differ(item) else 0.005)
    if chance.random() < 0.02:
        support, refute = "unclear", False
    elif impression > 0.55 and not refute:
        support = "full_support"
    else:
        support = "partial_support" if impression > 0.25 else "no_support"
    return Judgment(
        assignment=assignment,
        support=support,
        refute=refute,
        seconds=round(chance.lognormvariate(3, 0.4), 1),
        judged_at=timezone.now(),
        guideline=study.guideline,
    )


def _shared_words(item: Item) -> float:
    stated = set(terms(item.summary))
    return len(stated & set(terms(" ".join(item.evals)))) / max(len(stated), 1)


def _figures_differ(item: Item) -> bool:
    return any(term.kind == "number" for term in unsupported_terms(item.summary, item.evals))

import csv
import io

from django.utils import timezone

from accounts.actions import add_user
from accounts.models import User
from annotate.actions.assigning import assign
from annotate.actions.importing import import_study
from annotate.labels import SUPPORT_LABELS
from annotate.models import Assignment, Judgment
from tests.support.site import PASSWORD


def csv_of(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(column for row in rows for column in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def item_rows(items=3, task=2, arms=("alpha",), start=0):
    """`items` sentences, each with a version of its own in every arm. No text names its arm."""
    rows = []
    for number in range(start, start + items):
        for place, arm in enumerate(arms):
            row = {"item": f"i{number}", "arm": arm, "summary": f"Statement {number}."}
            for rank in range(1, 2 if task == 1 else 4):
                row[f"eval_{rank}"] = f"Source {rank} of statement {number}, version {place}."
            if task == 1:
                row |= {"context_before": f"Before {number}.", "context_after": f"After {number}."}
            rows.append(row)
    return rows


def make_people(*names, group=""):
    return [
        User.objects.filter(username=name).first() or add_user(name, group=group, password=PASSWORD)
        for name in names
    ]


def make_study(
    name="pilot", *, task=2, items=3, arms=("alpha",), people=(), overlap=None, judged=False, **options
):
    """A study of `items` sentences an arm. `people`, users or names, by default each get every item.

    `judged` is True, or a function from an assignment to the fields of its judgment (None leaves it pending).
    """
    data = csv_of(item_rows(items, task, arms))
    study = import_study(data, "items.csv", name=name, task=task, **options).study
    if people:
        assign(study, make_people(*map(str, people)), overlap or len(people))
    if judged:
        for assignment in study.assignments.select_related("study", "item", "annotator").order_by("pk"):
            if (fields := judged(assignment) if callable(judged) else {}) is not None:
                judge(assignment, **fields)
    return study


def judge(assignment, **fields):
    """Store a first judgment directly, by default the task's first label and no refutation."""
    study = assignment.study
    usual = {"support": next(iter(SUPPORT_LABELS[study.task])), "seconds": 10, "judged_at": timezone.now()}
    Assignment.objects.filter(pk=assignment.pk).update(state=Assignment.State.DONE)
    return Judgment.objects.create(assignment=assignment, guideline_id=study.guideline_id, **usual | fields)

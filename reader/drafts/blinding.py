"""A draft must not tell someone what the checker makes of a statement that they are judging."""

from annotate.models import Assignment, Study
from reader.drafts.models import Draft
from wherefrom.text.words import tokens

WITHHELD = "This statement is in a study that the draft's owner is judging. It is checked afterwards."


def statements_being_judged(draft: Draft) -> set[str]:
    """Those of the owner's unfinished studies, as `wording` gives them. They get no automatic verdict."""
    work = Assignment.objects.filter(annotator=draft.owner_id).exclude(study__state__in=Study.FINISHED)
    texts = work.exclude(state=Assignment.State.WITHDRAWN).values_list("item__summary", flat=True)
    return set(map(wording, set(texts))) - {""}


def wording(text: str) -> str:
    return " ".join(tokens(text.casefold()))

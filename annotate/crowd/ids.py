"""The ids that platforms give to people. Only the list for approval and payment shows them."""

import re

from django.db.models.functions import Lower

from annotate.models import Participant, Study

PLATFORM_ID = re.compile(r"[\w.@+=:-]{1,100}", re.ASCII)
# A participant chooses what to call their id, so a plain word or a short number is left alone.
TELLING_ID = re.compile(r"(?=[\w.@+-]*[\d@])\w[\w.@+-]{4,98}\w", re.ASCII)


def without_ids(study: Study, text: str) -> str:
    """People sign their comments with their id, and comments reach exports and reports."""
    if not (words := {word.lower() for word in TELLING_ID.findall(text)}):
        return text
    participants = Participant.objects.filter(crowd__study=study).annotate(folded=Lower("platform_id"))
    ids = set(participants.filter(folded__in=words).values_list("folded", flat=True))
    return TELLING_ID.sub(lambda word: "[platform id]" if word[0].lower() in ids else word[0], text)

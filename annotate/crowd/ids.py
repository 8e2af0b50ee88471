"""The ids that platforms give to people. Only the list for approval and payment shows them."""

import re

from annotate.models import Participant, Study

PLATFORM_ID = re.compile(r"[\w.@+=:-]{1,100}", re.ASCII)
# A participant chooses what to call their id, so a plain word or a short number is left alone.
TELLING, SHORTEST = re.compile(r"[\d@]"), 6


def without_ids(study: Study, text: str) -> str:
    """People sign their comments with their id, and comments reach exports and reports."""
    if not TELLING.search(text):
        return text
    folded, ids = text.lower(), Participant.objects.filter(crowd__study=study).values_list("platform_id")
    found = [id for (id,) in ids if id.lower() in folded and len(id) >= SHORTEST and TELLING.search(id)]
    if not found:
        return text
    pattern = "|".join(map(re.escape, sorted(found, key=len, reverse=True)))
    return re.sub(rf"(?<![a-z\d])(?:{pattern})(?![a-z\d])", "[platform id]", text, flags=re.IGNORECASE)

"""Works out who would get the items that are likeliest to be refuted. Nothing here is stored."""

from collections.abc import Sequence
from random import Random

from accounts.models import User
from annotate.allocation import Allocation, Portion, holders_of
from annotate.batches import ItemIndex
from annotate.labels import Pick
from annotate.models import ItemVerdict, Seat, Study
from annotate.progress import standing_work
from annotate.spreading import Need, spread
from annotate.supplement import supplement
from wherefrom.errors import Refusal
from wherefrom.text.counts import counted


def hunt(study: Study, people: Sequence[User], overlap: int, items: int) -> Allocation:
    """See that `items` likely refutations are each with `overlap` of these people."""
    allocation = Allocation(index := ItemIndex(study))
    verdicts = ItemVerdict.objects.filter(item__study=study, refutation__isnull=False)
    ranked = verdicts.order_by("-refutation", "score", "item").values_list("item", flat=True)
    if not (likeliest := [item for item in ranked if item in index.strata]):
        raise Refusal(
            f"No item of {study} has an automatic verdict to rank it by. Check its items first, "
            "on its page or with `wherefrom verify --study`."
        )
    live, chosen = standing_work(study, supplement().excluded(study)), {p.pk: p for p in people}
    everyone = holders_of(live.values_list("item", "annotator").iterator(10_000))
    theirs = live.filter(annotator__in=chosen).exclude(batch__pick=Pick.RANDOM)
    held = holders_of(theirs.values_list("item", "annotator"))
    free = [item for item in likeliest if len(chosen.keys() - (everyone[item] - held[item])) >= overlap]
    seated = set(Seat.objects.filter(crowd__study=study).values_list("item", flat=True))
    taken = {item for item in free if (everyone[item] or item in seated) and not held[item]}
    # Earlier hunts first, so that repeating one adds nothing. Then what nobody has, which can find more.
    picked = sorted(free, key=lambda item: (not held[item], item in taken))[:items]
    if seen := len(taken.intersection(picked)):
        allocation.notes.append(f"Too few items are unassigned, so others also have {seen:,} of these.")
    if len(picked) < items:
        allocation.notes.append(f"Only {counted(len(picked), 'item')} can go to these people.")
    needs = [Need(item, (), overlap - len(held[item]), held[item], everyone[item]) for item in picked]
    for person, share in spread(needs, list(chosen), Random(f"{study.seed} hunt")).items():
        allocation.shares.append(Portion(None, chosen[person], share))
        for item in share:
            everyone[item].add(person)
    allocation.notes.append("Their answers go to the refutations by kind, and enter no rate.")
    allocation.overlaps.update(len(everyone[item]) for item in index.strata)
    return allocation

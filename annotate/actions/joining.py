"""What a participant does: arrive, claim items, leave them and come back.

Each change is one short transaction that locks the crowd. So arrivals take turns, and a crash leaves nothing.
"""

import secrets

from django.db import transaction
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.actions import add_user, digest, set_password
from accounts.models import PARTICIPANT
from annotate.batches import ItemIndex, write_batch
from annotate.crowd.ids import PLATFORM_ID
from annotate.crowd.seats import SeatOffer, abandoned, choose, claimable_seats, free_seats
from annotate.crowd.standing import Standing, assignments_of, failed_practice, standing_of, unfinished_of
from annotate.models import Assignment, Crowd, Participant, Seat, Study
from wherefrom.errors import Refusal

NO_WORK = "There is nothing for you to do. Please return the study on the platform that sent you."


class Shut(Refusal):
    """Why someone cannot take part, for a page of its own."""

    def __init__(self, title: str, detail: str = NO_WORK, status: int = 200) -> None:
        super().__init__(detail)
        self.title, self.status = title, status


def recognise(crowd: Crowd, platform_id: str, browser: str) -> Participant | None:
    """The participant whose browser this is. An id is no secret, so it opens nothing by itself."""
    everyone = crowd.participants.alias(folded=Lower("platform_id"))
    found = list(everyone.filter(Q(browser=digest(browser)) | Q(folded=platform_id.lower())))
    own = next((each for each in found if each.browser == digest(browser)), None)
    if own and platform_id.lower() in ("", own.platform_id.lower()):
        return own
    if own:
        detail = "Someone has joined this study in this browser under another id. Nobody can take part twice."
        raise Shut("This browser has taken part", detail, 403)
    if found:
        detail = "Go on in the browser in which you began, or ask the researcher for a link to resume here."
        raise Shut("This id has already joined", detail, 403)
    return None


def refuse_newcomer(crowd: Crowd) -> None:
    """Raise `Shut` unless there is work for one more person. Nothing is stored."""
    if crowd.is_revoked:
        raise Shut("This link is closed", status=410)
    _refuse_unless_open(crowd.study)
    if crowd.participants.count() >= crowd.cap or not claimable_seats(crowd).exists():
        raise Shut("This study is full")


@transaction.atomic
def join(crowd: Crowd, platform_id: str, browser: str) -> Participant:
    """Make an account and claim its items. Sent again from the same browser, it changes nothing."""
    if not PLATFORM_ID.fullmatch(platform_id):
        raise Refusal("Enter your id exactly as the platform shows it.")
    token, crowd = crowd.token, lock(crowd)
    if known := recognise(crowd, platform_id, browser):
        return known
    if crowd.token != token:
        raise Shut("This link is closed", status=410)
    refuse_newcomer(crowd)
    release_abandoned(crowd)
    if not (offers := choose(free_seats(crowd), crowd.items_each)):
        raise Shut("This study is full")
    participant = crowd.participants.create(
        user=add_user(f"participant-{secrets.token_hex(5)}", PARTICIPANT, crowd.group),
        platform_id=platform_id,
        browser=digest(browser),
        consent=crowd.consent,
        started_at=timezone.now(),
    )
    _claim(participant, offers)
    return participant


@transaction.atomic
def resume(participant: Participant) -> None:
    """Give back what is still free of someone's released items, and make up the rest with new sentences."""
    crowd = lock(participant.crowd)
    participant = crowd.participants.select_related("user").get(pk=participant.pk)
    if standing_of(participant) != Standing.ABANDONED:
        return
    _refuse_unless_open(crowd.study)
    release_abandoned(crowd)
    earlier = list(assignments_of(participant).select_related("item"))
    real = [each for each in earlier if not each.item.expected_support]
    lost = [each.item_id for each in real if each.state == Assignment.State.WITHDRAWN]
    # Whoever had only check items left is owed nothing more.
    owed = crowd.items_each - (len(real) - len(lost)) if lost else 0
    offers = choose(free_seats(crowd).filter(item__in=lost), owed)
    offers += choose(free_seats(crowd), owed - len(offers), (each.item for each in earlier))
    if owed > 0 and not offers:
        detail = (
            "Others have taken your remaining items. Your answers are kept. Please write to the researcher."
        )
        raise Shut("This study is full", detail)
    _claim(participant, offers)
    participant.is_released, participant.started_at = False, timezone.now()
    participant.save(update_fields=["is_released", "started_at"])


def note_practice(participant: Participant) -> None:
    """An answer to an example shows that the person is still there."""
    if keeps_items(participant):
        Participant.objects.filter(pk=participant.pk).update(started_at=timezone.now())


def keeps_items(participant: Participant) -> bool:
    """Once the last try at practice has failed, the items go back to the pool at once."""
    if not participant.is_released and failed_practice(participant.crowd, [participant.user_id]):
        with transaction.atomic():
            lock(participant.crowd)
            release(participant)
    return not participant.is_released


def invited_back(secret: str, browser: str) -> Participant:
    """Whom a coordinator's link is for. Once used, it works only in the browser that used it."""
    usable = Q(resume_until__gt=timezone.now()) | Q(browser=digest(browser))
    found = Participant.objects.filter(
        usable, resume_digest=digest(secret), crowd__study__published=True
    ).first()
    if not found:
        raise Shut("This link has been used or has expired", "Ask the researcher for a new one.", 410)
    return found


@transaction.atomic
def change_browser(secret: str, browser: str) -> Participant:
    crowd = lock(invited_back(secret, browser).crowd)
    participant = invited_back(secret, browser)
    if participant.browser != digest(browser):
        if crowd.participants.filter(browser=digest(browser)).exists():
            raise Shut("This browser has taken part", "It holds another person's work. Use your own.", 403)
        # Ends the login in the earlier browser.
        set_password(participant.user, None)
    participant.browser, participant.resume_until = digest(browser), None
    participant.save(update_fields=["browser", "resume_until"])
    return participant


def lock(crowd: Crowd) -> Crowd:
    """The crowd as it is once this transaction has its turn."""
    # Read after the lock: on PostgreSQL, a query that waited would see the joined rows as they were before.
    list(Crowd.objects.select_for_update(no_key=True).filter(pk=crowd.pk).values_list("pk"))
    crowds = Crowd.objects.select_related("study__guideline", "team")
    if found := crowds.filter(pk=crowd.pk, study__published=True).first():
        return found
    raise Shut("This study has been deleted", status=410)


def release_abandoned(crowd: Crowd) -> None:
    for participant in abandoned(crowd):
        release(participant)


def release(participant: Participant) -> int:
    """Return unfinished items to the pool, under the lock. An answer on its way lands first, or is late."""
    if count := unfinished_of(participant).update(state=Assignment.State.WITHDRAWN):
        withdrawn = assignments_of(participant).filter(state=Assignment.State.WITHDRAWN)
        Seat.objects.filter(assignment__in=withdrawn).update(assignment=None)
        participant.is_released = True
        participant.save(update_fields=["is_released"])
    return count


def _refuse_unless_open(study: Study) -> None:
    if study.is_finished:
        raise Shut("This study is closed")
    if study.state != Study.State.OPEN:
        raise Shut(
            "This study is paused", "Please try again later, or return it on the platform that sent you."
        )


def _claim(participant: Participant, offers: list[SeatOffer]) -> None:
    crowd, theirs = participant.crowd, assignments_of(participant)
    earlier = list(theirs.values_list("item", "item__summary", "item__expected_support"))
    items = [offer.item for offer in offers]
    sentences = {offer.summary for offer in offers} | {text for _, text, expected in earlier if not expected}
    index = ItemIndex(crowd.study, among=[*items, *(item for item, _, _ in earlier)], unlike=sentences)
    write_batch(index, participant.user, items, None).publish(crowd.team)
    given = Assignment.objects.filter(item=OuterRef("item"), annotator=participant.user).values("pk")
    Seat.objects.filter(pk__in=[offer.seat for offer in offers]).update(assignment=Subquery(given))

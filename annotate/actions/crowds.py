"""What a coordinator does with a crowd."""

import secrets
from dataclasses import replace
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.actions import INVITATION_LIFE, digest
from accounts.models import User
from annotate.actions.joining import lock, release
from annotate.actions.staging import changing
from annotate.actions.studies import refuse_finished
from annotate.crowd.options import CROWD_COLUMNS, TEAM_COLUMNS, CrowdOptions, options_in_force
from annotate.crowd.seats import lay_seats
from annotate.crowd.standing import assignments_of
from annotate.models import Crowd, Participant, Seat, Study, Team
from annotate.options import MAX_COUNT
from annotate.supplement import supplement
from wherefrom.errors import Refusal
from wherefrom.text.characters import check_text
from wherefrom.text.counts import counted


def crowd_of(study: Study) -> Crowd | None:
    return Crowd.objects.select_related("team", "study").filter(study=study).exclude(token="").first()


def find_crowd(study: Study) -> Crowd:
    if crowd := crowd_of(study):
        return crowd
    raise Refusal(f"{study} has no crowd yet.")


def find_participant(study: Study, name: str) -> Participant:
    """By their id on the platform, or by their name in results."""
    wanted = Q(platform_id__iexact=check_text(name, "The id")) | Q(user__username=name)
    # A participant chooses their id, and so could borrow another's name.
    found = sorted(find_crowd(study).participants.filter(wanted), key=lambda each: each.user.username != name)
    if not found:
        raise Refusal(f"{study} has no participant {name[:150]!r}.")
    return found[0]


def open_crowd(study: Study, **changes: Any) -> Crowd:
    """Give the study a link and open it, or change the `CrowdOptions` of the link that it has."""
    with changing(study):
        refuse_finished(study)
        with transaction.atomic():
            stored = Crowd.objects.filter(study=study).first()
            crowd = lock(stored) if stored else Crowd(study=study, team=_new_team(study))
            before = options_in_force(crowd) if stored else CrowdOptions()
            options = replace(before, **changes)
            if not options.completion_code:
                options = replace(
                    options, completion_code=before.completion_code or secrets.token_hex(4).upper()
                )
            if stored and _asks_less(before, options):
                if crowd.participants.exists():
                    raise Refusal(
                        "People have joined, so the overlap and the number of items can only go up."
                    )
                crowd.seats.all().delete()
            _store(crowd, options)
        lay_seats(crowd)
        with transaction.atomic():
            crowd.token = crowd.token or _new_token()
            crowd.save(update_fields=["token"])
            if study.state == Study.State.DRAFT:
                study.state = Study.State.OPEN
                study.save(update_fields=["state"])
    return find_crowd(study)


def describe(crowd: Crowd) -> str:
    """What to tell the platform."""
    seats = crowd.seats.count()
    sentences = crowd.seats.values("item__key").distinct().count()
    size = min(crowd.items_each, sentences)
    notes = [
        f"{crowd.study} needs {counted(seats, 'judgment')} from the crowd: "
        f"{counted(crowd.people_needed, 'person', 'people')} with up to {counted(size, 'item')} each."
    ]
    if size < min(crowd.items_each, crowd.seats.values("item").distinct().count()):
        notes.append("Nobody sees two versions of a sentence, which is why they get so few.")
    if crowd.cap < crowd.people_needed:
        notes.append(f"The link admits only {crowd.cap:,}, which is too few to finish.")
    notes.append(f"The completion code is {crowd.completion_code}.")
    if crowd.is_revoked:
        notes.append("The link is revoked. Make a new one to admit people.")
    elif crowd.study.state != Study.State.OPEN:
        notes.append(f"The study is {crowd.study.state}, so nobody can join.")
    return " ".join(notes)


@transaction.atomic
def revoke_link(study: Study) -> str:
    crowd = lock(find_crowd(study))
    crowd.is_revoked = True
    crowd.save(update_fields=["is_revoked"])
    return "The link admits nobody new. Those who have joined can finish."


@transaction.atomic
def renew_link(study: Study) -> str:
    crowd = lock(find_crowd(study))
    crowd.token, crowd.is_revoked = _new_token(), False
    crowd.save(update_fields=["token", "is_revoked"])
    return "The crowd has a new link, and the old one no longer works."


@transaction.atomic
def take_back(participant: Participant) -> str:
    """For someone who has returned the study on the platform, so that their replacement need not wait."""
    lock(participant.crowd)
    return f"Took back {counted(release(participant), 'unfinished item')} from {participant}."


@transaction.atomic
def dismiss(participant: Participant, reason: str, by: User | None = None) -> str:
    """Exclude someone from the results, and return all their items to the pool. Their answers stay."""
    crowd = lock(participant.crowd)
    supplement().exclude(crowd.study, participant.user.username, reason, by)
    release(participant)
    freed = Seat.objects.filter(assignment__in=assignments_of(participant)).update(assignment=None)
    crowd.team.batches.filter(annotator=participant.user).update(team=None)
    participant.is_dismissed = True
    participant.save(update_fields=["is_dismissed"])
    return f"Excluded {participant}. {counted(freed, 'item')} that they judged can be claimed again."


def resume_link(participant: Participant) -> str:
    """The path of a link that works once, and moves their work to the browser that uses it."""
    secret = secrets.token_urlsafe(24)
    participant.resume_digest, participant.resume_until = digest(secret), timezone.now() + INVITATION_LIFE
    participant.save(update_fields=["resume_digest", "resume_until"])
    return reverse("join-again", args=[secret])


def _new_token() -> str:
    return secrets.token_hex(16)


def _new_team(study: Study) -> Team:
    taken = set(study.teams.values_list("name", flat=True))
    names = (f"Crowd {number}".removesuffix(" 1") for number in count(1))
    return Team(study=study, name=next(name for name in names if name not in taken))


def _asks_less(before: CrowdOptions, after: CrowdOptions) -> bool:
    fewer_people = (after.overlap, after.extra) < (before.overlap, before.extra)
    return fewer_people or (after.items or MAX_COUNT) < (before.items or MAX_COUNT)


def _store(crowd: Crowd, options: CrowdOptions) -> None:
    for name, column in TEAM_COLUMNS.items():
        setattr(crowd.team, column, getattr(options, name))
    crowd.team.save()
    for name in CROWD_COLUMNS:
        setattr(crowd, name, getattr(options, name))
    crowd.save()

"""Who may do what with a draft. Every page and API route of a draft starts at `open_draft`."""

from enum import IntEnum
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import Role, User
from reader.access import listed_datasets
from reader.drafts.checking import catch_up
from reader.drafts.models import Colleague, Draft, DraftVersion
from reader.drafts.sources import dataset_link

WRITERS = User.objects.filter(role__in=(Role.ANALYST, Role.COORDINATOR), is_active=True)


class Right(IntEnum):
    """Each includes those before it."""

    READ = 1
    REVIEW = 2
    OWN = 3


LACKING = {
    Right.REVIEW: "You may read this draft. Its owner can let you review it.",
    Right.OWN: "Only the owner of this draft can do that.",
}


class OpenDraft(NamedTuple):
    draft: Draft
    user: User
    right: Right

    @property
    def may_review(self) -> bool:
        return self.right >= Right.REVIEW

    @property
    def is_owner(self) -> bool:
        return self.right == Right.OWN

    @property
    def role(self) -> str:
        return self.right.name.lower()

    @property
    def may_delete(self) -> bool:
        return self.is_owner or self.user.is_coordinator


def check_writer(user: User) -> User:
    if user.role not in (Role.ANALYST, Role.COORDINATOR):
        raise PermissionDenied("Drafts are for analysts and coordinators.")
    return user


def listed_drafts(user: User, *, everyones: bool = False) -> QuerySet[Draft]:
    """The person's own and those shared with them. With `everyones`, a coordinator gets all."""
    drafts = Draft.objects.select_related("owner")
    if check_writer(user).is_coordinator and everyones:
        return drafts
    # A title can tell of a dataset, too.
    readable = Q(link=None) | Q(link__dataset__in=listed_datasets(user).values("pk"))
    shared = Q(pk__in=Colleague.objects.filter(user=user).values("draft"))
    return drafts.filter(Q(owner=user) | (shared & readable))


def open_draft(user: User, pk: int, needed: Right = Right.READ, *, quoting: bool = True) -> OpenDraft:
    """The draft catches up with its dataset first, so nobody gets a quotation of what has been deleted.

    That takes a look at every document, so a caller that is not `quoting` the sources may do without.
    """
    opened = _find(user, pk)
    if obstacle := dataset_obstacle(user, opened.draft):
        raise PermissionDenied(obstacle)
    if opened.right < needed:
        raise PermissionDenied(LACKING[needed])
    if quoting:
        catch_up(opened.draft)
    return opened


def open_to_delete(user: User, pk: int) -> Draft:
    """Deleting shows nothing, so a dataset that is closed to the owner does not stand in the way."""
    opened = _find(user, pk)
    if not opened.may_delete:
        raise PermissionDenied(LACKING[Right.OWN])
    return opened.draft


def open_version(opened: OpenDraft, number: int) -> DraftVersion:
    version = get_object_or_404(opened.draft.versions, number=number)
    if version.dataset and not opened.may_delete and not dataset_link(opened.draft):
        raise PermissionDenied("This version quotes a dataset that has been deleted. Its owner can read it.")
    return version


def dataset_obstacle(user: User, draft: Draft) -> str:
    """A draft quotes its dataset, so it is open only to those who may read that."""
    if (link := dataset_link(draft)) is None:
        return ""
    dataset = listed_datasets(user).filter(pk=link.dataset_id).first()
    if dataset is None:
        return "This draft quotes a dataset that you may not read. A coordinator can give you access."
    if study := dataset.judging:  # type: ignore[attr-defined]
        return (
            f"You are judging the study “{study}”, and this draft is checked against the same dataset. "
            "It opens to you when the study is closed."
        )
    return ""


def _find(user: User, pk: int) -> OpenDraft:
    draft = get_object_or_404(listed_drafts(user, everyones=True), pk=pk)
    if draft.owner_id == user.pk:
        return OpenDraft(draft, user, Right.OWN)
    reviews = draft.colleagues.filter(user=user, may=Colleague.May.REVIEW).exists()
    return OpenDraft(draft, user, Right.REVIEW if reviews else Right.READ)

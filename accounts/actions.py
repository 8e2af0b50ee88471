import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.models import ApiToken, Identity, Invitation, Role, User
from common.deletion import delete_rows
from wherefrom.errors import Refusal

INVITATION_LIFE = timedelta(days=14)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def add_user(name: str, role: str = Role.ANALYST, group: str = "", password: str | None = None) -> User:
    """Without a password, the person cannot log in until they accept an invitation."""
    name, group = User.normalize_username(name.strip()), group.strip()
    # Commands list people with commas, and the API puts names in URLs.
    if not 0 < len(name) <= 150 or not name.isprintable() or "," in name or "/" in name:
        raise Refusal(f"{name!r} cannot be a name: use 1 to 150 characters, with no comma or slash.")
    if len(group) > 100 or not group.isprintable():
        raise Refusal("A group's name is one line of up to 100 characters.")
    user = User(username=name, role=role, group=group)
    try:
        set_password(user, password)
    except IntegrityError as error:
        raise Refusal(f"There is already a person named {str(User.objects.named(name))!r}.") from error
    return user


@transaction.atomic
def set_password(user: User, password: str | None) -> None:
    """Ends every other way in: the person's logins, API token and unused invitation link."""
    if password is not None:
        if not settings.PASSWORDS:
            raise Refusal("Passwords are turned off here. Use an invitation link and single sign-on.")
        if user.sign_on and user.sign_on.gives_role:
            raise Refusal(f"{user} is a coordinator by the provider's group, so must use single sign-on.")
        try:
            validate_password(password, user)
        except ValidationError as error:
            raise Refusal(" ".join(error.messages)) from error
    user.set_password(password)
    user.save(update_fields=["password"] if user.pk else None)
    ApiToken.objects.filter(user=user).delete()
    Invitation.objects.filter(user=user).delete()


@transaction.atomic
def change_user(user: User, *, role: str, group: str, is_active: bool) -> None:
    coordinators = User.objects.select_for_update().filter(role=Role.COORDINATOR, is_active=True)
    if [person.pk for person in coordinators] == [user.pk] and not (is_active and role == Role.COORDINATOR):
        raise Refusal(f"{user} is the only coordinator. Make someone else a coordinator first.")
    if role != user.role:
        Identity.objects.filter(user=user).update(gives_role=False)
    user.role, user.group, user.is_active = role, group.strip(), is_active
    user.save(update_fields=["role", "group", "is_active"])


def delete_people(people: Sequence[User], *, by: User) -> None:
    if by in people:
        raise Refusal("You cannot delete yourself. Another coordinator can.")
    delete_rows(people)


def invite(user: User) -> str:
    """Return the secret of a new link, which ends any earlier one. It also mends a forgotten password."""
    if not user.is_active:
        raise Refusal(f"{user} is inactive. Make them active first.")
    secret = secrets.token_urlsafe(24)
    details = {"digest": digest(secret), "expires_at": timezone.now() + INVITATION_LIFE}
    Invitation.objects.update_or_create(user=user, defaults=details)
    return secret


def open_invitation(secret: str) -> Invitation:
    valid = Invitation.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    if invitation := valid.filter(digest=digest(secret)).first():
        return invitation
    raise Refusal("This link has been used or has expired. Ask your coordinator for a new one.")


def use_invitation(secret: str) -> User:
    invitation = open_invitation(secret)
    if not invitation.delete()[0]:
        raise Refusal("This link has just been used.")
    return invitation.user


@transaction.atomic
def accept_invitation(secret: str, password: str) -> User:
    user = use_invitation(secret)
    set_password(user, password)
    return user


def issue_token(user: User) -> str:
    """Return a new API token, which ends the person's earlier one."""
    token = f"wf_{secrets.token_urlsafe(30)}"
    ApiToken.objects.update_or_create(user=user, defaults={"digest": digest(token)})
    return token

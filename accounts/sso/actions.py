"""Who a provider's person is here, and whether they may come in."""

import re
from itertools import count

from django.db import transaction
from django.utils import timezone

from accounts.access import sign_on_in_use
from accounts.actions import add_user, set_password, use_invitation
from accounts.models import Identity, Role, User
from accounts.sso.claims import Claims
from common.db import lock_table
from wherefrom.errors import Refusal


@transaction.atomic
def admit(claims: Claims) -> User:
    """The person who is linked to these claims, or a new one if the operator lets their kind in."""
    return _record_login(_owner(claims) or _add_newcomer(claims), claims)


@transaction.atomic
def link(user: User, claims: Claims) -> User:
    # Or someone who is about to be removed at the provider could go on with a private account there.
    if user.sign_on and user.sign_on.subject != claims.subject:
        raise Refusal("You are already linked to another login. To change it, ask for an invitation link.")
    return _attach(user, claims)


@transaction.atomic
def link_by_invitation(secret: str, claims: Claims) -> User:
    """As with a new password, every other way into the account ends."""
    user = use_invitation(secret)
    set_password(user, None)
    return _attach(user, claims)


def unlink(user: User) -> None:
    if not user.has_working_password:
        raise Refusal("You have no password, so you could not log in again.")
    Identity.objects.filter(user=user).delete()


def _attach(user: User, claims: Claims) -> User:
    if _owner(claims) not in (None, user):
        raise Refusal(f"{_described(claims)} already belongs to another person here. Log in with it instead.")
    return _record_login(user, claims)


def _owner(claims: Claims) -> User | None:
    # Two first logins at once must not make two people, nor take one name.
    lock_table(Identity)
    return User.objects.filter(identity__issuer=claims.issuer, identity__subject=claims.subject).first()


def _add_newcomer(claims: Claims) -> User:
    if claims.verified_domain in sign_on_in_use().domains or _is_in_coordinator_group(claims):
        return add_user(_free_name(claims.name))
    reason = (
        " The provider has not verified that address."
        if claims.email and not claims.is_email_verified
        else ""
    )
    raise Refusal(
        f"{_described(claims)} has no account here.{reason} Ask a coordinator for an invitation link. "
        "If you have an account with a password, log in with that and link the two on your account page."
    )


def _free_name(wanted: str) -> str:
    name = re.sub(r"[\s,/]+", " ", User.normalize_username(wanted))[:100].strip(" .") or "person"
    variants = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(variant for variant in variants if not User.objects.named(variant))


def _record_login(user: User, claims: Claims) -> User:
    user = User.objects.select_for_update().get(pk=user.pk)
    if not user.is_active:
        raise Refusal("Your account here is deactivated. A coordinator can make it active again.")
    details = {"issuer": claims.issuer, "subject": claims.subject, "email": claims.email}
    identity, _ = Identity.objects.update_or_create(user=user, defaults=details | {"seen_at": timezone.now()})
    is_in_group = _is_in_coordinator_group(claims)
    if is_in_group and user.role == Role.ANALYST:
        # A password would keep the role after the provider has taken it away.
        set_password(user, None)
        _set_role(user, identity, Role.COORDINATOR)
    elif identity.gives_role and not is_in_group:
        _set_role(user, identity, Role.ANALYST)
    return user


def _set_role(user: User, identity: Identity, role: Role) -> None:
    user.role, identity.gives_role = role, role == Role.COORDINATOR
    user.save(update_fields=["role"])
    identity.save(update_fields=["gives_role"])


def _is_in_coordinator_group(claims: Claims) -> bool:
    group = sign_on_in_use().coordinator_group
    return bool(group) and group in claims.groups


def _described(claims: Claims) -> str:
    return f"The login {claims.email or claims.name or claims.subject}"

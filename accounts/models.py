import unicodedata
from typing import Any

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.crypto import salted_hmac


class Role(models.TextChoices):
    ANALYST = "analyst"
    COORDINATOR = "coordinator"


# The role of someone who joined by a crowd's link. Nobody can be given it, or be given another in its place.
PARTICIPANT = "participant"


def fold_name(name: str) -> str:
    """Folded here, since each database and locale has its own idea of which letters have a case."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


class UserManager(BaseUserManager["User"]):
    def colleagues(self) -> models.QuerySet["User"]:
        """Everyone but a crowd's participants, who are looked after on their study's page."""
        return self.exclude(role=PARTICIPANT)

    def named(self, name: str) -> "User | None":
        return self.filter(username=name).first() or self.filter(folded_name=fold_name(name)).first()

    def get_by_natural_key(self, username: str | None) -> "User":
        if user := self.named(username or ""):
            return user
        raise self.model.DoesNotExist


class User(AbstractBaseUser):
    """A role decides everything. There are no superusers and no per-model permissions to grant."""

    username = models.CharField("name", max_length=150, unique=True)
    # Null where an older release let in a second name that differs only in case. It is typed exactly.
    folded_name = models.TextField(unique=True, null=True, blank=True, editable=False)
    role = models.CharField(max_length=20, choices=Role, default=Role.ANALYST)
    group = models.CharField(
        max_length=100, blank=True, help_text="Results compare groups, such as analysts and experts."
    )
    is_active = models.BooleanField(
        "active", default=True, help_text="An inactive person cannot log in. Their judgments stay."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        verbose_name = "person"
        verbose_name_plural = "people"
        ordering = ["username"]

    def save(self, *args: Any, **options: Any) -> None:
        if self.pk is None:
            self.folded_name = fold_name(self.username)
        super().save(*args, **options)

    def get_session_auth_hash(self) -> str:
        """Turning passwords off ends the logins that may have been made with one."""
        usual = super().get_session_auth_hash()
        if settings.PASSWORDS or not self.has_usable_password():
            return usual
        return salted_hmac("passwords off", usual, algorithm="sha256").hexdigest()

    @property
    def has_working_password(self) -> bool:
        return settings.PASSWORDS and self.has_usable_password()

    @property
    def sign_on(self) -> "Identity | None":
        """The person's account at the provider that is in use."""
        if not settings.SIGN_ON:
            return None
        identity = getattr(self, "identity", None)
        return identity if identity and identity.issuer == settings.SIGN_ON.issuer else None

    @property
    def browser_key(self) -> str:
        """Names this person's tabs and unsent answers. The time tells two installations apart."""
        return f"{self.pk}-{int(self.created_at.timestamp())}"

    @property
    def is_coordinator(self) -> bool:
        return self.is_active and self.role == Role.COORDINATOR

    @property
    def is_participant(self) -> bool:
        return self.role == PARTICIPANT

    # The admin asks these three.
    @property
    def is_staff(self) -> bool:
        return self.is_coordinator

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        return self.is_coordinator

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_coordinator


class Identity(models.Model):
    """Who a person is at a single sign-on provider. Only the issuer and subject ever find them."""

    user = models.OneToOneField(User, models.CASCADE)
    issuer = models.TextField()
    subject = models.CharField(max_length=255)
    email = models.TextField(blank=True)
    seen_at = models.DateTimeField()
    # The provider's group made this person a coordinator, and so can unmake them.
    gives_role = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_person_a_subject")]


class Invitation(models.Model):
    """A single-use link with which a person chooses their password, or their single sign-on account."""

    user = models.OneToOneField(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    """Only a digest is stored, so neither a page nor a backup can give the token away."""

    user = models.OneToOneField(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now=True)

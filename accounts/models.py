from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower


class Role(models.TextChoices):
    ANALYST = "analyst"
    COORDINATOR = "coordinator"


class User(AbstractBaseUser):
    """A role decides everything. There are no superusers and no per-model permissions to grant."""

    username = models.CharField("name", max_length=150, unique=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.ANALYST)
    group = models.CharField(
        max_length=100, blank=True, help_text="Results compare groups, such as analysts and experts."
    )
    is_active = models.BooleanField(
        "active", default=True, help_text="An inactive person cannot log in. Their judgments stay."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = "username"

    class Meta:
        verbose_name = "person"
        verbose_name_plural = "people"
        ordering = ["username"]
        constraints = [models.UniqueConstraint(Lower("username"), name="one_person_a_name")]

    @property
    def is_coordinator(self) -> bool:
        return self.is_active and self.role == Role.COORDINATOR

    # The admin asks these three.
    @property
    def is_staff(self) -> bool:
        return self.is_coordinator

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        return self.is_coordinator

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_coordinator


class Invitation(models.Model):
    """A single-use link with which a person chooses their password."""

    user = models.OneToOneField(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    """Only a digest is stored, so neither a page nor a backup can give the token away."""

    user = models.OneToOneField(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now=True)

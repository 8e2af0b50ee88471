"""Long writes that never hold up judging, yet appear whole or not at all.

Rows go in under a hidden row, a short transaction at a time, and one more publishes it. The writer holds a
lock that dies with its process. So whatever is hidden while its lock is free was abandoned or deleted, and
whoever takes the lock purges it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self, TypeVar

from django.apps import apps
from django.db import IntegrityError, models

from common.db import dependents, exclusively, purge
from wherefrom.errors import Refusal

M = TypeVar("M", bound=models.Model)

# Frees a deleted row's name. No name that a person gives holds a colon.
DELETED = "deleted:"


class Published(models.Manager[M]):
    """Leaves out hidden rows. Related managers inherit this."""

    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(published=True)


class Publishable(models.Model):
    published = models.BooleanField(default=True)

    objects: ClassVar[Published[Self]] = Published()
    with_hidden: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    @property
    def lock(self) -> str:
        """The name of the lock that this row's writer holds."""
        return self._meta.label_lower

    def publish(self) -> None:
        self.published = True
        self.save(force_update=True)

    def hide(self) -> None:
        """The first half of deleting."""
        freed: dict[str, Any] = {"name": f"{DELETED}{self.pk}"} if hasattr(self, "name") else {}
        type(self).with_hidden.filter(pk=self.pk).update(published=False, **freed)

    def purge(self) -> None:
        purge(type(self).with_hidden.filter(pk=self.pk, published=False))


@contextmanager
def staging(lock: str) -> Iterator[None]:
    """Write hidden rows. Those that the block has not published are gone when it ends."""
    try:
        with exclusively(lock):
            _purge_hidden(lock)
            yield
    except IntegrityError as error:
        raise Refusal(
            "Something that this needs was deleted or taken meanwhile. Nothing was stored."
        ) from error
    finally:
        # Taken anew: if the connection broke, the lock may have passed to another writer.
        sweep(lock)


def hold(*rows: models.Model) -> None:
    """Keep rows from being deleted until this transaction ends, or refuse if one has been."""
    for row in rows:
        if not type(row)._default_manager.select_for_update(of=["self"], no_key=True).filter(pk=row.pk)[:1]:
            raise Refusal(f"The {row._meta.verbose_name} “{row}” has just been deleted.")


def hidden_rows() -> Iterator[Publishable]:
    """Those that nothing protects, later apps' first, since purging them may free rows of earlier ones."""
    for model in reversed(list(apps.get_models())):
        if issubclass(model, Publishable):
            yield from (row for row in model.with_hidden.filter(published=False) if not dependents(row))


def hidden_locks(*, deleted: bool = True) -> list[str]:
    rows = (row for row in hidden_rows() if deleted or not getattr(row, "name", "").startswith(DELETED))
    return list(dict.fromkeys(row.lock for row in rows))


def sweep(*locks: str, wait: bool = False) -> None:
    """Purge what is hidden under these locks, unless it is being written."""
    for lock in locks:
        with exclusively(lock, wait=wait) as held:
            if held:
                _purge_hidden(lock)


def _purge_hidden(lock: str) -> None:
    for row in hidden_rows():
        if row.lock == lock:
            row.purge()

"""One file that holds a whole installation, and opens on either database.

It is a zip: `manifest.json` names the migrations and each table's columns, and each table is a file of
JSON arrays, one row a line.
"""

import base64
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps as installed_apps
from django.conf import settings
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.management.color import no_style
from django.db import IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from common.db import insert_rows
from common.schema import prepare_database
from jobs.models import Worker
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal
from wherefrom.files import replacing

MANIFEST = "manifest.json"
FORMAT = "wherefrom-backup-1"
CONVERTED_FIELDS = (models.DateField, models.UUIDField, models.JSONField)
SIGNS_OF_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError),
    *(FieldDoesNotExist, ValidationError, IntegrityError),
)


def write_backup(path: Path) -> int:
    """Return the number of rows written."""
    if path.is_file() and path.stat().st_size and not _is_backup(path):
        raise Refusal(f"{path} exists and is not a backup. Choose another name.")
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        _snapshot(),
    ):
        tables = {model._meta.label: _write_table(archive, model) for model in _our_models()}
        manifest = {
            "format": FORMAT,
            "made_at": timezone.now().isoformat(),
            "migrations": _applied_migrations(),
            "tables": tables,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return sum(table["rows"] for table in tables.values())


def restore_backup(path: Path) -> int:
    """Fill an empty database, and return the number of rows read."""
    if any(models.QuerySet(model).exists() for model in _our_models() if model is not Worker):
        raise Refusal("This installation holds data. Restore into an empty WHEREFROM_HOME or database.")
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            migrations = [(app, name) for app, name in manifest["migrations"]]
            if manifest["format"] != FORMAT or not set(migrations) <= set(_applied_migrations()):
                raise Refusal(f"{path} was written by a newer Wherefrom. Upgrade this installation.")
            with _schema_of(migrations) as apps, transaction.atomic():
                tables = {apps.get_model(label): table for label, table in manifest["tables"].items()}
                for model, table in tables.items():
                    _read_table(archive, model, table["columns"])
                with connection.cursor() as cursor:
                    for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
                        cursor.execute(statement)
    except SIGNS_OF_DAMAGE as error:
        raise Refusal(f"{path} is damaged or is not a backup ({error}). Nothing was restored.") from error
    return sum(table["rows"] for table in tables.values())


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, MANIFEST).exists()


def _our_models() -> list[type[models.Model]]:
    every = installed_apps.get_models(include_auto_created=True)
    return [
        model for model in every if model._meta.app_label in settings.PROJECT_APPS and not model._meta.proxy
    ]


def _applied_migrations() -> list[tuple[str, str]]:
    return sorted(
        key for key in MigrationRecorder(connection).applied_migrations() if key[0] in settings.PROJECT_APPS
    )


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read the database as it was at one moment, holding up no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


@contextmanager
def _schema_of(migrations: list[tuple[str, str]]) -> Iterator[Any]:
    """Take the empty database back to the backup's release, and then migrate the restored data forward."""
    executor = MigrationExecutor(connection)
    newest = dict(sorted(migrations))
    try:
        executor.migrate([(app, newest.get(app)) for app, _ in _applied_migrations()])
        yield executor.loader.project_state(migrations).apps
    finally:
        prepare_database()


def _write_table(archive: zipfile.ZipFile, model: type[models.Model]) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.concrete_fields]
    # A row that holds a file can be many megabytes.
    at_once = 1 if any(isinstance(f, models.BinaryField) for f in model._meta.concrete_fields) else 200
    # A bare QuerySet, since a default manager may hide rows.
    rows = models.QuerySet(model).order_by("pk").values_list(*columns).iterator(at_once)
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    count = 0
    with archive.open(f"{model._meta.label}.jsonl", "w", force_zip64=True) as member:
        for chunk in chunks(rows, at_once):
            member.write("".join(f"{encode(row)}\n" for row in chunk).encode())
            count += len(chunk)
    return {"columns": columns, "rows": count}


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _read_table(archive: zipfile.ZipFile, model: type[models.Model], columns: list[str]) -> None:
    converters = [_converter(model._meta.get_field(column)) for column in columns]
    with archive.open(f"{model._meta.label}.jsonl") as member:
        cells = (zip(converters, json.loads(line), strict=True) for line in member)
        insert_rows(model, columns, ([convert(value) for convert, value in row] for row in cells))


def _converter(field: Any) -> Callable[[Any], Any]:
    if isinstance(field, models.BinaryField):
        return lambda value: None if value is None else base64.b64decode(value)
    if isinstance(field.target_field if field.is_relation else field, CONVERTED_FIELDS):
        return lambda value: field.get_db_prep_save(field.to_python(value), connection)
    return lambda value: value

"""Ties stored codes and decisions to the answers that they were made on."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce


def tie(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    current = apps.get_model("annotate", "Judgment").objects.filter(status="current")
    codings = apps.get_model("results", "Coding").objects
    # Codes carry no time, so they are taken to be about the answer that stands.
    revision = current.filter(assignment=OuterRef("assignment")).values("revision")
    codings.update(revision=Coalesce(Subquery(revision), 1))
    # An import could store NE with another code. No answer has revision 0, so those go back to the queue.
    codings.filter(codes__endswith=" NE").update(revision=0)
    for decision in list(apps.get_model("results", "Adjudication").objects.all()):
        # A first answer without a guideline was imported, whatever time its file gave it.
        answers = current.filter(assignment__item=decision.item_id)
        later = answers.filter(judged_at__gt=decision.decided_at).exclude(revision=1, guideline=None)
        decision.seen = sorted(answers.exclude(pk__in=later).values_list("pk", flat=True))
        decision.save(update_fields=["seen"])


class Migration(migrations.Migration):
    dependencies = [("results", "0002_codings_and_exclusions")]

    operations = [migrations.RunPython(tie, migrations.RunPython.noop)]

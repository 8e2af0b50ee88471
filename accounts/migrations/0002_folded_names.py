import unicodedata

from django.apps.registry import Apps
from django.db import migrations, models


def fold_names(apps: Apps, schema_editor: object) -> None:
    """Of names that differ only in case, the oldest gets the folded one. All keep their own."""
    taken = set()
    for user in apps.get_model("accounts", "User").objects.order_by("pk"):
        folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", user.username).casefold())
        if folded not in taken:
            taken.add(folded)
            user.folded_name = folded
            user.save(update_fields=["folded_name"])


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        # Going back leaves the index off. A restore goes back before it reads its rows, and PostgreSQL's
        # LOWER would refuse names that SQLite's had let in.
        migrations.RunSQL(
            "DROP INDEX IF EXISTS one_person_a_name",
            migrations.RunSQL.noop,
            state_operations=[migrations.RemoveConstraint("user", "one_person_a_name")],
        ),
        migrations.AddField(
            "user", "folded_name", models.TextField(blank=True, editable=False, null=True, unique=True)
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
    ]

from django.apps.registry import Apps
from django.db import migrations, models


def hide_unfinished_runs(apps: Apps, schema_editor: object) -> None:
    apps.get_model("attribution", "Run").objects.filter(name__startswith="hidden:").update(published=False)


class Migration(migrations.Migration):
    dependencies = [
        ("attribution", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="published",
            field=models.BooleanField(default=True),
        ),
        migrations.RunPython(hide_unfinished_runs, migrations.RunPython.noop),
    ]

from django.apps.registry import Apps
from django.db import migrations

# A job stores the import path of its task.
MOVED = {
    "attribution.task": "attribution.tasks",
    "corpus.drafts": "jobs.tasks",
    "summaries.scoring.task": "summaries.scoring.tasks",
}


def rename_tasks(apps: Apps, schema_editor: object) -> None:
    for old, new in MOVED.items():
        apps.get_model("jobs", "Job").objects.filter(task=old).update(task=new)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]
    operations = [migrations.RunPython(rename_tasks, migrations.RunPython.noop)]

from django.apps.registry import Apps
from django.db import migrations


def move_imports(apps: Apps, schema_editor: object) -> None:
    datasets = apps.get_model("corpus", "Dataset")._base_manager
    for job in apps.get_model("jobs", "Job").objects.filter(task="summaries.importing.task"):
        options = job.params["options"]
        columns = [f"{column}={header}" for column, header in options["columns"].items()]
        options |= {"dataset": job.params["into"], "columns": columns}
        job.task = "corpus.importing.tasks"
        job.params |= {"kind": "documents", "preview": False}
        if job.next_path:
            # The page that it led to, by the dataset's name, is gone.
            dataset = datasets.filter(name=job.params["into"]).first()
            job.next_path = "admin/corpus/dataset/" + (f"{dataset.pk}/change/" if dataset else "")
        job.save()


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_results"), ("corpus", "0001_initial")]
    operations = [migrations.RunPython(move_imports, migrations.RunPython.noop)]

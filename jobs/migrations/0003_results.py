from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_task_names")]
    operations = [
        migrations.AddField("job", "needs_starter", models.BooleanField(default=False)),
        migrations.AddField("job", "result", models.JSONField(default=dict)),
    ]

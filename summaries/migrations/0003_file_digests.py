from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("summaries", "0002_default_model")]
    operations = [
        # The rows that are there keep a null, and later ones get the default.
        migrations.AddField("summary", "file_digest", models.CharField(max_length=64, null=True)),
        migrations.AlterField(
            "summary", "file_digest", models.CharField(default="", max_length=64, null=True)
        ),
    ]

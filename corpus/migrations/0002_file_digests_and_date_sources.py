from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]
    operations = [
        migrations.AddField("document", "date_source", models.CharField(blank=True, max_length=20)),
        migrations.AddField("document", "pages", models.JSONField(default=list)),
        # The rows that are there keep a null, and later ones get the default.
        migrations.AddField("document", "file_digest", models.CharField(max_length=64, null=True)),
        migrations.AlterField(
            "document", "file_digest", models.CharField(default="", max_length=64, null=True)
        ),
    ]

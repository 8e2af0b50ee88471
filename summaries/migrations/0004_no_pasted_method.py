from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("summaries", "0003_file_digests"),
    ]

    operations = [
        migrations.AlterField(
            model_name="system",
            name="method",
            field=models.CharField(
                choices=[
                    ("extractive", "Extractive"),
                    ("abstractive", "Abstractive"),
                    ("hybrid", "Hybrid"),
                    ("imported", "Imported"),
                ],
                max_length=20,
            ),
        ),
    ]

from django.conf import settings
from django.db import migrations, models

ID = models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("annotate", "0004_refute_unasked"), ("results", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Coding",
                    fields=[
                        ("id", ID.clone()),
                        ("codes", models.CharField(max_length=100)),
                        ("tags", models.CharField(blank=True, max_length=100)),
                        ("evals", models.CharField(blank=True, max_length=5)),
                        ("note", models.TextField(blank=True)),
                        (
                            "assignment",
                            models.OneToOneField(
                                "annotate.assignment", models.PROTECT, related_name="coding"
                            ),
                        ),
                    ],
                    options={"db_table": "annotate_coding"},
                )
            ]
        ),
        migrations.AddField("coding", "revision", models.PositiveIntegerField(default=1)),
        migrations.AddField("adjudication", "seen", models.JSONField(default=list)),
        migrations.CreateModel(
            name="Exclusion",
            fields=[
                ("id", ID.clone()),
                ("reason", models.TextField()),
                ("excluded_at", models.DateTimeField(auto_now=True)),
                (
                    "excluded_by",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+"),
                ),
                ("person", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")),
                (
                    "study",
                    models.ForeignKey("annotate.study", models.CASCADE, related_name="+", db_index=False),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("study"), models.F("person"), name="one_exclusion_a_person"
                    )
                ]
            },
        ),
    ]

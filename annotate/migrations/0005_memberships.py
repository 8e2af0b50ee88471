"""A team gets a name, and its table of people says what part each one plays."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

CASCADE = django.db.models.deletion.CASCADE


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0004_refute_unasked"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField("team", "people"),
                migrations.CreateModel(
                    name="Membership",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("team", models.ForeignKey("annotate.team", CASCADE, related_name="memberships")),
                        ("user", models.ForeignKey(settings.AUTH_USER_MODEL, CASCADE, related_name="+")),
                    ],
                    options={"db_table": "annotate_team_people", "unique_together": {("team", "user")}},
                ),
            ]
        ),
        migrations.AddField(
            "membership",
            "part",
            models.CharField(
                choices=[("member", "Member"), ("stand-in", "Stand In"), ("former", "Former")],
                default="member",
                max_length=20,
            ),
        ),
        migrations.AddField(
            "team", "name", models.CharField(default="", max_length=100), preserve_default=False
        ),
        migrations.RemoveField("team", "newest_item_id"),
    ]

from django.db import migrations, models

PICKS = [("random", "Random"), ("likely-refuted", "Likely Refuted"), ("both", "Both")]


class Migration(migrations.Migration):
    dependencies = [("annotate", "0007_item_verdicts")]

    operations = [
        migrations.AddField(
            "batch", "pick", models.CharField(choices=PICKS, default="random", max_length=20)
        ),
        migrations.AddField("pool", "chance", models.FloatField(default=1)),
        migrations.AddField("study", "gap", models.PositiveSmallIntegerField(null=True)),
        migrations.AddField("study", "lean", models.BooleanField(default=False)),
        migrations.AddField("team", "extra", models.PositiveSmallIntegerField(default=0)),
    ]

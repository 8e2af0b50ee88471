from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotate", "0003_stored_pools")]

    operations = [
        migrations.AlterField("judgment", "refute", models.BooleanField(default=False, null=True)),
        # The results app takes the table over as it is.
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Coding")]),
    ]

from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("results", "0003_stored_evidence")]

    operations = [
        migrations.AlterField(
            "exclusion",
            "excluded_by",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"),
        )
    ]

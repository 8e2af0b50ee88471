from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reader", "0003_stored_pastes")]
    operations = [migrations.DeleteModel(name="Paste")]

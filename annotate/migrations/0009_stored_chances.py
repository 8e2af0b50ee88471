"""Works out the chances of stored studies, which drew from each topic's cited statements in turn."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def store_chances(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for arm in apps.get_model("annotate", "Arm").objects.exclude(system=None):
        pools = list(arm.pools.filter(cited__gt=0).order_by("cited"))
        undealt = float(arm.placements.count())
        # A topic that ran out leaves the rest of its share to the larger ones.
        for place, pool in enumerate(pools):
            share = min(undealt / (len(pools) - place), pool.cited)
            pool.chance, undealt = share / pool.cited or 1, undealt - share
        arm.pools.bulk_update(pools, ["chance"], batch_size=1000)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0008_designs")]

    operations = [migrations.RunPython(store_chances, migrations.RunPython.noop)]

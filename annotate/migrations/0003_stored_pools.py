"""Counts the statements that each stored study was drawn from, as far as its dataset still shows."""

from collections import defaultdict
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q

# Statements by their ids. Arms and studies are historical models, which have no type.
Statements = dict[Any, set[int]]


def count_pools(apps: Apps, schema_editor: object) -> None:
    Pool = apps.get_model("annotate", "Pool")
    for study in apps.get_model("annotate", "Study")._base_manager.exclude(dataset=None):
        by_system = defaultdict(list)
        for arm in study.arms.exclude(system=None):
            by_system[arm.system_id].append(arm)
        drawn = set(study.items.values_list("topic", flat=True))
        found = [_topics(apps, study, arms, drawn) for arms in by_system.values()]
        for arms, (topics, cited, ranked) in zip(by_system.values(), found, strict=True):
            # Those studies drew only statements for which every arm of the system could show a source.
            drawable = set.intersection(*ranked.values())
            Pool.objects.bulk_create(
                Pool(
                    arm=arm,
                    topic=topic,
                    statements=len(pks),
                    cited=len(pks & cited[arm]),
                    whole=pks & cited[arm] == pks & drawable,
                )
                for arm in arms
                for topic, pks in topics.items()
                if all(topic in others for others, _, _ in found)
            )


def _topics(apps: Apps, study: Any, arms: list[Any], drawn: set[str]) -> tuple[Statements, ...]:
    """A system's statements by topic, and for each of its arms those cited and those with a source to show."""
    later = Q(summary__imported__created_at__gt=study.created_at)
    later |= Q(summary__topic__imported__created_at__gt=study.created_at)
    sentences = apps.get_model("summaries", "SummarySentence").objects.filter(
        ~later | Q(summary__topic__name__in=drawn), summary__system=arms[0].system_id
    )
    cited, ranked = {}, {}
    for arm in arms:
        if arm.run.method != "imported":
            sentences = sentences.filter(assessments__run=arm.run)
        citations = arm.run.citations.filter(summary_sentence__summary__system=arm.system_id)
        cited[arm] = set(citations.filter(cited=True).values_list("summary_sentence", flat=True))
        ranked[arm] = (
            cited[arm] if study.cited_only else set(citations.values_list("summary_sentence", flat=True))
        )
    topics = defaultdict(set)
    for pk, topic, text in sentences.values_list("pk", "summary__topic__name", "text"):
        if text.strip():
            topics[topic].add(pk)
    return topics, cited, ranked


class Migration(migrations.Migration):
    dependencies = [("annotate", "0002_pools")]

    operations = [migrations.RunPython(count_pools, migrations.RunPython.noop)]

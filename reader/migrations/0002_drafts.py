import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_file_digests_and_date_sources"),
        ("reader", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("published", models.BooleanField(default=True)),
                ("title", models.CharField(max_length=200)),
                ("checker", models.JSONField(default=dict)),
                ("clock", models.PositiveBigIntegerField(default=0)),
                ("text_clock", models.PositiveBigIntegerField(default=0)),
                ("sources_clock", models.PositiveBigIntegerField(default=0)),
                ("sources_digest", models.CharField(blank=True, max_length=64)),
                ("notice", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="drafts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DatasetLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.dataset"
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.topic",
                    ),
                ),
                (
                    "draft",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="link", to="reader.draft"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Colleague",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("may", models.CharField(choices=[("read", "Read"), ("review", "Review")], max_length=20)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "draft",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="colleagues",
                        to="reader.draft",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="DraftFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size", models.PositiveIntegerField()),
                ("manuscript", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "draft",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="file", to="reader.draft"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DraftSentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveIntegerField()),
                ("piece", models.PositiveIntegerField(default=0)),
                ("text", models.TextField(blank=True)),
                ("kind", models.CharField(max_length=20)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("last_change", models.CharField(blank=True, max_length=64)),
                ("changed", models.PositiveBigIntegerField(default=0)),
                ("due", models.PositiveBigIntegerField(default=0, null=True)),
                ("verdict", models.CharField(blank=True, max_length=20)),
                ("earlier", models.CharField(blank=True, max_length=20)),
                ("score", models.FloatField(null=True)),
                ("note", models.TextField(blank=True)),
                ("unsupported", models.JSONField(null=True)),
                ("found", models.JSONField(default=list)),
                ("added", models.JSONField(default=list)),
                ("dropped", models.JSONField(default=list)),
                ("conflicts", models.JSONField(default=list)),
                ("decision", models.JSONField(null=True)),
                ("state", models.CharField(blank=True, default="settled", max_length=20)),
                (
                    "draft",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="reader.draft",
                    ),
                ),
            ],
            options={
                "ordering": ["place", "piece"],
            },
        ),
        migrations.CreateModel(
            name="DraftSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("date", models.CharField(blank=True, max_length=200)),
                ("url", models.TextField(blank=True)),
                ("is_snippet", models.BooleanField(default=False)),
                ("digest", models.CharField(max_length=64)),
                ("size", models.PositiveIntegerField()),
                ("pages", models.JSONField(default=list)),
                ("spans", models.JSONField()),
                ("text", models.TextField()),
                (
                    "draft",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="reader.draft",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DraftVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("signed", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("by", models.CharField(max_length=150)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("clock", models.PositiveBigIntegerField()),
                ("checker", models.JSONField(default=dict)),
                ("dataset", models.TextField(blank=True)),
                ("source_count", models.PositiveIntegerField()),
                ("statement_count", models.PositiveIntegerField()),
                ("open_count", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("sources", models.JSONField()),
                ("entries", models.JSONField()),
                (
                    "draft",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="reader.draft",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="PasteAddress",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "draft",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="reader.draft",
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.topic",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="colleague",
            constraint=models.UniqueConstraint(
                models.F("draft"), models.F("user"), name="one_colleague_a_person"
            ),
        ),
        migrations.AddIndex(
            model_name="draftsentence",
            index=models.Index(fields=["draft", "changed"], name="reader_draf_draft_i_6c8bba_idx"),
        ),
        migrations.AddConstraint(
            model_name="draftsource",
            constraint=models.UniqueConstraint(
                models.F("draft"), models.F("digest"), name="one_draft_source_a_text"
            ),
        ),
        migrations.AddConstraint(
            model_name="draftversion",
            constraint=models.UniqueConstraint(
                models.F("draft"), models.F("number"), name="one_draft_version_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="pasteaddress",
            constraint=models.UniqueConstraint(
                models.F("topic"), models.F("number"), name="one_paste_a_number"
            ),
        ),
    ]

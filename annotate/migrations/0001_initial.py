import secrets

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import annotate.models.work


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("attribution", "0001_initial"),
        ("corpus", "0001_initial"),
        ("summaries", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=500)),
                ("digest", models.CharField(max_length=32)),
                ("topic", models.CharField(blank=True, max_length=200)),
                ("summary", models.TextField()),
                ("eval_1", models.TextField()),
                ("eval_2", models.TextField(blank=True)),
                ("eval_3", models.TextField(blank=True)),
                ("context_before", models.TextField(blank=True)),
                ("context_after", models.TextField(blank=True)),
                ("expected_support", models.CharField(blank=True, max_length=20)),
                ("expected_refute", models.BooleanField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("published", models.BooleanField(default=True)),
                ("group", models.CharField(blank=True, max_length=100)),
                ("due", models.DateField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="assigned")),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="batches",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=annotate.models.work.new_token, max_length=20, unique=True),
                ),
                ("position", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("skipped", "Skipped"),
                            ("done", "Done"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="pending",
                        max_length=20,
                    ),
                ),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotate.batch",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotate.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Coding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("codes", models.CharField(max_length=100)),
                ("tags", models.CharField(blank=True, max_length=100)),
                ("evals", models.CharField(blank=True, max_length=5)),
                ("note", models.TextField(blank=True)),
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="coding",
                        to="annotate.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guideline",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "task",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "Task 1: one sentence in context"),
                            (2, "Task 2: three ranked sentences"),
                        ]
                    ),
                ),
                (
                    "flavour",
                    models.CharField(
                        choices=[("news", "News and reports"), ("social", "Social posts")], max_length=20
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("body", models.TextField()),
                ("definitions", models.JSONField(default=dict)),
                ("questions", models.TextField(blank=True)),
                ("contact", models.CharField(blank=True, max_length=300)),
                ("examples", models.JSONField(default=list)),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="what changed")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="saved")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("task"),
                        models.F("flavour"),
                        models.F("version"),
                        name="one_guideline_a_version",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("published", models.BooleanField(default=True)),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "task",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "Task 1: one sentence in context"),
                            (2, "Task 2: three ranked sentences"),
                        ]
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                            ("archived", "Archived"),
                        ],
                        default="draft",
                        max_length=20,
                    ),
                ),
                ("seed", models.BigIntegerField(default=0)),
                ("sample", models.PositiveIntegerField(null=True)),
                ("cited_only", models.BooleanField(default=False)),
                ("highlight", models.BooleanField(default=False)),
                ("practice", models.BooleanField(default=False)),
                ("pass_mark", models.PositiveSmallIntegerField(default=80)),
                ("check_items", models.PositiveSmallIntegerField(default=0)),
                ("salt", models.CharField(default=secrets.token_hex, editable=False, max_length=64)),
                ("simulated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                (
                    "dataset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="studies",
                        to="corpus.dataset",
                    ),
                ),
                (
                    "guideline",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="studies",
                        to="annotate.guideline",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.AddField(
            model_name="item",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="annotate.study",
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="annotate.study"
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="annotate.study",
            ),
        ),
        migrations.CreateModel(
            name="Arm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=201)),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="arms",
                        to="attribution.run",
                    ),
                ),
                (
                    "system",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="arms",
                        to="summaries.system",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="arms", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("overlap", models.PositiveSmallIntegerField()),
                ("item_limit", models.PositiveIntegerField(null=True)),
                ("newest_item_id", models.BigIntegerField(default=0)),
                ("people", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="teams", to="annotate.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="team",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="batches",
                to="annotate.team",
            ),
        ),
        migrations.CreateModel(
            name="Judgment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=1)),
                (
                    "status",
                    models.CharField(
                        choices=[("current", "Current"), ("superseded", "Superseded"), ("late", "Late")],
                        default="current",
                        max_length=20,
                    ),
                ),
                ("support", models.CharField(max_length=20)),
                ("refute", models.BooleanField(default=False)),
                ("refuting", models.CharField(blank=True, max_length=5)),
                ("comment", models.TextField(blank=True)),
                ("seconds", models.FloatField(null=True)),
                ("judged_at", models.DateTimeField(null=True)),
                ("submission", models.CharField(blank=True, max_length=64)),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="judgments",
                        to="annotate.assignment",
                    ),
                ),
                (
                    "guideline",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.guideline",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("assignment"), models.F("revision"), name="one_judgment_a_revision"
                    ),
                    models.UniqueConstraint(
                        models.F("assignment"),
                        condition=models.Q(("status", "current")),
                        name="one_current_judgment",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "arm",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placements",
                        to="annotate.arm",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placements",
                        to="annotate.item",
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="placements",
                        to="summaries.summarysentence",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(models.F("arm"), models.F("item"), name="one_placement_an_arm")
                ],
            },
        ),
        migrations.CreateModel(
            name="PracticeRound",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("answers", models.JSONField(default=list)),
                ("score", models.PositiveSmallIntegerField(null=True)),
                ("passed", models.BooleanField(default=False)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="practice_rounds",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "guideline",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.guideline",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="practice_rounds",
                        to="annotate.study",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("study"),
                        models.F("annotator"),
                        models.F("number"),
                        name="one_round_a_number",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["study", "id"], name="annotate_it_study_i_4e74e9_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                models.F("study"),
                condition=models.Q(("expected_support", ""), _negated=True),
                name="check_items",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                models.F("study"), models.F("key"), models.F("digest"), name="one_item_a_text"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                fields=["study", "annotator", "state", "position"], name="annotate_as_study_i_0f7044_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["batch", "state"], name="annotate_as_batch_i_d1b0d2_idx"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                models.F("item"), models.F("annotator"), name="one_assignment_a_person"
            ),
        ),
        migrations.AddConstraint(
            model_name="arm",
            constraint=models.UniqueConstraint(models.F("study"), models.F("name"), name="one_arm_a_name"),
        ),
    ]

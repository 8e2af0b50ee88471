"""The shapes of the coordinator's API for studies."""

from typing import Any

from rest_framework import serializers

from annotate.actions.studies import TRANSITIONS
from annotate.items import Texts
from annotate.models import Assignment, Item, Judgment, Study
from annotate.options import MAX_COUNT, SETTINGS, JudgingOptions, SampleOptions, StudyOptions, TeamOptions
from annotate.review import KINDS
from common.api import ExportSerializer
from common.options import serializer_of
from corpus.importing.api import OneFileSerializer


def names(help_text: str, **options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(), max_length=1000, help_text=help_text, **options
    )


class StudySerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="draft, open, paused, closed or archived")
    task = serializers.IntegerField()
    dataset = serializers.CharField(allow_null=True, help_text="Null for imported items.")
    arms = serializers.StringRelatedField[Any](many=True)
    flavour = serializers.CharField(source="guideline.flavour")
    guideline_version = serializers.IntegerField(source="guideline.version")

    class Meta:
        model = Study
        fields = [
            *("name", "state", "task", "dataset", "arms", "sample", "seed", "cited_only", *SETTINGS),
            *("flavour", "guideline_version", "simulated", "created_at"),
        ]


class StudyOptionsSerializer(serializer_of(JudgingOptions)):  # type: ignore[misc]
    pass


class NewStudySerializer(serializer_of(StudyOptions), serializer_of(SampleOptions)):  # type: ignore[misc]
    dataset = serializers.CharField()


class ItemFileSerializer(OneFileSerializer):
    file = serializers.FileField(help_text="CSV, TSV, .xlsx or JSON Lines.")


class StudyImportSerializer(serializer_of(StudyOptions), ItemFileSerializer):  # type: ignore[misc]
    pass


class MoreItemsSerializer(serializers.Serializer):
    sample = serializers.IntegerField(
        min_value=1, max_value=MAX_COUNT, help_text="More summary sentences for each arm."
    )


class ChosenPeopleSerializer(serializers.Serializer):
    to = names("People, by name.", default=list)
    groups = names("Everyone active in these groups.", default=list)


class DueSerializer(serializers.Serializer):
    due = serializers.DateField(allow_null=True, default=None)


class DryRunSerializer(serializers.Serializer):
    dry_run = serializers.BooleanField(default=False, help_text="Only say what it would do.")


class TopUpSerializer(DueSerializer, DryRunSerializer):
    pass


class AssignSerializer(ChosenPeopleSerializer, serializer_of(TeamOptions), TopUpSerializer):  # type: ignore[misc]
    pass


class TeamSerializer(serializers.Serializer):
    name = serializers.CharField(source="team.name")
    overlap = serializers.IntegerField(source="team.overlap")
    extra = serializers.IntegerField(source="team.extra", help_text="Percent of items with one person more.")
    items = serializers.IntegerField(source="team.item_limit", allow_null=True, help_text="Null for all.")
    members = names("They share out the team's items.")
    stand_ins = names("They get new items only where the members are too few.")
    former = names("What they judged still counts for the team.")


class TeamChangeSerializer(serializer_of(TeamOptions, "overlap", "extra", "items"), DryRunSerializer):  # type: ignore[misc]
    name = serializers.CharField(required=False)
    members = names("All of them.", required=False)
    stand_ins = names("All of them.", required=False)


class MoveSerializer(ChosenPeopleSerializer, DryRunSerializer):
    person = serializers.CharField(help_text="Whose unfinished work is taken back.")


class SetDueSerializer(ChosenPeopleSerializer, DueSerializer):
    pass


class StateChangeSerializer(DryRunSerializer):
    verb = serializers.ChoiceField(list(TRANSITIONS))


class StudyOutcomeSerializer(serializers.Serializer):
    message = serializers.CharField()
    study = StudySerializer()


class PreviewItemSerializer(serializers.Serializer):
    item = serializers.CharField(source="key")
    topic = serializers.CharField()
    arms = serializers.ListField(child=serializers.CharField())
    question = serializers.CharField(source="texts.question")
    summary = serializers.CharField(source="texts.summary")
    evals = serializers.ListField(child=serializers.CharField(), source="texts.evals")
    context_before = serializers.CharField(source="texts.context_before")
    context_after = serializers.CharField(source="texts.context_after")


class StudyPreviewSerializer(serializers.Serializer):
    arm_sizes = serializers.DictField(child=serializers.IntegerField())
    shared_items = serializers.IntegerField(help_text="Items that stand in several arms.")
    topics = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())
    items = PreviewItemSerializer(many=True, source="sample.items")


class TallySerializer(serializers.Serializer):
    total = serializers.IntegerField(source="tally.total")
    done = serializers.IntegerField(source="tally.done")
    skipped = serializers.IntegerField(source="tally.skipped")
    withdrawn = serializers.IntegerField(source="tally.withdrawn")


class BatchProgressSerializer(TallySerializer):
    group = serializers.CharField(source="batch.group")
    due = serializers.DateField(source="batch.due", allow_null=True)
    created_at = serializers.DateTimeField(source="batch.created_at")


class PersonProgressSerializer(TallySerializer):
    person = serializers.CharField()
    is_overdue = serializers.BooleanField()
    batches = BatchProgressSerializer(many=True)


class LevelSerializer(serializers.Serializer):
    items = serializers.IntegerField(help_text="How many items have come this far.")
    judgments = serializers.IntegerField()
    assigned = serializers.IntegerField(help_text="People who have each, done or not.")
    needed = serializers.IntegerField()


class CoverageSerializer(serializers.Serializer):
    items = serializers.IntegerField()
    complete = serializers.IntegerField(help_text="Items with all their judgments.")
    unassigned = serializers.IntegerField(help_text="Items that lack some or all of their people.")
    judgments = serializers.IntegerField()
    needed = serializers.IntegerField()
    levels = LevelSerializer(many=True)


class StudyProgressSerializer(TallySerializer):
    people = PersonProgressSerializer(many=True)
    coverage = CoverageSerializer()


class ReviewedJudgmentSerializer(serializers.ModelSerializer):
    status = serializers.CharField(help_text="current, superseded or late. Only a current one counts.")

    class Meta:
        model = Judgment
        fields = ["revision", "status", "support", "refute", "refuting", "comment", "seconds", "judged_at"]


class ReviewedAssignmentSerializer(serializers.ModelSerializer):
    annotator = serializers.CharField()
    state = serializers.CharField(help_text="pending, skipped, done or withdrawn")
    judgments = ReviewedJudgmentSerializer(many=True)

    class Meta:
        model = Assignment
        fields = ["annotator", "state", "judgments"]


class ReviewedItemSerializer(serializers.ModelSerializer):
    item = serializers.CharField(source="key")
    arms = serializers.SerializerMethodField(help_text="Empty for a check item.")
    assignments = ReviewedAssignmentSerializer(many=True)

    class Meta:
        model = Item
        fields = ["id", "item", "topic", "arms", *Texts._fields, "assignments"]

    def get_arms(self, item: Item) -> list[str]:
        return [placement.arm.name for placement in item.placements.all()]


class ItemFilterSerializer(serializers.Serializer):
    arm = serializers.CharField(required=False)
    person = serializers.CharField(required=False)
    kind = serializers.ChoiceField(list(KINDS), required=False, help_text="Items with such an answer.")


class StudyExportSerializer(ExportSerializer):
    rows = serializers.ChoiceField(["judgments", "history", "items"], default="judgments")
    pseudonyms = serializers.BooleanField(default=False)

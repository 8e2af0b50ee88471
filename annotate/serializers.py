"""The shapes of the coordinator's API for studies."""

from typing import Any

from rest_framework import serializers

from annotate.assigning import DEFAULT_OVERLAP
from annotate.items import Texts
from annotate.labels import Task
from annotate.models import Assignment, Item, Judgment, Study
from annotate.models.guidelines import Flavour
from annotate.review import KINDS
from annotate.sampling import DEFAULT_SAMPLE
from annotate.studies import MAX_CHECK_ITEMS, MAX_SEED, OPTIONS, TRANSITIONS
from common.api import ExportSerializer


def count(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(**{"min_value": 1, "max_value": 2**31 - 1, **options})


def names(help_text: str, **options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(), max_length=1000, help_text=help_text, **options
    )


class Switch(serializers.BooleanField):
    """Left out of a form, it is left as it is rather than turned off."""

    default_empty_html: Any = serializers.empty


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
            *("name", "state", "task", "dataset", "arms", "sample", "seed", "cited_only", *OPTIONS),
            *("flavour", "guideline_version", "simulated", "created_at"),
        ]


class StudyOptionsSerializer(serializers.Serializer):
    highlight = Switch(required=False)
    practice = Switch(required=False)
    pass_mark = count(min_value=0, max_value=100, required=False)
    check_items = count(min_value=0, max_value=MAX_CHECK_ITEMS, required=False)
    flavour = serializers.ChoiceField(Flavour.choices, required=False)
    guideline_version = count(required=False, help_text="By default the newest.")


class StudyBasicsSerializer(StudyOptionsSerializer):
    name = serializers.CharField()
    task = serializers.ChoiceField(Task.choices)
    seed = count(min_value=-MAX_SEED, max_value=MAX_SEED, default=0)


class NewStudySerializer(StudyBasicsSerializer):
    dataset = serializers.CharField()
    arms = names("Each is SYSTEM:RUN.")
    sample = count(default=DEFAULT_SAMPLE, help_text="Summary sentences for each arm.")
    cited_only = serializers.BooleanField(default=False)


class ItemFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="CSV, TSV, .xlsx or JSON Lines.")


class StudyImportSerializer(StudyBasicsSerializer, ItemFileSerializer):
    pass


class MoreItemsSerializer(serializers.Serializer):
    sample = count(help_text="More summary sentences for each arm.")


class ChosenPeopleSerializer(serializers.Serializer):
    to = names("People, by name.", default=list)
    groups = names("Everyone active in these groups.", default=list)


class DueSerializer(serializers.Serializer):
    due = serializers.DateField(allow_null=True, default=None)


class AssignSerializer(ChosenPeopleSerializer, DueSerializer):
    overlap = count(default=DEFAULT_OVERLAP, help_text="How many of these people judge each item.")
    items = count(allow_null=True, default=None, help_text="By default, all.")


class MoveSerializer(ChosenPeopleSerializer):
    person = serializers.CharField(help_text="Whose unfinished work is taken back.")


class SetDueSerializer(ChosenPeopleSerializer, DueSerializer):
    pass


class StateChangeSerializer(serializers.Serializer):
    verb = serializers.ChoiceField(list(TRANSITIONS))


class StudyOutcomeSerializer(serializers.Serializer):
    message = serializers.CharField()
    study = StudySerializer()


class PreviewItemSerializer(serializers.Serializer):
    item = serializers.CharField(source="key")
    topic = serializers.CharField()
    arms = serializers.ListField(child=serializers.CharField())
    summary = serializers.CharField(source="texts.summary")
    evals = serializers.ListField(child=serializers.CharField(), source="texts.evals")
    context_before = serializers.CharField(source="texts.context_before")
    context_after = serializers.CharField(source="texts.context_after")


class StudyPreviewSerializer(serializers.Serializer):
    arm_sizes = serializers.DictField(child=serializers.IntegerField())
    shared_items = serializers.IntegerField(help_text="Items that stand in several arms.")
    topics = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField(), source="sample.notes")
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


class StudyProgressSerializer(TallySerializer):
    people = PersonProgressSerializer(many=True)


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

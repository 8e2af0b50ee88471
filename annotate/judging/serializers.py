"""What the analyst's API says. Fields are listed one by one, so that a new column can unblind nobody."""

from rest_framework import serializers

from annotate.judging.answers import MAX_COMMENT, MAX_SECONDS, MAX_SUBMISSION
from annotate.judging.work import Work
from annotate.labels import SUPPORT_LABELS
from annotate.models import Judgment


class MyBatchSerializer(serializers.Serializer):
    due = serializers.DateField(source="batch.due", allow_null=True)
    done = serializers.IntegerField(source="tally.done")
    total = serializers.IntegerField(source="tally.total")


class MyStudySerializer(serializers.Serializer):
    name = serializers.CharField(source="study.name")
    task = serializers.IntegerField(source="study.task")
    state = serializers.CharField(source="study.state")
    labels = serializers.SerializerMethodField()
    needs_practice = serializers.SerializerMethodField()
    done = serializers.IntegerField(source="tally.done")
    skipped = serializers.IntegerField(source="tally.skipped")
    total = serializers.IntegerField(source="tally.total")
    batches = MyBatchSerializer(many=True)

    def get_labels(self, share: Work) -> list[str]:
        return list(SUPPORT_LABELS[share.study.task])

    def get_needs_practice(self, share: Work) -> bool:
        return share.obstacle == "practice"


class MyJudgmentSerializer(serializers.Serializer):
    revision = serializers.IntegerField()
    status = serializers.CharField(help_text="`current`, which counts, `superseded` or `late`.")
    support = serializers.CharField()
    refute = serializers.SerializerMethodField()
    refuting = serializers.SerializerMethodField()
    comment = serializers.CharField()
    seconds = serializers.FloatField(allow_null=True)
    judged_at = serializers.DateTimeField(allow_null=True)
    submission = serializers.CharField()

    def get_refute(self, judgment: Judgment) -> str:
        return "yes" if judgment.refute else "no"

    def get_refuting(self, judgment: Judgment) -> list[int]:
        return [int(rank) for rank in judgment.refuting.split()]


class MyAssignmentSerializer(serializers.Serializer):
    token = serializers.CharField()
    state = serializers.CharField()
    question = serializers.CharField(source="item.question", help_text="Empty unless it is of an answer.")
    summary = serializers.CharField(source="item.summary")
    evals = serializers.ListField(child=serializers.CharField(), source="item.evals")
    context_before = serializers.CharField(source="item.context_before")
    context_after = serializers.CharField(source="item.context_after")
    judgments = MyJudgmentSerializer(many=True)


class MyAssignmentFilter(serializers.Serializer):
    state = serializers.ChoiceField(["pending", "skipped", "done"], required=False)


class MyAnswerSerializer(serializers.Serializer):
    support = serializers.CharField(help_text="One of the study's labels.")
    refute = serializers.CharField(help_text="`no` or `yes`.")
    refuting = serializers.ListField(
        child=serializers.IntegerField(min_value=1),
        required=False,
        help_text="The ranks of the EVAL sentences that refute.",
    )
    comment = serializers.CharField(max_length=MAX_COMMENT, allow_blank=True, required=False)
    seconds = serializers.FloatField(min_value=0, max_value=MAX_SECONDS, allow_null=True, required=False)
    submission = serializers.CharField(
        max_length=MAX_SUBMISSION, required=False, help_text="An id of your choice that makes resending safe."
    )
    replaces = serializers.CharField(
        max_length=MAX_SUBMISSION,
        allow_blank=True,
        required=False,
        help_text="The submission that you last saw, or empty. If a newer one counts, yours is late.",
    )

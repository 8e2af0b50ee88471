"""The coordinator's API for guidelines."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, routers, serializers, viewsets

from annotate.guidelines import versions
from annotate.guidelines.examples import Example
from annotate.labels import Task
from annotate.models import Guideline, Study
from annotate.models.guidelines import Flavour
from common.names import find


def _sentence(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=versions.MAX_SENTENCE, **options)


class WorkedExampleSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=200)
    summary = _sentence()
    evals = serializers.ListField(child=_sentence(), min_length=1, max_length=3)
    context_before = _sentence(allow_blank=True, required=False)
    context_after = _sentence(allow_blank=True, required=False)
    support = serializers.ListField(child=_sentence(), max_length=4, help_text="Every right answer.")
    refute = serializers.ListField(child=_sentence(), max_length=2, help_text="Every right answer.")
    explanation = _sentence()


class GuidelineSerializer(serializers.ModelSerializer):
    # Spelt as in a study's options, so that the schema has one list of each.
    task = serializers.ChoiceField(Task.values)
    flavour = serializers.ChoiceField(Flavour.values)
    body = serializers.CharField(max_length=versions.MAX_TEXT)
    definitions = serializers.DictField(child=serializers.CharField(max_length=versions.MAX_TEXT))
    questions = serializers.CharField(max_length=versions.MAX_TEXT, allow_blank=True, required=False)
    examples = WorkedExampleSerializer(many=True)

    class Meta:
        model = Guideline
        fields = ["task", "flavour", "version", "body", "definitions", "examples", "questions", "contact"]
        read_only_fields = ["version"]


class GuidelineVersionSerializer(GuidelineSerializer):
    studies = serializers.ListField(
        child=serializers.CharField(),
        write_only=True,
        required=False,
        max_length=1000,
        help_text="The names of studies that move to the new version.",
    )

    class Meta(GuidelineSerializer.Meta):
        fields = [*GuidelineSerializer.Meta.fields, "id", "note", "created_at", "studies"]


class GuidelineViewSet(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    """Every version of the guidelines. Posting one saves it as the newest of its task and flavour."""

    serializer_class = GuidelineVersionSerializer
    queryset = Guideline.objects.order_by("task", "flavour", "-version")
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Guideline]:
        versions.current_guidelines()
        return super().get_queryset()

    def perform_create(self, serializer: Any) -> None:
        data = dict(serializer.validated_data)
        data["examples"] = [Example(**fields) for fields in data["examples"]]
        data["studies"] = [find(Study.objects.all(), name) for name in data.get("studies", ())]
        old = versions.current_guideline(data.pop("task"), data.pop("flavour"))
        serializer.instance = versions.revise_guideline(old, **data)


router = routers.SimpleRouter()
router.register("guidelines", GuidelineViewSet)
urlpatterns = router.urls

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from reader.drafts.actions import CHECKERS
from reader.drafts.limits import MAX_REASON
from reader.drafts.models import TITLE_LENGTH, Colleague
from reader.drafts.records import DECISIONS, Entry
from reader.drafts.sources import SOURCE_ID

LARGEST = 2**31 - 1


def _number(help_text: str = "", **options: bool) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST, help_text=help_text or None, **options)  # type: ignore[arg-type]


def _revision() -> serializers.IntegerField:
    return _number("The sentence's `revision` when you read it. If it has moved on, the answer is 409.")


class SourceFilesSerializer(serializers.Serializer):
    sources = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    paths = serializers.ListField(
        child=serializers.CharField(max_length=1000),
        default=list,
        help_text="Each source's path within a folder, in order. Needed if two have one name.",
    )


class NewDraftSerializer(SourceFilesSerializer):
    title = serializers.CharField(max_length=TITLE_LENGTH, allow_blank=True, default="")
    file = serializers.FileField(
        allow_empty_file=True, required=False, help_text="The draft: Word, Markdown, text or PDF."
    )
    text = serializers.CharField(
        allow_blank=True,
        default="",
        help_text="In place of `file`. With neither, the sources are summarized.",
    )
    dataset = serializers.CharField(allow_blank=True, default="", help_text="Also, or in place of `sources`.")
    topic = _number("The `id` of one of the dataset's topics.", required=False, allow_null=True)
    checker = serializers.ChoiceField(list(CHECKERS), default="careful")


class DraftChangeSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=TITLE_LENGTH, default="")
    checker = serializers.CharField(
        allow_blank=True, default="", help_text=f"One of {', '.join(CHECKERS)}. The draft is checked again."
    )

    def validate_checker(self, name: str) -> str:
        return name and str(serializers.ChoiceField(list(CHECKERS)).run_validation(name))


class DraftRowSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    owner = serializers.CharField(allow_null=True)
    changed_at = serializers.DateTimeField()
    statements = serializers.IntegerField(
        source="statement_count", help_text="Sentences that claim something."
    )
    open = serializers.IntegerField(source="open_count", help_text="Statements that need a person.")
    unchecked = serializers.IntegerField(source="unchecked_count")


class DraftSerializer(DraftRowSerializer):
    url = serializers.CharField(source="get_absolute_url", help_text="The draft's page.")
    you_may = serializers.CharField(help_text="read, review or own")
    state = serializers.CharField(help_text="reading, checking, stopped or ready")
    clock = serializers.IntegerField(help_text="Goes up with every change.")
    notice = serializers.CharField(help_text="What became of the files that were last added.")
    checker = serializers.DictField(child=serializers.CharField(), help_text="The models.")


class QuoteSerializer(serializers.Serializer):
    id = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    sentence = serializers.IntegerField()
    text = serializers.CharField()
    document = serializers.CharField()
    title = serializers.CharField()
    date = serializers.CharField()
    url = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)


class DraftCitationSerializer(QuoteSerializer):
    added_by = serializers.CharField(help_text="Empty if the checker found it.")


class DraftConflictSerializer(QuoteSerializer):
    reason = serializers.CharField()
    replacement = serializers.CharField()
    corrected = serializers.CharField(help_text="The sentence with the replacement put in, or empty.")


class DraftDecisionSerializer(serializers.Serializer):
    verdict = serializers.CharField()
    reason = serializers.CharField()
    by = serializers.CharField()
    at = serializers.CharField()
    reopened = serializers.BooleanField(help_text="The sentence has changed since, so this does not count.")


class EntrySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField(help_text="Empty once it has been removed.")
    revision = serializers.IntegerField()
    checking = serializers.BooleanField()
    state = serializers.CharField(help_text="open, settled, or empty if it claims nothing.")
    verdict = serializers.CharField(help_text="Always the automatic one. Empty until there is one.")
    earlier = serializers.CharField(help_text="The verdict before the sources last changed.")
    score = serializers.FloatField(allow_null=True)
    note = serializers.CharField()
    citations = DraftCitationSerializer(many=True)
    conflicts = serializers.SerializerMethodField()
    decision = DraftDecisionSerializer(allow_null=True)

    @extend_schema_field(DraftConflictSerializer(many=True))
    def get_conflicts(self, entry: Entry) -> list[dict[str, object]]:
        fields = list(DraftConflictSerializer().fields)
        return [
            {name: entry.corrected(quote) if name == "corrected" else getattr(quote, name) for name in fields}
            for quote in entry.conflicts
        ]


class SinceSerializer(serializers.Serializer):
    since = _number("Only those that changed after this `clock`, removed ones too.", required=False)


class RevisionSerializer(serializers.Serializer):
    revision = _revision()


class EditSerializer(RevisionSerializer):
    text = serializers.CharField(allow_blank=True, help_text="One sentence or several. Empty removes it.")


class NewDecisionSerializer(RevisionSerializer):
    verdict = serializers.CharField(help_text=f"One of {', '.join(DECISIONS)}.")
    reason = serializers.CharField(max_length=MAX_REASON, allow_blank=True, default="")

    def validate_verdict(self, verdict: str) -> str:
        return str(serializers.ChoiceField(DECISIONS).run_validation(verdict))


class NewCitationSerializer(serializers.Serializer):
    source = serializers.RegexField(rf"\A{SOURCE_ID}\Z")  # type: ignore[assignment]
    sentence = _number("Its number in the source, from 0.")


class SourceSearchSerializer(serializers.Serializer):
    q = serializers.CharField(max_length=5000)


class SourceDateSerializer(serializers.Serializer):
    date = serializers.CharField(max_length=200, allow_blank=True)


class SourceFactsSerializer(SourceDateSerializer):
    id = serializers.CharField()
    name = serializers.CharField()
    title = serializers.CharField()
    url = serializers.CharField()


class SourceTextSerializer(SourceFactsSerializer):
    sentences = serializers.ListField(child=serializers.CharField())


class ColleagueSerializer(serializers.Serializer):
    name = serializers.CharField(source="user", max_length=150)
    may = serializers.ChoiceField(Colleague.May.choices)


class VersionNoteSerializer(serializers.Serializer):
    note = serializers.CharField(max_length=MAX_REASON, allow_blank=True, default="")


class SignatureSerializer(VersionNoteSerializer):
    clock = _number("The draft's `clock` when you read it. If it has moved on, the answer is 409.")


class VersionRowSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    signed = serializers.BooleanField()
    note = serializers.CharField()
    by = serializers.CharField()
    at = serializers.DateTimeField()
    statements = serializers.IntegerField(source="statement_count")
    open = serializers.IntegerField(source="open_count")
    checker = serializers.DictField(child=serializers.CharField())


class VersionSerializer(VersionRowSerializer):
    dataset = serializers.CharField()
    sources = SourceFactsSerializer(source="listed_sources", many=True)
    sentences = EntrySerializer(many=True)


class DownloadSerializer(serializers.Serializer):
    clean = serializers.BooleanField(default=False, help_text="Leave out the comments.")
    version = _number("Without it, the draft as it stands.", required=False)

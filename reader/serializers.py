from rest_framework import serializers

from wherefrom.evidence.verdicts.records import VERDICTS


class ReaderDatasetSerializer(serializers.Serializer):
    name = serializers.CharField()
    topics = serializers.IntegerField(source="topic_count")
    judging = serializers.CharField(allow_null=True, help_text="A study of yours that keeps you out for now.")


class ReaderTopicSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    title = serializers.CharField()
    documents = serializers.IntegerField(source="document_count")
    summaries = serializers.IntegerField(source="summary_count")


class ReaderQuerySerializer(serializers.Serializer):
    system = serializers.CharField(required=False)
    number = serializers.IntegerField(required=False, help_text="Which of the system's summaries, from 0.")
    run = serializers.CharField(required=False)


class ReaderSummarySerializer(serializers.Serializer):
    system = serializers.CharField()
    number = serializers.IntegerField()


class ReaderPassageSerializer(serializers.Serializer):
    document = serializers.CharField(source="document.name")
    title = serializers.CharField(source="document.title")
    date = serializers.CharField(source="document.date")
    url = serializers.CharField(source="document.url")
    sentence = serializers.IntegerField(source="passage.number")
    text = serializers.CharField(source="passage.text")


class ReaderReferenceSerializer(ReaderPassageSerializer):
    rank = serializers.IntegerField()
    whole = serializers.BooleanField(default=False, help_text="It cites all of an answer's passage.")
    score = serializers.FloatField(allow_null=True)
    footnote = serializers.IntegerField(
        allow_null=True, help_text="Null if ranked but not cited, or if it may say otherwise."
    )


class ReaderPartSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class ReaderConflictSerializer(ReaderPassageSerializer):
    reason = serializers.CharField()
    part = ReaderPartSerializer(allow_null=True)
    replacement = serializers.CharField(help_text="Put in place of `part`, it makes the two agree.")


class ReaderAutomaticSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(VERDICTS)
    score = serializers.FloatField(allow_null=True, help_text="The probability of support.")
    unsupported = ReaderPartSerializer(allow_null=True)
    note = serializers.CharField()
    model = serializers.CharField(source="verifier")


class ReaderTermSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    text = serializers.CharField()
    kind = serializers.CharField(help_text="number or name")


class ReaderVerdictSerializer(serializers.Serializer):
    study = serializers.CharField()
    task = serializers.IntegerField(source="study.task")
    simulated = serializers.BooleanField(source="study.simulated")
    final = serializers.BooleanField(help_text="Whether the study is closed.")
    judgments = serializers.IntegerField()
    support = serializers.DictField(child=serializers.IntegerField())
    refute = serializers.IntegerField()


class ReaderStatementSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    text = serializers.CharField()
    weak = serializers.BooleanField()
    summac = serializers.FloatField(allow_null=True)
    unsupported = ReaderTermSerializer(
        source="unfound_terms", many=True, help_text="Numbers and names that no cited source has."
    )
    citations = ReaderReferenceSerializer(source="references", many=True)
    verdicts = ReaderVerdictSerializer(many=True, help_text="What analysts said.")
    automatic_verdict = ReaderAutomaticSerializer(source="automatic", allow_null=True)
    supports = ReaderPassageSerializer(many=True, help_text="What the automatic verdict rests on.")
    conflicts = ReaderConflictSerializer(many=True, help_text="Sources found automatically to say otherwise.")


class ReaderProgressSerializer(serializers.Serializer):
    state = serializers.CharField()
    percent = serializers.IntegerField()


class ReadingSerializer(serializers.Serializer):
    topic = serializers.CharField(source="topic.name")
    summary = ReaderSummarySerializer(allow_null=True)
    run = serializers.CharField(allow_null=True)
    summaries = ReaderSummarySerializer(many=True)
    runs = serializers.ListField(child=serializers.CharField())
    job = ReaderProgressSerializer(allow_null=True, help_text="Set while a pasted summary is being checked.")
    sentences = ReaderStatementSerializer(many=True)


class ReaderPasteSerializer(serializers.Serializer):
    text = serializers.CharField()


class ReaderAccessSerializer(serializers.Serializer):
    people = serializers.ListField(
        child=serializers.CharField(), max_length=5000, help_text="Analysts' names."
    )

from django.db import models
from django.urls import reverse

from common.staging import Publishable
from corpus.models import IMPORTING, Dataset, Sentence
from summaries.models import Summary, SummarySentence
from wherefrom.evidence.verdicts.records import VERDICTS, Part
from wherefrom.text.names import NAME_LENGTH

# The methods of runs that no model makes: an uploaded table, an answer's markers, and all its passages.
UPLOADED, MARKERS, PASSAGES = "imported", "markers", "passages"


class Run(Publishable):
    """A set of citations made one way."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=NAME_LENGTH)
    method = models.CharField(max_length=20)
    # How the citations are made. Results quote it, so it never holds a secret.
    settings = models.JSONField(default=dict)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "name", name="one_run_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:attribution_run_change", args=[self.pk])

    @property
    def lock(self) -> str:
        """The run of markers is written by the import that brings the answers."""
        return IMPORTING if self.method == MARKERS else super().lock

    @property
    def is_given(self) -> bool:
        """No model ranked its sources, so it has no runners-up."""
        return self.method in (UPLOADED, MARKERS, PASSAGES)


class Assessment(models.Model):
    """A run's view of one summary sentence. It is stored with the citations, and marks the sentence done."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="assessments", db_index=False)
    summary_sentence = models.ForeignKey(SummarySentence, models.CASCADE, related_name="assessments")
    # Whether the cited sentences leave much of the statement unaccounted for.
    weak = models.BooleanField(default=False)
    summac = models.FloatField(null=True)
    # How many of the sentence's markers name no passage.
    bad_citations = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("run", "summary_sentence", name="one_assessment_a_sentence")]


class Citation(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="citations", db_index=False)
    summary_sentence = models.ForeignKey(SummarySentence, models.CASCADE, related_name="citations")
    rank = models.PositiveSmallIntegerField()
    source = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    score = models.FloatField(null=True)
    cited = models.BooleanField(default=True)
    # It cites all of the document that `source` opens, as an answer's marker does.
    whole = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("run", "summary_sentence", "rank", name="one_citation_a_rank")]

    @property
    def text(self) -> str:
        return self.source.document.text if self.whole else self.source.text


class Verifier(models.Model):
    """A judge and its models, at the revisions that gave some verdicts."""

    digest = models.CharField(max_length=32, unique=True)
    # The digest of the settings that were asked for, which name no revisions.
    request = models.CharField(max_length=32)
    # Results quote it, so it never holds a secret.
    settings = models.JSONField()

    def __str__(self) -> str:
        return str(self.settings["model"])


class StoredRuling(models.Model):
    """A machine's verdict. It is never shown as a person's."""

    verifier = models.ForeignKey(Verifier, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=20, choices=[(name, name) for name in VERDICTS])
    # The probability of support. Null where nothing was checked.
    score = models.FloatField(null=True)

    class Meta:
        abstract = True


class AutomaticVerdict(StoredRuling):
    """Whether a summary's sources say what a summary sentence does, whichever of them a run cites."""

    summary_sentence = models.OneToOneField(SummarySentence, models.CASCADE, related_name="automatic_verdict")
    # The digest of those documents and dates. Once they differ, the verdict no longer counts.
    sources = models.CharField(max_length=32)
    unsupported_start = models.PositiveIntegerField(null=True)
    unsupported_end = models.PositiveIntegerField(null=True)
    note = models.TextField(blank=True)

    @property
    def unsupported(self) -> Part | None:
        return _part(self.unsupported_start, self.unsupported_end)


class Ground(models.Model):
    """A source sentence that a verdict rests on. It says what the statement does, or otherwise."""

    verdict = models.ForeignKey(AutomaticVerdict, models.CASCADE, related_name="grounds")
    source = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    conflicts = models.BooleanField()
    reason = models.TextField(blank=True)
    # Putting `replacement` in place of this part of the statement makes the two agree.
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    replacement = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    @property
    def part(self) -> Part | None:
        return _part(self.start, self.end)


class StoredScore(models.Model):
    """An answer's statements and citations as a model scored them. `counts` and `notes` come from `score`."""

    summary = models.OneToOneField(Summary, models.CASCADE, related_name="+")
    verifier = models.ForeignKey(Verifier, models.PROTECT, related_name="+")
    # As a verdict's.
    sources = models.CharField(max_length=32)
    counts = models.JSONField()
    notes = models.JSONField()
    score = models.JSONField()


def _part(start: int | None, end: int | None) -> Part | None:
    return None if start is None or end is None else Part(start, end)

import shutil
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from common.staging import Publishable
from corpus.models import Dataset, Topic
from reader.drafts.records import SETTLED, Entry, SourceFacts
from wherefrom.writing.manuscripts import from_json
from wherefrom.writing.records import Manuscript

TITLE_LENGTH = 200


class Draft(Publishable):
    """The one text that is edited. Whoever changes it, or anything under it, locks this row first."""

    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="drafts")
    title = models.CharField(max_length=TITLE_LENGTH)
    # The checker's models, with their revisions once they have been loaded.
    checker = models.JSONField(default=dict)
    # Counts every change, so that a page can ask for those that it lacks.
    clock = models.PositiveBigIntegerField(default=0)
    # The clock when the text last changed, and when the sources did. That is 0 until they have been read.
    text_clock = models.PositiveBigIntegerField(default=0)
    sources_clock = models.PositiveBigIntegerField(default=0)
    # Stands for the sources as they were then.
    sources_digest = models.CharField(max_length=64, blank=True)
    # What became of the files that were last added.
    notice = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("draft", args=[self.pk])

    @property
    def vectors(self) -> Path:
        return vectors_folder(self.pk)

    def manuscript(self) -> Manuscript | None:
        stored = DraftFile.objects.filter(draft=self).values_list("manuscript", flat=True).first()
        return from_json(stored) if stored else None

    def purge(self) -> None:
        shutil.rmtree(self.vectors, ignore_errors=True)
        PasteAddress.objects.filter(draft=self).update(draft=None)
        super().purge()


def vectors_folder(draft: int) -> Path:
    """Each draft has its own, so that deleting it leaves nothing that was computed from its texts."""
    folder: Path = settings.HOME / "draft-vectors" / str(draft)
    return folder


class DraftFile(models.Model):
    """The file as it came, which every download starts from. A draft has none until its summary is made."""

    draft = models.OneToOneField(Draft, models.CASCADE, related_name="file")
    size = models.PositiveIntegerField()
    # Its headings, paragraphs, lists and tables: a `Manuscript` as JSON.
    manuscript = models.TextField()
    content = models.BinaryField()


class DraftSource(models.Model):
    """A document that was uploaded with a draft. It is in no dataset, so nothing else can find it."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="sources", db_index=False)
    name = models.TextField()
    title = models.TextField(blank=True)
    date = models.CharField(max_length=200, blank=True)
    url = models.TextField(blank=True)
    is_snippet = models.BooleanField(default=False)
    digest = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    pages = models.JSONField(default=list)
    # The start, end and kind of each sentence.
    spans = models.JSONField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("draft", "digest", name="one_draft_source_a_text")]


class DatasetLink(models.Model):
    """Makes a dataset, or one topic of it, a draft's sources. The draft outlives them."""

    draft = models.OneToOneField(Draft, models.CASCADE, related_name="link")
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+")
    topic = models.ForeignKey(Topic, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.dataset} / {self.topic}" if self.topic else str(self.dataset)


class DraftSentence(models.Model):
    """A row is never deleted: a sentence that was removed has no text. See `Entry` for the fields."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="sentences", db_index=False)
    # Which of the file's sentences it is or came from, and its order among those that an edit made of that.
    place = models.PositiveIntegerField()
    piece = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True)
    kind = models.CharField(max_length=20)
    # Counts what people have done to it. `last_change` is a digest of the latest, to tell a repeat by.
    revision = models.PositiveIntegerField(default=0)
    last_change = models.CharField(max_length=64, blank=True)
    # The draft's clock when it last changed, and when it came to need a check, if it still does.
    changed = models.PositiveBigIntegerField(default=0)
    due = models.PositiveBigIntegerField(null=True, default=0)
    verdict = models.CharField(max_length=20, blank=True)
    earlier = models.CharField(max_length=20, blank=True)
    score = models.FloatField(null=True)
    note = models.TextField(blank=True)
    unsupported = models.JSONField(null=True)
    found = models.JSONField(default=list)
    added = models.JSONField(default=list)
    dropped = models.JSONField(default=list)
    conflicts = models.JSONField(default=list)
    decision = models.JSONField(null=True)
    # `Entry.state`, kept for counting.
    state = models.CharField(max_length=20, blank=True, default=SETTLED)

    class Meta:
        ordering = ["place", "piece"]
        indexes = [models.Index(fields=["draft", "changed"])]

    @property
    def checking(self) -> bool:
        return self.due is not None

    @property
    def stored(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Entry)}

    @property
    def entry(self) -> Entry:
        return Entry.of(self.stored)


class Colleague(models.Model):
    """Someone with whom a draft is shared."""

    class May(models.TextChoices):
        READ = "read"
        REVIEW = "review"

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="colleagues", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    may = models.CharField(max_length=20, choices=May)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("draft", "user", name="one_colleague_a_person")]


class DraftVersion(models.Model):
    """A draft as it was at one moment. It never changes."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    signed = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    # A name, which stays when its person is renamed or deleted.
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)
    clock = models.PositiveBigIntegerField()
    checker = models.JSONField(default=dict)
    dataset = models.TextField(blank=True)
    source_count = models.PositiveIntegerField()
    statement_count = models.PositiveIntegerField()
    open_count = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    sources = models.JSONField()
    entries = models.JSONField()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("draft", "number", name="one_draft_version_a_number")]

    def get_absolute_url(self) -> str:
        return reverse("draft-version", args=[self.draft_id, self.number])

    @property
    def sentences(self) -> list[Entry]:
        return [Entry.of(stored) for stored in self.entries]

    @property
    def listed_sources(self) -> list[SourceFacts]:
        return [SourceFacts(**stored) for stored in self.sources]


class PasteAddress(models.Model):
    """The number by which a topic's paste routes know a draft. It stays taken when the draft is deleted."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    draft = models.OneToOneField(Draft, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("topic", "number", name="one_paste_a_number")]

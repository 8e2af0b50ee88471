"""Making a draft from a file, from pasted text, or from its sources alone."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.shortcuts import get_object_or_404

from accounts.models import User
from common.staging import hold
from corpus.actions import sized_datasets
from corpus.importing.uploads import Upload, remove_upload
from corpus.models import Dataset, Topic
from jobs.models import ACTIVE, Job
from reader.access import open_dataset
from reader.drafts import checking, limits
from reader.drafts.access import check_writer
from reader.drafts.actions import checker_settings, save_sources, tidy_title
from reader.drafts.changes import locked, tick
from reader.drafts.limits import MB
from reader.drafts.models import DatasetLink, Draft, DraftFile, DraftSentence
from reader.drafts.records import NO_CLAIM, SETTLED
from reader.drafts.sources import linked_documents
from wherefrom.errors import Refusal
from wherefrom.writing.manuscripts import pasted_manuscript, read_manuscript, to_json
from wherefrom.writing.records import Manuscript

NO_FILES = Upload(())


@dataclass(frozen=True, kw_only=True)
class NewDraft:
    """With neither `file` nor `text`, the draft starts as a summary of its sources."""

    title: str = ""
    file: UploadedFile | None = None
    text: str = ""
    sources: Upload = NO_FILES
    # One that the owner has opened.
    dataset: Dataset | None = None
    topic: Topic | None = None
    checker: str = "careful"


def chosen_dataset(user: User, name: str, topic: int | None) -> tuple[Dataset | None, Topic | None]:
    if not name:
        if topic is not None:
            raise Refusal("Name the dataset that the topic is in.")
        return None, None
    dataset = open_dataset(user, name)
    return dataset, None if topic is None else get_object_or_404(dataset.topics, pk=topic)


def create_draft(owner: User, new: NewDraft) -> Draft:
    _check_new(check_writer(owner), new)
    manuscript, content = _read_text(new)
    limits.check_quota(owner, len(content))
    checker = checker_settings(new.checker)
    upload = save_sources(owner, new.sources) if new.sources.files else ""
    try:
        with transaction.atomic():
            draft = Draft.objects.create(owner=owner, title=_title(new, manuscript), checker=checker)
            with locked(draft):
                if new.dataset:
                    hold(new.dataset, *filter(None, [new.topic]))
                    DatasetLink.objects.create(draft=draft, dataset=new.dataset, topic=new.topic)
                if manuscript:
                    store_text(draft, manuscript, content)
                if upload or not manuscript:
                    checking.start_intake(draft, upload)
                else:
                    checking.check_again(draft)
    except BaseException:
        if upload:
            remove_upload(upload)
        raise
    return draft


def store_text(draft: Draft, manuscript: Manuscript, content: bytes) -> None:
    """The draft is locked, and has no text yet."""
    draft.text_clock = tick(draft)
    stored = to_json(manuscript)
    DraftFile.objects.create(draft=draft, size=len(content) + len(stored), manuscript=stored, content=content)
    DraftSentence.objects.bulk_create(
        DraftSentence(
            draft=draft,
            place=place,
            text=sentence.text,
            kind=sentence.kind,
            changed=draft.clock,
            state=NO_CLAIM if sentence.kind == "boilerplate" else SETTLED,
        )
        for place, sentence in enumerate(manuscript.sentences)
    )


def _check_new(owner: User, new: NewDraft) -> None:
    if new.file and new.text.strip():
        raise Refusal("Give the draft as a file or as pasted text, not both.")
    if not new.sources.files and not new.dataset:
        raise Refusal("Add the sources to check against, or choose a dataset.")
    link = DatasetLink(dataset=new.dataset, topic=new.topic) if new.dataset else None
    if not new.sources.files and not linked_documents(link).exists():
        raise Refusal(
            f"{link} has no documents to check against. An answer's passages do not count. Add the sources."
        )
    if owner.drafts.count() >= limits.MAX_DRAFTS:
        raise Refusal(f"One person can keep {limits.MAX_DRAFTS:,} drafts. Delete one first.")
    jobs = Job.objects.filter(task__in=(checking.CHECK, checking.INTAKE), state__in=ACTIVE)
    busy = {job.params["draft"] for job in jobs if job.params.get("sentences") != 0}
    if owner.drafts.filter(pk__in=busy).count() >= limits.MAX_WAITING:
        raise Refusal(f"{limits.MAX_WAITING} of your drafts are still waiting. Let one finish first.")
    if new.dataset and not new.topic:
        size = sized_datasets().filter(pk=new.dataset.pk).values_list("sentence_count", flat=True).first()  # type: ignore[misc]
        if (size or 0) > limits.MAX_DATASET_SENTENCES:
            raise Refusal(
                f"A draft is checked against up to {limits.MAX_DATASET_SENTENCES:,} sentences of a dataset, "
                f"and {new.dataset} has {size:,}. Choose one of its topics."
            )


def _read_text(new: NewDraft) -> tuple[Manuscript | None, bytes]:
    if new.file:
        if (new.file.size or 0) > limits.MAX_FILE_BYTES:
            most = f"{limits.MAX_FILE_BYTES // MB} MB"
            raise Refusal(f"A draft's file holds up to {most}. Split it, or shrink its pictures.")
        content = new.file.read()
        manuscript = read_manuscript(content, str(new.file.name))
    elif new.text.strip():
        if len(new.text) > limits.MAX_PASTED_CHARACTERS:
            raise Refusal(f"A pasted draft can have at most {limits.MAX_PASTED_CHARACTERS:,} characters.")
        manuscript, content = pasted_manuscript(new.text), new.text.encode()
    else:
        return None, b""
    limits.check_sentences(len(manuscript.sentences))
    return manuscript, content


def _title(new: NewDraft, manuscript: Manuscript | None) -> str:
    if manuscript is None:
        sources = new.topic or new.dataset or PurePosixPath(str(new.sources.files[0].name)).stem
        others = " and others" * (len(new.sources.files) > 1)
        return tidy_title(new.title) or tidy_title(f"Summary of {sources}{others}")
    opening = manuscript.sentences[0].text.split()
    fallback = " ".join(opening[:8]) + "…" * (len(opening) > 8)
    named = PurePosixPath(str(new.file.name)).stem if new.file else ""
    return next(filter(None, map(tidy_title, (new.title, manuscript.title, named, fallback))), "Draft")

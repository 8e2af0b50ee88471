"""Making, sharing and deleting drafts, and changing their sources."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.shortcuts import get_object_or_404

from accounts.models import User
from common.staging import hold
from corpus.actions import sized_datasets, typed_date
from corpus.importing.uploads import Upload, remove_upload, save_upload
from corpus.models import Dataset, Topic
from jobs.actions import cancel_job
from jobs.models import ACTIVE, Job
from jobs.tasks import delete_in_background
from reader.access import listed_datasets, open_dataset
from reader.drafts import checking, limits
from reader.drafts.access import WRITERS, check_writer
from reader.drafts.changes import locked, tick
from reader.drafts.limits import MB
from reader.drafts.models import TITLE_LENGTH, Colleague, DatasetLink, Draft, DraftFile, DraftSentence
from reader.drafts.records import NO_CLAIM, SETTLED
from reader.drafts.sources import dataset_link
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts import choices
from wherefrom.text.characters import check_text
from wherefrom.writing.manuscripts import pasted_manuscript, read_manuscript, to_json
from wherefrom.writing.records import Manuscript

CHECKERS = {
    "careful": "Careful",
    "quick": "Quick: three times as fast, and less accurate",
    "multilingual": "For a draft or sources in other languages than English",
}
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
    checker = _checker(new.checker)
    upload = _save_sources(owner, new.sources) if new.sources.files else ""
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


def rename_draft(draft: Draft, title: str) -> None:
    with locked(draft):
        draft.title = _one_line(title) or draft.title


def change_checker(draft: Draft, name: str) -> None:
    wanted = _checker(name)
    with locked(draft):
        if wanted["model"] != draft.checker.get("model"):
            draft.checker = wanted
            checking.check_again(draft)
            # These would read as the sources' doing.
            draft.sentences.update(earlier="")


def delete_draft(draft: Draft) -> None:
    """It vanishes at once. A job purges it with its sources, versions and vectors."""
    delete_in_background([draft])
    for job in checking.draft_jobs(draft).filter(state__in=ACTIVE):
        cancel_job(job)
    checking.draft_jobs(draft).exclude(ended_at=None).delete()


def add_sources(draft: Draft, by: User, sources: Upload) -> None:
    if not sources.files:
        raise Refusal("Choose the files to add.")
    if (
        checking.draft_jobs(draft).filter(task=checking.INTAKE, state__in=ACTIVE).count()
        >= limits.MAX_WAITING
    ):
        raise Refusal("Earlier files are still being read. Add these when that is done.")
    upload = _save_sources(by, sources)
    try:
        with locked(draft):
            draft.notice = ""
            checking.start_intake(draft, upload)
    except BaseException:
        remove_upload(upload)
        raise


def remove_source(draft: Draft, source: int) -> None:
    with locked(draft):
        if draft.sources.filter(pk=source).only("pk").delete()[0]:
            draft.notice = ""
            checking.check_again(draft)


def date_source(draft: Draft, source: int, typed: str) -> None:
    date = typed_date(typed)
    with locked(draft):
        if draft.sources.filter(pk=source).exclude(date=date).update(date=date):
            draft.notice = ""
            checking.check_again(draft)


def share_draft(draft: Draft, name: str, may: str) -> Colleague:
    user = User.objects.named(name)
    if user is None or not WRITERS.filter(pk=user.pk).exists():
        raise Refusal(f"Nobody here is called “{name}”. Give the name that they log in with.")
    if user.pk == draft.owner_id:
        raise Refusal("This draft is yours already.")
    if (link := dataset_link(draft)) and not listed_datasets(user).filter(pk=link.dataset_id).exists():
        raise Refusal(
            f"This draft quotes the dataset {link.dataset}, which {user} may not read. "
            "Ask a coordinator to give them access first."
        )
    # This takes out the quotations of a dataset that has been deleted.
    checking.catch_up(draft)
    with locked(draft):
        return draft.colleagues.update_or_create(user=user, defaults={"may": may})[0]


def unshare_draft(draft: Draft, name: str) -> None:
    if user := User.objects.named(name):
        draft.colleagues.filter(user=user).delete()


def _check_new(owner: User, new: NewDraft) -> None:
    if new.file and new.text.strip():
        raise Refusal("Give the draft as a file or as pasted text, not both.")
    if not new.sources.files and not new.dataset:
        raise Refusal("Add the sources to check against, or choose a dataset.")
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


def _save_sources(owner: User, sources: Upload) -> str:
    if len(sources.files) > limits.MAX_SOURCE_FILES:
        raise Refusal(f"One upload takes {limits.MAX_SOURCE_FILES:,} files. Zip them, or add them in parts.")
    if sum(file.size or 0 for file in sources.files) > limits.MAX_UPLOAD_BYTES:
        raise Refusal(f"One upload takes {limits.MAX_UPLOAD_BYTES // MB} MB of sources. Add them in parts.")
    limits.check_quota(owner, 0)
    return save_upload(sources)


def _checker(name: str) -> dict[str, str]:
    model = choices.MULTILINGUAL_MODEL if name == "multilingual" else ""
    return choices.verdict_settings(model=model, fast=name == "quick")


def _title(new: NewDraft, manuscript: Manuscript | None) -> str:
    if manuscript is None:
        sources = new.topic or new.dataset or PurePosixPath(str(new.sources.files[0].name)).stem
        others = " and others" * (len(new.sources.files) > 1)
        return _one_line(new.title) or _one_line(f"Summary of {sources}{others}")
    opening = manuscript.sentences[0].text.split()
    fallback = " ".join(opening[:8]) + "…" * (len(opening) > 8)
    named = PurePosixPath(str(new.file.name)).stem if new.file else ""
    return next(filter(None, map(_one_line, (new.title, manuscript.title, named, fallback))), "Draft")


def _one_line(title: str) -> str:
    return " ".join(check_text(title, "The title").split())[:TITLE_LENGTH]

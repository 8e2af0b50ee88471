"""A briefing with a few planted errors, for the demo's people to check and fix."""

from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from corpus.importing.uploads import Upload
from reader.drafts.models import Draft
from reader.drafts.starting import NewDraft, create_draft

SAMPLE = Path(__file__).parent / "sample" / "draft"


def add_sample_draft(owner: User) -> Draft:
    """The server's workers read its sources and check it, so nobody waits for the models here."""
    briefing, *sources = (
        SimpleUploadedFile(path.name, path.read_bytes())
        for path in (SAMPLE / "briefing.md", *sorted((SAMPLE / "sources").iterdir()))
    )
    return owner.drafts.first() or create_draft(owner, NewDraft(file=briefing, sources=Upload(sources)))

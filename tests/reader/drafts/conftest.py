import pytest

from accounts.actions import add_user
from reader.drafts.starting import NewDraft, create_draft
from tests.reader.drafts.support import BRIEFING, EARLY, DraftApi, file_of, upload_of
from tests.support.jobs import run_jobs
from tests.support.site import PASSWORD


@pytest.fixture
def draft(analyst):
    """Checked, by the small model that the tests' settings name."""
    made = create_draft(analyst, NewDraft(file=file_of("briefing.md", BRIEFING), sources=upload_of(EARLY)))
    run_jobs()
    made.refresh_from_db()
    return made


@pytest.fixture
def owner(draft, analyst, client_of):
    return DraftApi(client_of(analyst), draft.pk)


@pytest.fixture
def colleague(db):
    return add_user("colleague", password=PASSWORD)

"""Letting colleagues read or review a draft."""

from accounts.models import User
from reader.access import listed_datasets
from reader.drafts.access import WRITERS, dataset_obstacle
from reader.drafts.changes import locked
from reader.drafts.models import Colleague, Draft
from reader.drafts.sources import dataset_link
from wherefrom.errors import Refusal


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
    with locked(draft):
        return draft.colleagues.update_or_create(user=user, defaults={"may": may})[0]


def unshare_draft(draft: Draft, name: str) -> None:
    if user := User.objects.named(name):
        draft.colleagues.filter(user=user).delete()


def colleagues_of(draft: Draft) -> list[tuple[Colleague, bool]]:
    """Each with whether the draft's dataset keeps them out for now."""
    colleagues = draft.colleagues.select_related("user")
    return [(colleague, bool(dataset_obstacle(colleague.user, draft))) for colleague in colleagues]

from django import template
from django.urls import reverse

register = template.Library()

COORDINATOR_LINKS = {
    "Datasets": "admin:corpus_dataset_changelist",
    "Summaries": "admin:summaries_system_changelist",
    "Runs": "admin:attribution_run_changelist",
    "Studies": "admin:annotate_study_changelist",
    "Results": "results",
    "Reader": "reader",
    "Drafts": "drafts",
    "Guidelines": "admin:annotate_guideline_changelist",
    "People": "admin:accounts_user_changelist",
    "Jobs": "admin:jobs_job_changelist",
    "My work": "my-work",
}
ANALYST_LINKS = {"My work": "my-work", "Drafts": "drafts", "Reader": "reader"}


@register.simple_tag(takes_context=True)
def navigation(context: template.RequestContext) -> list[tuple[str, str, bool]]:
    """Each link's label and URL, and whether this page lies under it."""
    request = context["request"]
    names = COORDINATOR_LINKS if request.user.is_staff else ANALYST_LINKS
    urls = {label: reverse(name) for label, name in names.items()}
    return [(label, url, request.path.startswith(url)) for label, url in urls.items()]

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.models import Study
from annotate.verdicts.actions import start_item_verdicts
from common.admin import form_page
from common.options import form_of
from wherefrom.evidence.verdicts.choices import VerdictOptions


def verify(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        return redirect(start_item_verdicts(study, VerdictOptions.of(data)))

    return form_page(
        request,
        form_of(VerdictOptions),
        act,
        title=f"Automatic verdicts for {study}",
        button="Check the items",
        intro="A model checks every item against the sources that it shows. Judges never see its verdicts. "
        "They narrow the results' intervals, and let you send people the items most likely to be refuted.",
    )

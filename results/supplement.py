"""This app's part in importing and exporting judgments."""

from collections.abc import Iterable

from django.db.models import QuerySet

from accounts.models import User
from annotate.labels import SUPPORT_LABELS
from annotate.models import Item, Study
from annotate.supplement import CodingCells, Conduct
from common.db import insert_rows
from results import actions
from results.coding import StoredCodes, check_coding, codings_in_force
from results.models import Coding, Exclusion


class ResultsSupplement:
    def check_coding(self, cells: CodingCells, sources: int) -> CodingCells:
        codes, tags, evals = (cell.split() for cell in cells[:3])
        return CodingCells(*check_coding(codes, tags, evals, cells.code_note, sources))

    def store_codings(self, codings: Iterable[tuple[int, CodingCells]]) -> None:
        insert_rows(Coding, ("assignment", *StoredCodes._fields), ((pk, *cells) for pk, cells in codings))

    def codings(self, items: QuerySet[Item]) -> dict[int, CodingCells]:
        rows = codings_in_force().filter(assignment__item__in=items)
        return {
            pk: CodingCells(*cells) for pk, *cells in rows.values_list("assignment", *StoredCodes._fields)
        }

    def excluded(self, study: Study) -> set[int]:
        return set(Exclusion.objects.filter(study=study).values_list("person", flat=True))

    def exclude(self, study: Study, name: str, reason: str, by: User | None) -> None:
        actions.exclude(study, name, reason, by)

    def conduct(self, study: Study) -> dict[str, Conduct]:
        # Every command loads this module, and few of them need numpy.
        from results.annotators import annotators
        from results.answers import load_answers

        return {
            each.name: Conduct(each.median_seconds, each.checks.passed, each.checks.answered, each.flags)
            for each in annotators(load_answers(study), SUPPORT_LABELS[study.task])
        }

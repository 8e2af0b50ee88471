"""A model's verdicts on a study's items, as a guess at each measure. Read only when a figure needs them."""

from functools import cached_property

import numpy as np

from annotate.models import ItemVerdict, Study

# What a verdict says of support and of refutation, where that is not no to both.
SAID = {"supported": (1, 0), "contradicted": (0, 1), "outdated": (0, 1), "not_checked": (None, None)}


class Predictions:
    def __init__(self, study: Study, item_ids: np.ndarray) -> None:
        self._verdicts, self._item_ids = ItemVerdict.objects.filter(item__study=study), item_ids

    @property
    def known(self) -> np.ndarray:
        """Whether each item has a verdict."""
        return self._loaded[0]

    def of(self, measure: str) -> np.ndarray | None:
        """For each item, a number that rises with the measure. None for one that the model has no say on."""
        return self._loaded[1].get(measure)

    def said(self, question: str) -> np.ndarray:
        """For each item, the verdict on `support` or `refute` as 1 or 0. NaN where nothing was checked."""
        return self._loaded[1][f"says_{question}"]

    @cached_property
    def _loaded(self) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        verdicts = self._verdicts.filter(item__lte=int(self._item_ids.max(initial=0)))
        rows = [
            (item, score, verdict == "partly_supported", refutation, *SAID.get(verdict, (0, 0)))
            for item, verdict, score, refutation in verdicts.values_list(
                "item", "verdict", "score", "refutation"
            )
        ]
        known, table = np.zeros(len(self._item_ids), bool), np.full((len(self._item_ids), 5), np.nan)
        if not rows:
            return known, {}
        found = np.array(rows, float)
        places = np.searchsorted(self._item_ids, found[:, 0])
        known[places], table[places] = True, found[:, 1:]
        # An item without a score gets the mean, which tells nothing of it.
        means = np.nansum(table, axis=0) / np.maximum(np.isfinite(table).sum(axis=0), 1)
        supported, partly, refuted = np.where(np.isnan(table), means, table).T[:3]
        some = np.maximum(supported, partly)
        return known, {
            "support": supported,
            "full_support": supported,
            "partial_support": partly,
            "any_support": some,
            "no_support": 1 - some,
            "refute": refuted,
            "says_support": table[:, 3],
            "says_refute": table[:, 4],
        }

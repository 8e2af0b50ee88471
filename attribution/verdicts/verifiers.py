"""The judges that workers load, and the record of which one gave a verdict."""

import hashlib
import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from attribution.models import Verifier

if TYPE_CHECKING:
    from wherefrom.evidence.verdicts.checker import Checker


def digest_of(value: object) -> str:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=16).hexdigest()


def open_checker(wanted: Mapping[str, str]) -> tuple["Checker", Verifier]:
    """Loads the models, so it is for workers alone."""
    checker, request = _checker(json.dumps(wanted), settings.HOME / "vectors"), digest_of(wanted)
    verifier, _ = Verifier.objects.get_or_create(
        digest=digest_of([request, checker.settings]),
        defaults={"request": request, "settings": checker.settings},
    )
    return checker, verifier


@lru_cache(maxsize=1)
def _checker(wanted: str, cache: Path) -> "Checker":
    from wherefrom.evidence.verdicts.checker import Checker

    return Checker(json.loads(wanted), cache)

"""How a lower app hears from the apps above it without importing them."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.apps import apps


def supplied(module: str, name: str) -> list[Any]:
    """All that the apps list under `name` in their module called `module`, in the order of the apps."""
    paths = (f"{app.name}.{module}" for app in apps.get_app_configs())
    return [part for path in paths if find_spec(path) for part in getattr(import_module(path), name, ())]

"""Finds a command and runs it."""

import os

import django
from django.conf import settings
from django.core.management import execute_from_command_line, get_commands, load_command_class

from server.environment import calm_libraries

# The app of each `FileCommand` that starts without the settings, which would make the data folder.
ON_FILES = {"compare": "server", "verify": "server"}


def run(arguments: list[str]) -> None:
    if arguments and (app := ON_FILES.get(arguments[0])):
        os.environ.pop("DJANGO_SETTINGS_MODULE", None)
        calm_libraries()
        load_command_class(app, arguments[0]).run_from_argv(["wherefrom", *arguments])
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "server.settings"
    if arguments in ([], ["help"], ["-h"], ["--help"]):
        print(_overview())
    else:
        execute_from_command_line(["wherefrom", *arguments])


def _overview() -> str:
    """Django's own list would bury our commands among its own."""
    django.setup()
    order = settings.PROJECT_APPS
    ours = sorted((order.index(app), name, app) for name, app in get_commands().items() if app in order)
    lines = [f"  {name:<17}{load_command_class(app, name).help}" for _, name, app in ours]
    return "\n".join(["usage: wherefrom COMMAND [--help]", "", *lines])

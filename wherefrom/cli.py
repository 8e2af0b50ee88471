"""The `wherefrom` command."""

import io
import os
import sys

from common.errors import Refusal
from common.text import check_spelling


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "wherefrom.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Like the exports, whatever the locale.
    try:
        _dispatch(sys.argv[1:])
    except Refusal as refusal:
        sys.exit(f"Error: {refusal}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has left, as `| head` does. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _dispatch(arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line

    if arguments in ([], ["help"], ["-h"], ["--help"]):
        print(_overview())
    elif arguments == ["--version"]:
        from importlib.metadata import version

        print(version("wherefrom"))
    else:
        execute_from_command_line(["wherefrom", *map(check_spelling, arguments)])


def _overview() -> str:
    """Django's own list would bury our commands among its own."""
    import django
    from django.conf import settings
    from django.core.management import get_commands, load_command_class

    django.setup()
    order = settings.PROJECT_APPS
    ours = sorted((order.index(app), name, app) for name, app in get_commands().items() if app in order)
    lines = [f"  {name:<17}{load_command_class(app, name).help}" for _, name, app in ours]
    return "\n".join(["usage: wherefrom COMMAND [--help]", "", *lines])

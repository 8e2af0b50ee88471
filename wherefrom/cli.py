"""The `wherefrom` command."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path

from wherefrom.errors import Refusal
from wherefrom.text.characters import check_spelling

PACKAGE = Path(__file__).resolve().parent
# The wheel carries the apps inside this package, and a checkout has them beside it.
APPS = PACKAGE / "apps" if (PACKAGE / "apps").is_dir() else PACKAGE.parent


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Like the exports, whatever the locale.
    try:
        _dispatch([*map(check_spelling, sys.argv[1:])])
    except Refusal as refusal:
        sys.exit(f"Error: {refusal}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has left, as `| head` does. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def own_command(*arguments: str) -> list[str]:
    """Runs this installation again, where no module in the current folder can stand in for one of ours."""
    code = f"import sys; sys.path.append({str(PACKAGE.parent)!r}); from wherefrom.cli import main; main()"
    return [sys.executable, "-P", "-c", code, *arguments]


def _dispatch(arguments: list[str]) -> None:
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("wherefrom"))
    else:
        # First, since the apps' names are ones that other code may use too.
        sys.path.insert(0, str(APPS))
        import_module("server.cli").run(arguments)

"""A task that does what its parts say, and notes each in the file named by `log`."""

import os
import signal
import time
from pathlib import Path

from wherefrom.errors import Refusal


def step(params, part, report):
    _note(params, part)
    if part == "refuse":
        raise Refusal(f"Bad key {os.environ.get('OPENAI_API_KEY')}.")
    if part == "raise":
        raise ValueError("boom")
    if part == "exhaust":
        raise MemoryError
    if part == "terminate":
        signal.raise_signal(signal.SIGTERM)
    if part == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    while part == "wait" and not Path(f"{params['log']}.go").exists():
        report(0.5, "waiting")
        time.sleep(0.05)


def finish(params):
    _note(params, "finish")
    return "All done."


def abandon(params):
    _note(params, "abandon")


def _note(params, event):
    with Path(params["log"]).open("a") as log:
        print(event, file=log)

"""Working through topics on a worker. Each summary is stored as it arrives, so none is paid for twice."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any

from django.db.models import F

from corpus.models import Topic
from corpus.sources import topic_sources
from jobs.steps import Report
from summaries.actions import note_first_reply, settle_budget
from summaries.models import Failure, Method, System
from summaries.storing import store_summary
from wherefrom.models import llm_settings
from wherefrom.models.chat import Call, ChatModel, NoSummary, Stopped
from wherefrom.summarizing import methods

# After a cancel, replies that are on their way get this long to arrive.
GRACE_SECONDS = 5


def summarize_topics(system: System, topic_ids: Sequence[int], report: Report) -> None:
    topics = list(system.missing_topics().filter(pk__in=topic_ids))
    if not topics:
        return
    settle_budget(system)
    if system.method != Method.EXTRACTIVE:
        if system.settings["backend"] == llm_settings.LOCAL and "revision" not in system.settings:
            report(0, f"Loading {system.settings['model']}. The first time, it has to be downloaded.")
        _Calls(system, methods.open_model(system.settings)).run(topics, report)
        return
    for done, topic in enumerate(topics):
        report(done / len(topics))
        try:
            written = methods.extractive(topic_sources(topic.pk), system.settings)
        except NoSummary as reason:
            _note_failure(system, topic, str(reason))
        else:
            sentences, ids = [s.text for s in written.extract], [s.id for s in written.extract]
            store_summary(system, topic.pk, written.text, sentences=sentences, extract=ids)


class _Calls:
    """Threads wait for the model, while this one reads, stores and reports."""

    def __init__(self, system: System, model: ChatModel) -> None:
        self.system, self.model = system, model
        self.stop = threading.Event()
        self.running: dict[Future[methods.WrittenSummary], tuple[Topic, Call]] = {}
        self.error: Exception | None = None

    def run(self, topics: Sequence[Topic], report: Report) -> None:
        waiting = deque(topics)
        try:
            while self.running or (waiting and not self.error):
                while waiting and not self.error and len(self.running) < self.model.concurrency:
                    self._start(waiting.popleft())
                current, _ = next(iter(self.running.values()))
                report(1 - (len(waiting) + len(self.running)) / len(topics), f"Summarizing {current.name}")
                self._collect(wait(self.running, 0.5, FIRST_COMPLETED).done)
        finally:
            self.stop.set()
            self._collect(wait(self.running, GRACE_SECONDS).done)
        if self.error:
            raise self.error

    def _start(self, topic: Topic) -> None:
        write = methods.WITH_MODEL[self.system.method]
        call = Call(self.stop)
        work = partial(write, topic_sources(topic.pk), str(topic), self.system.settings, self.model, call)
        self.running[_in_background(work)] = topic, call

    def _collect(self, finished: set[Future[methods.WrittenSummary]]) -> None:
        for future in finished:
            topic, call = self.running.pop(future)
            try:
                self._store(topic, future.result(), call)
            except NoSummary as reason:
                _note_failure(self.system, topic, str(reason), call.prompt_tokens, call.reply_tokens)
            except Stopped:
                pass
            except Exception as error:
                self.error = self.error or error
                self.stop.set()

    def _store(self, topic: Topic, written: methods.WrittenSummary, call: Call) -> None:
        assert written.reply
        if "revision" not in self.system.settings:
            note_first_reply(self.system, written.reply)
        details: dict[str, Any] = {
            "revision": written.reply.revision,
            "sampling": dict(written.reply.sampling),
            "prompt_tokens": call.prompt_tokens,
            "reply_tokens": call.reply_tokens,
        }
        if written.left_out:
            details["left_out"] = written.left_out
        store_summary(
            self.system, topic.pk, written.text, extract=[s.id for s in written.extract], details=details
        )


def _in_background(work: Callable[[], methods.WrittenSummary]) -> Future[methods.WrittenSummary]:
    """An executor's threads would keep the process alive for as long as an endpoint hangs."""
    future: Future[methods.WrittenSummary] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _note_failure(system: System, topic: Topic, reason: str, read: int = 0, written: int = 0) -> None:
    failure, _ = Failure.objects.get_or_create(system=system, topic=topic)
    Failure.objects.filter(pk=failure.pk).update(
        reason=reason, prompt_tokens=F("prompt_tokens") + read, reply_tokens=F("reply_tokens") + written
    )

"""Storing the summaries that an import brings."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from common.db import batches, insert_rows
from corpus.models import Import
from corpus.storing import add_rows
from summaries.models import Method, Summary, SummarySentence, System
from wherefrom.errors import Refusal
from wherefrom.reading.records import Content, Corpus, SummaryRecord
from wherefrom.text.sentences import split


class _New(NamedTuple):
    system_id: int
    topic_id: int
    number: int
    content: Content


def store_summaries(
    corpus: Corpus, topic_ids: dict[str, int], draft: Import, pulse: Callable[[], None]
) -> int:
    """Add the summaries that the dataset lacks, and count them."""
    count = 0
    for batch in batches(_new_summaries(corpus, topic_ids, draft), lambda new: new.content.length):
        rows = [(new.system_id, new.topic_id, new.number, new.content.text, "{}") for new in batch]
        ids = add_rows(draft, Summary, ("system", "topic", "number", "text", "details"), rows)
        sentences = (
            (pk, number, text)
            for pk, new in zip(ids, batch, strict=True)
            for number, text in enumerate(new.content.sentences or split(new.content.text))
        )
        insert_rows(SummarySentence, ("summary", "number", "text"), sentences)
        count += len(batch)
        pulse()
    return count


def _new_summaries(corpus: Corpus, topic_ids: dict[str, int], draft: Import) -> Iterator[_New]:
    stored = Summary.objects.filter(system__dataset=draft.dataset, system__method=Method.IMPORTED)
    texts = Counter(stored.values_list("system", "topic", "text"))
    numbers = Counter((system, topic) for system, topic, _ in texts.elements())
    system_ids: dict[str, int] = {}
    for topic in corpus.topics.values():
        for record in topic.summaries:
            if record.system not in system_ids:
                system_ids[record.system] = _system(record, draft).pk
            place = system_ids[record.system], topic_ids[topic.name]
            if texts[*place, record.content.text]:
                texts[*place, record.content.text] -= 1
            else:
                yield _New(*place, numbers[place], record.content)
                numbers[place] += 1


def _system(record: SummaryRecord, draft: Import) -> System:
    system, _ = System.with_hidden.get_or_create(
        dataset=draft.dataset, name=record.system, defaults={"method": Method.IMPORTED, "imported": draft}
    )
    if system.method != Method.IMPORTED:
        raise Refusal(
            f"{record.place}: the system “{system}” of {draft.dataset} was made in Wherefrom, so imported "
            "summaries cannot join it. Give them another system name."
        )
    return system

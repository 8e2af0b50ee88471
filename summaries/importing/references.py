"""Storing the summaries that an import brings."""

from corpus.models import Import
from corpus.readers.records import Corpus
from summaries.models import Method, Summary, System
from summaries.storing import store_summary


def store_summaries(corpus: Corpus, topic_ids: dict[str, int], draft: Import) -> int:
    count = 0
    for topic in corpus.topics.values():
        for record in topic.summaries:
            system, _ = System.objects.get_or_create(
                dataset=draft.dataset, name=record.system, defaults={"method": Method.IMPORTED}
            )
            stored = Summary.objects.filter(system=system, topic=topic_ids[topic.name])
            if not stored.filter(text=record.content.text).exists():
                content = record.content
                store_summary(
                    system,
                    topic_ids[topic.name],
                    content.text,
                    sentences=content.sentences,
                    number=stored.count(),
                )
                count += 1
    return count

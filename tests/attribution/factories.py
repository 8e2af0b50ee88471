"""Runs with citations, made without any model."""

from attribution.models import Assessment, Citation, Run
from attribution.runs import open_sentences
from corpus.sources import topic_sources
from wherefrom.evidence.support import is_weak
from wherefrom.text.terms import terms


def make_run(dataset, name="fused", *, method="fused", cited=2, systems=(), settings=None, worst=False):
    """Rank three sources for each summary sentence by shared words, and cite the first `cited` of them.

    `worst` ranks the other way round, for a second run that differs from the first.
    """
    settings = settings or {"model": "invented/word-overlap", "revision": "0" * 40}
    run = Run.objects.create(dataset=dataset, name=name, method=method, settings=settings)
    sources, assessments, citations = {}, [], []
    for sentence in open_sentences(dataset.pk, None, [s.pk for s in systems]).select_related("summary"):
        topic = sentence.summary.topic_id
        if topic not in sources:
            sources[topic] = [source for source in topic_sources(topic) if source.text.strip()]
        wanted = set(terms(sentence.text))
        scores = {s: len(wanted.intersection(terms(s.text))) / max(len(wanted), 1) for s in sources[topic]}
        ranked = sorted(scores, key=scores.get, reverse=not worst)[:3] if sentence.text.strip() else []
        weak = is_weak(sentence.text, [source.text for source in ranked[:cited]])
        assessments.append(Assessment(run=run, summary_sentence=sentence, weak=weak))
        citations += [
            Citation(
                run=run,
                summary_sentence=sentence,
                rank=rank,
                source_id=source.id,
                score=scores[source],
                cited=rank <= cited,
            )
            for rank, source in enumerate(ranked, 1)
        ]
    Assessment.objects.bulk_create(assessments)
    Citation.objects.bulk_create(citations)
    return run

"""Runs with citations, and verdicts, made without any model."""

from attribution.models import Assessment, AutomaticVerdict, Citation, Run, Verifier
from attribution.runs import open_sentences
from attribution.verdicts.current import set_digest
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
        topic = sentence.summary.source_set
        if topic not in sources:
            sources[topic] = [source for source in topic.sources() if source.text.strip()]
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


def make_verdict(sentence, verdict, score=0.1, *, conflicts=(), supports=(), unsupported=(None, None)):
    """Store a verdict by an invented model. `conflicts` are (source's words, reason, wrong words, right)."""
    source_set = sentence.summary.source_set
    verifier, _ = Verifier.objects.get_or_create(digest="0", request="0", settings={"model": "invented/nli"})
    stored = AutomaticVerdict.objects.create(
        summary_sentence=sentence,
        verifier=verifier,
        verdict=verdict,
        score=score,
        sources=set_digest(source_set),
        unsupported_start=unsupported[0],
        unsupported_end=unsupported[1],
    )

    def source(words):
        return next(source.id for source in source_set.sources() if words in source.text)

    for words in supports:
        stored.grounds.create(source_id=source(words), conflicts=False)
    for words, reason, wrong, right in conflicts:
        start = sentence.text.index(wrong)
        part = {"start": start, "end": start + len(wrong), "replacement": right}
        stored.grounds.create(source_id=source(words), conflicts=True, reason=reason, **part)
    return stored

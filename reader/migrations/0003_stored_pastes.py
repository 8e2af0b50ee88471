"""Each pasted summary becomes a draft on its topic, with its author, its number and its citations."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone

from wherefrom.errors import Refusal
from wherefrom.writing.manuscripts import pasted_manuscript, to_json

PASTED = "pasted:"


def move_pastes(apps: Apps, schema_editor: object) -> None:
    def rows(label: str) -> Any:
        return apps.get_model(label)._base_manager

    systems = rows("summaries.System").filter(method="pasted")
    for system in systems.filter(dataset__published=True):
        for summary in rows("summaries.Summary").filter(system=system).order_by("pk"):
            draft = _make_draft(rows, summary, rows("reader.Paste").filter(summary=summary).first())
            rows("reader.DatasetLink").create(draft=draft, dataset_id=system.dataset_id, topic=summary.topic)
            rows("reader.PasteAddress").create(topic=summary.topic, number=summary.number, draft=draft)
        # The settings hold each topic's highest number, which a deleted paste may have had.
        for topic in rows("corpus.Topic").filter(pk__in=list(system.settings)):
            rows("reader.PasteAddress").get_or_create(topic=topic, number=system.settings[str(topic.pk)])
    waiting = rows("jobs.Job").filter(pk__in=rows("reader.Paste").values("job"), ended_at=None)
    rows("jobs.Step").filter(job__in=waiting).exclude(state="done").update(state="cancelled", worker=None)
    waiting.update(state="cancelled", ended_at=timezone.now())
    rows("attribution.Run").filter(name__startswith=PASTED).delete()
    systems.delete()


def _make_draft(rows: Any, summary: Any, paste: Any) -> Any:
    text = summary.text
    try:
        manuscript = pasted_manuscript(text)
    except Refusal:  # It is nothing but markup, such as a rule.
        manuscript = pasted_manuscript(text := f"“{text}”")
    made, opening = paste.created_at if paste else timezone.now(), manuscript.sentences[0].text.split()
    draft = rows("reader.Draft").create(
        owner_id=paste and paste.author_id,
        title=manuscript.title or (" ".join(opening[:8]) + "…" * (len(opening) > 8))[:200],
        created_at=made,
        changed_at=made,
    )
    stored, content = to_json(manuscript), text.encode()
    rows("reader.DraftFile").create(
        draft=draft, size=len(stored) + len(content), manuscript=stored, content=content
    )
    earlier = list(rows("summaries.SummarySentence").filter(summary=summary).order_by("number"))
    for place, sentence in enumerate(manuscript.sentences):
        # A draft's sentences have lost their markup, and may be cut a little differently.
        old = next((old for old in earlier if _is_same(old.text, sentence.text)), None)
        is_weak = old and rows("attribution.Assessment").filter(summary_sentence=old, weak=True).exists()
        rows("reader.DraftSentence").create(
            draft=draft,
            place=place,
            text=sentence.text,
            kind=sentence.kind,
            state="" if sentence.kind == "boilerplate" else "settled",
            found=list(_quotes(rows, old)) if old else [],
            note="It had weak support when it was pasted." if is_weak else "",
        )
    return draft


def _is_same(old: str, new: str) -> bool:
    shorter, longer = sorted(("".join(filter(str.isalnum, text)) for text in (old, new)), key=len)
    return bool(shorter) and shorter in longer and 2 * len(shorter) > len(longer)


def _quotes(rows: Any, sentence: Any) -> Iterator[dict[str, Any]]:
    cited = rows("attribution.Citation").filter(summary_sentence=sentence, cited=True).order_by("run", "rank")
    for citation in {citation.source_id: citation for citation in cited}.values():
        source, document = citation.source, citation.source.document
        yield {
            "source": f"d{document.pk}",
            "sentence": source.number,
            "text": document.text[source.start : source.end],
            "document": document.name,
            "title": document.title,
            "date": document.date,
            "url": document.url,
            "page": bisect_right(document.pages, source.start) or None,
            "score": citation.score,
        }


class Migration(migrations.Migration):
    dependencies = [
        ("reader", "0002_drafts"),
        ("attribution", "0003_verdicts"),
        ("summaries", "0003_file_digests"),
        ("jobs", "0005_priorities"),
        # Deleting a summary looks at every table that points to one.
        ("annotate", "0001_initial"),
    ]
    operations = [migrations.RunPython(move_pastes, migrations.RunPython.noop)]

"""How a system's summaries were made, in words, for pages and reports."""

from corpus.sources import topic_sources
from summaries.models import Method, Summary, System
from wherefrom.models.llm_settings import LOCAL
from wherefrom.summarizing import options
from wherefrom.text.sources import Source

METHODS: dict[str, str] = {
    **options.METHODS,
    Method.IMPORTED: "Imported from a file",
}


def describe(system: System) -> list[tuple[str, str]]:
    settings = system.settings
    facts = [("Method", METHODS[system.method])]
    if "unit" in settings:
        size = f"{settings['budget']:,} {settings['unit']}" if "budget" in settings else ""
        rule = options.RULES.get(settings.get("budget_rule", ""), "")
        facts.append(("Budget", f"{size}: {rule}" if size and rule else size or rule.capitalize()))
    if "backend" in settings:
        where = "run on the worker" if settings["backend"] == LOCAL else "through the LLM endpoint"
        facts.append(("Model", f"{settings['model']}, {where}"))
        sampling = ", ".join(f"{name} {value}" for name, value in settings.get("sampling", {}).items())
        facts.append(("Revision", settings.get("revision", "")))
        facts += [("Sampling", sampling), ("Prompt", settings["prompt"])]
    return [(label, text) for label, text in facts if text]


def left_out(summary: Summary) -> list[Source]:
    """The source sentences that the model did not get to read."""
    if "left_out" not in summary.details:
        return []
    sources = topic_sources(summary.topic_id)
    return [source for start, stop in summary.details["left_out"]["runs"] for source in sources[start:stop]]


def extracted(summary: Summary) -> list[Source]:
    """The source sentences that an extract consists of, or that a hybrid was rewritten from."""
    chosen = set(summary.extract.values_list("pk", flat=True))
    return [source for source in topic_sources(summary.topic_id) if source.id in chosen] if chosen else []

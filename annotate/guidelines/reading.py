"""A guideline, made ready for its template."""

from django.utils.safestring import SafeString, mark_safe

from annotate.guidelines.examples import Example, examples_of
from annotate.guidelines.versions import defined_terms
from annotate.models import Guideline


def markdown(text: str) -> SafeString:
    """HTML in the text stays text, and images are off, since they would call another host."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default").disable("image")
    tokens = parser.parse(text)
    for token in tokens:
        # A table's alignment comes as an inline style, which the Content-Security-Policy forbids.
        token.attrs.pop("style", None)
        for link in (child for child in token.children or () if child.type == "link_open"):
            if not str(link.attrs["href"]).startswith("#"):
                link.attrs |= {"target": "_blank", "rel": "noreferrer"}
    return mark_safe(parser.renderer.render(tokens, parser.options, {}))


def readable(guideline: Guideline) -> dict[str, object]:
    examples = list(enumerate(examples_of(guideline), 1))
    terms = [
        {
            "value": value,
            "name": name,
            "definition": markdown(guideline.definitions[value]),
            "examples": [(number, example.title) for number, example in examples if _shows(example, value)],
        }
        for value, name in defined_terms(guideline.task).items()
    ]
    return {
        "guideline": guideline,
        "body": markdown(guideline.body),
        "terms": terms,
        "examples": [(number, example, example.verdict(guideline.task)) for number, example in examples],
        "questions": markdown(guideline.questions),
        "contact": markdown(guideline.contact),
    }


def _shows(example: Example, term: str) -> bool:
    return "yes" in example.refute if term == "refute" else term in example.support

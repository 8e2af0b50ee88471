"""Rules for the checkout that no linter holds."""

import re
from collections import defaultdict
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_no_class_name_is_used_twice():
    places = defaultdict(list)
    packages = [marker.parent for marker in ROOT.glob("*/__init__.py") if marker.parent.name != "tests"]
    for path in (path for package in packages for path in package.rglob("*.py")):
        for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.MULTILINE):
            places[name].append(str(path.relative_to(ROOT)))
    # Django looks for these two by name.
    del places["Command"], places["Migration"]
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_template_lines_are_short():
    widths = {
        f"{path.relative_to(ROOT)}:{number}": len(line)
        for path in ROOT.glob("templates/**/*.html")
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
    }
    assert widths and [place for place, width in widths.items() if width > 160] == []


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    parts = (part for token in parsed(page) for part in token.children or ())
    return [link for part in parts if (link := part.attrGet("href") or part.attrGet("src"))]


def anchors(page):
    """As GitHub makes them."""
    tokens = parsed(page)
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_lead_somewhere(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if ":" not in link and not resolves(link)] == []

"""Cutting a page down to what a browser shows, with powers, symbols and equations written out."""

import re
from collections import defaultdict

from lxml import etree
from lxml.html import HtmlElement

from wherefrom.reading.formats.equations import mathml_equation
from wherefrom.reading.formats.web.blocks import BLOCKS
from wherefrom.reading.typography import NOTE_LABEL, in_font, note_mark, subscript, superscript

UNSEEN = {
    *("title", "script", "style", "template", "noscript", "svg", "iframe", "select", "button", "nav"),
    *("textarea", "audio", "video", "canvas", "datalist", "rt", "rp", "s", "strike", "del"),
}
UNSEEN_ROLES = {"navigation", "search"}
# Text for screen readers alone, and the drawn copy of an equation that also comes as MathML.
UNSEEN_CLASSES = {
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "off-screen", "offscreen"),
    *("katex-html", "MathJax_Preview", "mw-editsection"),
}
ZERO = r"(?:0(?:\.0+)?|\.0+)(?:px|pt|r?em|%)?(?:[;!]|$)"
HIDES = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|text-decoration(?:-line)?:[^;]*line-through|mso-hide:all"
    r"|(?<![\w-])(?:left|top|text-indent):-\d{4}|clip:rect\([01](?:px)?,?[01](?:px)?,?[01]"
)
# On an element with children this only closes the gaps between them, or starts an animation.
HIDES_OWN_TEXT = re.compile(rf"(?<![\w-])(?:font-size|opacity):{ZERO}")
# As mails hide their preview text. Padding would give the box a height again.
COLLAPSED = re.compile(
    rf"(?!.*padding(?:-top|-bottom)?:[1-9])(?=.*overflow:hidden).*(?<![\w-])(?:max-)?height:{ZERO}"
)
SHOWS = re.compile(r"display:(?!none)|visibility:visible")
SHIFT = re.compile(r"(?:vertical-align|font-variant-position):(super|sub)\b")
# These also lay pages out, so they raise only a short number that clings to the text before it.
LIFT = re.compile(r"vertical-align:(?:text-)?top|(?<![\w-])top:-[\d.]")
SHORT_NUMBER = re.compile(r"[-−–+]?\d{1,3}")
FONT = re.compile(r"font-family:[\"']?(symbol|wingdings)\b")
CSS_TOKEN = re.compile(r"([^{}]*+)([{}])")
SIMPLE_SELECTOR = re.compile(r"[a-z\d]*[.#][\w-]+")
DEEPEST_EQUATION = 100


def keep_visible(page: HtmlElement) -> None:
    rules = _rules(page)
    _write_equations(page)
    # A page may hide its whole text until a script has run.
    headlines = page.findall(".//h1")
    wrappers = set(headlines[0].iterancestors("div", "main", "article")) if len(headlines) == 1 else set()
    unseen, styled = [], []
    walk = etree.iterwalk(page, ("start",))
    for _, element in walk:
        style = _style(element, rules) if element.attrib else ""
        if _is_unseen(element, style) and not (element in wrappers and len(element.findall(".//p")) > 1):
            unseen.append(element)
            walk.skip_subtree()
        elif style or element.tag in ("sup", "sub", "a"):
            styled.append((element, style))
    for element in unseen:
        element.clear(keep_tail=True)
        element.tag = "unseen"
    etree.strip_elements(page, "unseen", with_tail=False)
    for element, style in reversed(styled):
        _write_out(element, style)


def _is_unseen(element: HtmlElement, style: str) -> bool:
    if element.tag in UNSEEN:
        return True
    if not element.attrib or element.tag in ("html", "body"):
        return False
    return (
        element.get("hidden", "until-found") != "until-found"
        or element.get("role") in UNSEEN_ROLES
        or not UNSEEN_CLASSES.isdisjoint(element.get("class", "").split())
        or bool(HIDES.search(style) or COLLAPSED.match(style))
        or bool(len(element) == 0 and HIDES_OWN_TEXT.search(style))
    )


def _rules(page: HtmlElement) -> dict[str, str]:
    """The page's own style rules for one class or id. What another rule may show again is not hidden."""
    rules: dict[str, str] = defaultdict(str)
    shown_again = set()
    for sheet in page.iter("style"):
        if sheet.get("media", "all") == "print" or sheet.getparent().tag == "noscript":
            continue
        selectors: list[str] = []
        css = re.sub(r"/\*.*?(?:\*/|$)|<!--|-->", "", sheet.text or "", flags=re.DOTALL)
        for text, brace in CSS_TOKEN.findall(css[: css.rfind("}") + 1]):
            if brace == "{":
                selectors.append(text.rpartition(";")[2])
            elif selectors:
                names, style = selectors.pop().split(","), "".join(text.lower().split())
                if SHOWS.search(style):
                    shown_again.update(re.findall(r"[.#][\w-]+", " ".join(_subject(name) for name in names)))
                elif not selectors and any(pattern.search(style) for pattern in (HIDES, SHIFT, LIFT, FONT)):
                    for name in filter(SIMPLE_SELECTOR.fullmatch, map(str.strip, names)):
                        rules[name] += style + ";"
    return {name: style for name, style in rules.items() if re.sub("^[^.#]*", "", name) not in shown_again}


def _subject(selector: str) -> str:
    return "".join(selector.split()[-1:])


def _style(element: HtmlElement, rules: dict[str, str]) -> str:
    style = "".join(element.get("style", "").lower().split())
    if face := element.get("face"):
        style += f";font-family:{face.lower()}"
    if rules and not SHOWS.search(style):
        names = [f".{name}" for name in element.get("class", "").split()] + [f"#{element.get('id')}"]
        style += "".join(
            ";" + rules[key] for name in names for key in (name, element.tag + name) if key in rules
        )
    return style


def _write_equations(page: HtmlElement) -> None:
    for element in list(page.iter("math", "mml:math", "m:math", "script")):
        if element.tag == "script" and not element.get("type", "").startswith("math/tex"):
            continue
        is_small = element.xpath("count(" + "*/" * DEEPEST_EQUATION + "*)") == 0
        text = mathml_equation(element) if is_small else element.text_content()
        # Wikipedia hides the MathML and shows a picture of it.
        if (wrapper := element.getparent()) is not None and "mathml" in wrapper.get("class", ""):
            wrapper.attrib.clear()
        _replace(element, text)


def _write_out(element: HtmlElement, style: str) -> None:
    if font := FONT.search(style):
        for inner in element.iter():
            inner.text = inner.text and in_font(inner.text, font[1])
    shift = found[1][:3] if (found := SHIFT.search(style)) else element.tag
    if (
        shift == "span"
        and LIFT.search(style)
        and len(element) == 0
        and SHORT_NUMBER.fullmatch(element.text or "")
    ):
        shift = "sup" if _text_before(element)[-1:].strip() else shift
    if shift == "sub":
        _replace(element, subscript(element.text_content()))
    elif shift == "sup" or element.tag == "a":
        is_note = _is_note_link(element, shift == "sup")
        if is_note and NOTE_LABEL.fullmatch(label := element.text_content().strip()):
            _replace(element, note_mark(label))
        elif shift == "sup":
            _replace(element, superscript(element.text_content(), _text_before(element)))


def _is_note_link(element: HtmlElement, is_raised: bool) -> bool:
    if is_raised:
        return element.tag == "a" or element.find("a") is not None or element.getparent().tag == "a"
    marks = " ".join(element.get(name, "") for name in ("role", "class", "rel", "epub:type"))
    return "note" in marks and element.get("href", "").startswith("#")


def _text_before(element: HtmlElement) -> str:
    """In the same block, however the two are wrapped."""
    while (previous := element.getprevious()) is None:
        element = element.getparent()
        if element.text or element.tag in BLOCKS:
            return element.text or ""
    return previous.tail or ("" if previous.tag in BLOCKS else previous.text_content())


def _replace(element: HtmlElement, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text

"""An equation, in Office's markup or in MathML, as one line of text: x=(−b±√(b²−4ac))/(2a)."""

import re

from lxml.etree import _Element as Element

from wherefrom.reading.formats.packages import attribute, children, tag_of
from wherefrom.reading.typography import index, power

ATOM = re.compile(r"[\d.,]+|[^\W\d_][²³¹⁰-ₜ]*|\([^()]*\)|[^\w\s]")
INVISIBLE_OPERATORS = str.maketrans({"\u2061": " ", "\u2062": "", "\u2063": "", "\u2064": " "})


def office_equation(element: Element) -> str:
    def part(name: str) -> str:
        return "".join(parts(name)).strip()

    def parts(name: str) -> list[str]:
        return [office_equation(child) for child in element.iterchildren(f"{{*}}{name}")]

    def setting(name: str, default: str) -> str:
        found = element.find(f"{{*}}{tag}Pr/{{*}}{name}")
        return default if found is None else attribute(found, "val") or (found.text or "").strip()

    match tag := tag_of(element):
        case "t":
            return element.text or ""
        case "f" if setting("type", "") == "noBar":
            return f"{part('num')}; {part('den')}"
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + index(part("sub")) + power(part("sup"))
        case "sPre":
            return index(part("sub")) + power(part("sup")) + part("e")
        case "rad":
            return f"{power(part('deg'))}√{_grouped(part('e'))}"
        case "nary":
            return f"{setting('chr', '∫')}{index(part('sub'))}{power(part('sup'))} {part('e')}"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(parts("e")) + setting("endChr", ")")
        case "func":
            return f" {part('fName')} {part('e')} ".replace(" (", "(")
        case "limLow":
            return part("e") + index(part("lim"))
        case "limUpp":
            return part("e") + power(part("lim"))
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "bar":
            return part("e") + ("\u0305" if setting("pos", "") == "top" else "\u0332")
        case "m":
            return f"[{'; '.join(parts('mr'))}]"
        case "mr":
            return ", ".join(parts("e"))
        case "eqArr":
            return "; ".join(parts("e")).replace("&", "")
        case "oMathPara":
            return "; ".join(parts("oMath"))
    return _sequence([(tag_of(child) == "f", office_equation(child)) for child in children(element)])


def mathml_equation(element: Element) -> str:
    tag = tag_of(element)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [mathml_equation(child) for child in children(element)]
    first, second, third, *_ = [*parts, "", "", ""]
    match tag:
        case "mfrac":
            return _fraction(first, second)
        case "mover" if len(second) == 1 and not second.isalnum():
            return first + {"¯": "\u0305", "^": "\u0302", "~": "\u0303", "→": "\u20d7"}.get(second, second)
        case "msup" | "mover":
            return first + power(second)
        case "msub" | "munder":
            return first + index(second)
        case "msubsup" | "munderover":
            return first + index(second) + power(third) + " " * (not first.isalnum())
        case "msqrt":
            return f"√{_grouped(''.join(parts))}"
        case "mroot":
            return f"{power(second)}√{_grouped(first)}"
        case "mfenced":
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtable":
            return "; ".join(parts)
        case "mtr":
            return ", ".join(parts)
        case "mspace":
            return " "
    if not parts:
        return ((element.text or "") if tag == "mtext" else (element.text or "").strip()).translate(
            INVISIBLE_OPERATORS
        )
    return _sequence([(tag_of(c) == "mfrac", part) for c, part in zip(children(element), parts, strict=True)])


def _fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}"


def _grouped(text: str) -> str:
    return text if ATOM.fullmatch(text) else f"({text})"


def _sequence(parts: list[tuple[bool, str]]) -> str:
    """Spaces set a fraction or a power off from what follows, so that 2½ does not become 21/2."""
    written, after_fraction = [""], False
    for is_fraction, text in parts:
        if text:
            touches = all(c.isalnum() or c in "()" for c in written[-1][-1:] + text[0]) and written[-1]
            is_open = after_fraction or written[-1][-2:-1] in ("^", "_")
            written.append(" " + text if touches and (is_fraction or is_open) else text)
            after_fraction = is_fraction
    return "".join(written)

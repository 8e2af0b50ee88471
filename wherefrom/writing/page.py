"""A checked draft as one HTML file, which runs no script."""

from collections.abc import Sequence
from html import escape

from wherefrom.writing.markup import Dressing, draft_html
from wherefrom.writing.pictures import Pictures
from wherefrom.writing.records import CurrentSentence, Manuscript
from wherefrom.writing.remarks import Remarks

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data: file: https: http:"
STYLE = """
body { font: 1.05rem/1.6 Georgia, serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, h3, h4, h5, h6, .mark { font-family: system-ui, sans-serif; line-height: 1.25 }
p, li, td, th { unicode-bidi: plaintext; overflow-wrap: break-word }
table { border-collapse: collapse; margin: 1rem 0 }
td, th { border: 1px solid #999; padding: .3rem .6rem; text-align: start; vertical-align: top }
td p { margin: .2rem 0 }
img { max-width: 100% }
pre { white-space: pre-wrap; background: #f4f4f4; padding: .6rem }
blockquote { border-inline-start: 3px solid #bbb; margin-inline: 0; padding-inline-start: 1rem }
a { color: #14508c }
sup { line-height: 0 }
.mark { font-size: .72rem; text-decoration: none; white-space: nowrap; margin-inline-start: .1rem }
.commented { background: #fff2c7 }
:target { outline: 2px solid #14508c }
.own-notes { list-style: none; padding: 0; font-size: .9rem }
section, footer { border-top: 1px solid #999; margin-top: 2rem; font-size: .9rem }
section p { margin: .2rem 0 }
section li { margin-bottom: .6rem }
"""


def html_file(
    manuscript: Manuscript,
    sentences: Sequence[CurrentSentence],
    remarks: Sequence[Remarks],
    closing: Sequence[str],
    pictures: Pictures,
) -> str:
    sources: list[str] = []
    comments: list[str] = []

    def dress(number: int) -> Dressing:
        own, marks = remarks[number], ""
        if own.footnote:
            marks += _linked(sources, "source", [own.footnote])
        if own.comment:
            marks += _linked(comments, "comment", own.comment)
        return Dressing({"class": "commented"} if own.comment else {}, marks)

    body = [f"<main>\n{draft_html(manuscript, sentences, dress, picture=pictures.url)}\n</main>"]
    for title, entries in (("Comments", comments), ("Sources", sources)):
        if entries:
            body.append(f"<section>\n<h2>{title}</h2>\n<ol>\n{''.join(entries)}</ol>\n</section>")
    if closing:
        body.append("<footer>" + "".join(f"<p>{escape(line)}</p>" for line in closing) + "</footer>")
    head = [
        "<!doctype html>\n<html>\n<head>",
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta name="referrer" content="no-referrer">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{escape(manuscript.title or manuscript.name)}</title>",
        f"<style>{STYLE}</style>\n</head>\n<body>",
    ]
    return "\n".join([*head, *body, "</body>\n</html>\n"])


def _linked(entries: list[str], kind: str, paragraphs: Sequence[str]) -> str:
    """Adds an entry to a list at the file's end, and returns the mark that leads to it."""
    name = f"{kind}-{len(entries) + 1}"
    back = f' <a href="#at-{name}" aria-label="Back to the text">↑</a>'
    text = "</p><p>".join(map(escape, paragraphs))
    entries.append(f'<li id="{name}"><p>{text}{back}</p></li>\n')
    label = f"[{len(entries)}]" if kind == "source" else f"[comment {len(entries)}]"
    title = escape(" ".join(paragraphs))
    return f'<sup><a class="mark" id="at-{name}" href="#{name}" title="{title}">{label}</a></sup>'

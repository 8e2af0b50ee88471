"""A comparison as one HTML file, which runs no script and fetches nothing."""

from collections.abc import Iterator, Sequence
from html import escape

from wherefrom.answers import wording
from wherefrom.answers.charts import AnswerChart, difference_charts, rate_charts
from wherefrom.answers.comparison import SystemComparison
from wherefrom.answers.records import CitedSentence, RetrievedPassage
from wherefrom.answers.scores import ScoredAnswer, SentenceScore
from wherefrom.text.counts import counted, listing

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
LONGEST_PASSAGE, OPEN_AT_FIRST = 20_000, 3
STYLE = """
:root { color-scheme: light dark; --line: light-dark(#e0dcd1, #323c3f); --muted: light-dark(#596366, #a3aeb0);
  --surface: light-dark(#fff, #1d2325); --good: light-dark(#e3f3e7, #1a3324);
  --warn: light-dark(#fdf2d5, #382e14); --bad: light-dark(#fbe0dc, #4f2521) }
* { box-sizing: border-box }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere;
  font: 15px/1.5 Inter, system-ui, sans-serif; background: light-dark(#f7f5f0, #14181a);
  color: light-dark(#1d2426, #e8ebe9) }
h1, h2, h3, h4 { line-height: 1.25; margin: 0 0 .5em }
h2 { margin-top: 2rem }
p { margin: 0 0 .6em; max-width: 52rem; unicode-bidi: plaintext }
a { color: light-dark(#0f6b66, #5fcfc4) }
.finding strong { display: block; font-size: 1.25rem; line-height: 1.3; margin-bottom: .3rem }
.muted, figcaption p { color: var(--muted); font-size: .88rem }
figure, details, .finding, .table { background: var(--surface); border: 1px solid var(--line);
  border-radius: 10px; padding: 1rem; margin: 0 0 1rem }
.charts { display: grid; gap: 0 1rem; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)) }
.charts h3 { font-size: 1rem; margin-bottom: .2rem }
.table { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: start; padding: .3rem .8rem .3rem 0; overflow-wrap: normal }
tbody tr { border-top: 1px solid var(--line); white-space: nowrap }
tbody th { font-weight: 400 }
summary { cursor: pointer; font-weight: 600; unicode-bidi: plaintext }
summary .muted { font-weight: 400 }
.answer { display: grid; gap: 0 1.5rem;
  grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr));
  border-top: 1px solid var(--line); margin-top: .8rem; padding-top: .8rem }
.sentence { border-radius: 6px; padding: .4rem .6rem; margin-bottom: .4rem }
.sentence p { margin: 0 }
.is-supported, mark { background: var(--good); color: inherit }
.is-partly_supported, .is-outdated, .is-unsupported { background: var(--warn) }
.is-contradicted, mark.against { background: var(--bad) }
.passages { max-height: 36rem; overflow-y: auto; font-size: .9rem }
.passages p { white-space: pre-line }
:target { outline: 2px solid var(--muted); outline-offset: -2px }
@media print { .passages { max-height: none } }
"""


def report(comparison: SystemComparison, failures: Sequence[str] | None = None) -> str:
    """`failures` are the gate's, if one was set."""
    title = escape(f"How well grounded: {listing(list(comparison.systems), most=4)}")
    parts = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta name="referrer" content="no-referrer">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{title}</title>\n<style>{STYLE}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>",
        *_finding(comparison, failures),
        "<h2>Rates and differences</h2>",
        _charts(difference_charts(comparison)),
        _charts(rate_charts(comparison)),
        _table(comparison),
        *_examples(comparison),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(parts)


def _finding(comparison: SystemComparison, failures: Sequence[str] | None) -> Iterator[str]:
    yield '<div class="finding">'
    for headline, *rest in wording.finding_in_parts(comparison):
        yield f"<p><strong>{escape(headline)}</strong> {escape(' '.join(rest))}</p>"
    if failures is not None:
        yield f"<p><b>The gate {'fails' if failures else 'passes'}.</b> {escape(' '.join(failures))}</p>"
    for line in (*wording.remarks(comparison), wording.method(comparison)):
        yield f'<p class="muted">{escape(line)}</p>'
    yield "</div>"


def _charts(charts: Sequence[AnswerChart]) -> str:
    figures = (
        f"<figure><figcaption><h3>{escape(title)}</h3><p>{escape(caption)}</p></figcaption>{svg}</figure>"
        for title, caption, svg in charts
    )
    return f'<div class="charts">{"".join(figures)}</div>'


def _table(comparison: SystemComparison) -> str:
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in ("Measure", *comparison.systems))
    rows = "".join(
        f'<tr><th scope="row">{label}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for label, cells in wording.table_rows(comparison)
    )
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
    return f'<div class="table" tabindex="0" role="group" aria-label="All figures">{table}</div>'


def _examples(comparison: SystemComparison) -> Iterator[str]:
    # The baseline's faults matter least.
    systems = sorted(comparison.worst, key=lambda name: name not in comparison.baselines)
    sections = [
        (f"The worst answers of {name}", [[(name, answer)] for answer in comparison.worst[name]])
        for name in systems
    ]
    sections[len(comparison.baselines) or len(sections) : 0] = [
        (
            f"Answers that got worse in {name}",
            [[(name, one.after), (one.baseline, one.before)] for one in found],
        )
        for name, found in comparison.setbacks.items()
    ]
    for section, (title, entries) in enumerate(sections):
        yield f"<h2>{escape(title)}</h2>" + "<p>There are none.</p>" * (not entries)
        for number, entry in enumerate(entries):
            figures = ", against ".join(_tally(answer) for _, answer in entry)
            yield f"<details{' open' * (number < OPEN_AT_FIRST)}><summary>{escape(entry[0][1].question)}"
            yield f'<span class="muted">{figures}</span></summary>'
            for side, (name, answer) in enumerate(entry):
                cites = bool(comparison.systems[name].citations)
                yield _answer(name, answer, f"p-{section}-{number}-{side}", cites)
            yield "</details>"


def _tally(answer: ScoredAnswer) -> str:
    counts = answer.score.counts
    if counts.is_refusal:
        return "a refusal"
    backed = f" ({counts.backed} by their citations)" * bool(counts.markers)
    return f"{counts.supported} of {counted(counts.statements, 'statement')} supported{backed}"


def _answer(system: str, answer: ScoredAnswer, anchor: str, cites: bool) -> str:
    names = [escape(passage.id or str(place)) for place, passage in enumerate(answer.passages, 1)]
    sentences = "".join(
        _sentence(sentence, score, names, anchor, cites)
        for sentence, score in zip(answer.text.sentences, answer.score.sentences, strict=True)
    )
    sentences = sentences or "<p>The answer is empty.</p>"
    marks: list[dict[str, str]] = [{} for _ in names]
    for score in answer.score.sentences:
        for support in score.ruling.citations:
            marks[support.source.document_id].setdefault(support.source.text, "<mark>")
        for conflict in score.ruling.conflicts:
            marks[conflict.source.document_id][conflict.source.text] = '<mark class="against">'
    passages = "".join(
        f'<div id="{anchor}-{place}">{_passage(names[place], passage, marks[place])}</div>'
        for place, passage in enumerate(answer.passages)
    )
    return (
        f'<div class="answer"><div><h3>{escape(system)}</h3>{sentences}</div>'
        f'<div><h3>Its passages</h3><div class="passages" tabindex="0" role="group" aria-label="Passages">'
        f"{passages or '<p>There are none.</p>'}</div></div></div>"
    )


def _sentence(
    sentence: CitedSentence, score: SentenceScore, names: Sequence[str], anchor: str, cites: bool
) -> str:
    ruling = score.ruling
    links = "".join(f' <a href="#{anchor}-{place}">[{names[place]}]</a>' for place in sentence.cited)
    said = ["Declines to answer." if score.declines else f"{ruling.verdict.replace('_', ' ').capitalize()}."]
    said.append(ruling.note)
    said += (f"{one.reason[:1].upper()}{one.reason[1:]}." for one in ruling.conflicts[:1])
    if ruling.verdict == "partly_supported" and (part := ruling.unsupported):
        said.append(f"No passage says “{sentence.text[part.start : part.end]}”.")
    if sentence.bad:
        said.append(
            f"It cites {listing([f'[{name}]' for name in sentence.bad], most=5)}: there is no such passage."
        )
    elif cites and ruling.verdict == "supported" and not score.backed:
        said.append("But not by what it cites." if sentence.cited else "But it cites nothing.")
    elif score.backed and ruling.verdict != "supported":
        said.append("What it cites, read alone, does support it.")
    if score.backed and (idle := score.citations - len(score.earned)):
        said.append(f"{counted(idle, 'citation adds', 'citations add')} nothing.")
    return (
        f'<div class="sentence is-{ruling.verdict}"><p>{escape(sentence.text)}{links}</p>'
        f'<p class="muted">{escape(" ".join(filter(None, said)))}</p></div>'
    )


def _passage(name: str, passage: RetrievedPassage, marks: dict[str, str]) -> str:
    title = escape(passage.title or passage.url)
    if passage.url.lower().startswith(("http://", "https://")):
        title = f'<a href="{escape(passage.url)}" rel="noreferrer">{title}</a>'
    text, pieces, done = passage.text[:LONGEST_PASSAGE], [], 0
    for start, quoted in sorted((text.find(quoted), quoted) for quoted in marks):
        if start >= done:
            pieces += [escape(text[done:start]), f"{marks[quoted]}{escape(quoted)}</mark>"]
            done = start + len(quoted)
    pieces.append(escape(text[done:]))
    if more := len(passage.text) - len(text):
        pieces.append(f"… ({counted(more, 'more character')})")
    return f"<p><b>[{name}]</b> {title} {escape(passage.date)}\n{''.join(pieces)}</p>"

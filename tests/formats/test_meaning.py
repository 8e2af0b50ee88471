"""The same sentence reads the same in every format that can say it."""

import pytest

from tests.formats.factories import mail, odt, rtf, run, sentences, slide, word
from wherefrom.reading.typography import in_font, subscript, superscript

UP, DOWN = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
ODT_STYLES = "".join(
    f'<style:style style:name="{name}" {parent}><style:text-properties {look}/></style:style>'
    for name, parent, look in [
        ("up", "", 'style:text-position="super 58%"'),
        ("down", "", 'style:text-position="-33% 58%"'),
        ("struck", "", 'style:text-line-through-style="solid"'),
        ("base", "", 'text:display="none"'),
        ("hidden", 'style:parent-style-name="base"', ""),
        ("symbol", "", 'style:font-name="Symbol"'),
    ]
)


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def shaped(text, look="", font=""):
    return f"<a:r><a:rPr {look}>{font}</a:rPr><a:t>{text}</a:t></a:r>"


PAGE = (
    "<p>Some 10<sup>6</sup> litres of H<sub>2</sub>O at <font face=Symbol>-</font>18 hit <s>40</s>14"
    " <span style='display: none'>big </span>farms."
)
SAME = {
    "a.html": PAGE,
    "styled.html": "<style>.a{vertical-align:super}span.b{vertical-align: sub}"
    " .c,.x{text-decoration:line-through}"
    "#d{display:none} .e{font-family:'Symbol'} @media print{.f{display:none}}</style><p class=f>Some 10"
    "<span class=a>6</span> litres of H<span class=b>2</span>O at <i class=e>-</i>18 hit <b class=c>40</b>14"
    " <b id=d>big</b><b hidden>old</b> farms.",
    "a.eml": mail("Some 106 litres.", PAGE).as_bytes(),
    "a.md": "Some 10<sup>6</sup> litres of H<sub>2</sub>O at −18 hit ~~40~~14 <!-- big --> farms.",
    "a.rtf": rtf(
        r"Some 10{\super 6} litres of H\sub 2\nosupersub O at {\f1 -}18 hit"
        r" \strike 40\strike0 14 {\v big }farms."
    ),
    "field.rtf": rtf(
        r'Some 10{\up6 6} litres of H{\dn4 2}O at {\field{\*\fldinst SYMBOL 45 \\f "Symbol"}'
        r"{\fldrslt\f1 -}}18 hit"
        r" {\deleted 40}14 {\*\annotation big }farms."
    ),
    "a.docx": word(
        "<w:p>"
        + (run("Some 10") + run("6", UP) + run(" litres of H") + run("2", DOWN) + run("O at "))
        + '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>'
        + (run("18 hit ") + run("40", "<w:dstrike/>") + run("14 ", '<w:strike w:val="0"/>'))
        + (run("big ", "<w:vanish/>") + run("farms."))
        + "</w:p>"
    ),
    "styled.docx": word(
        "<w:p>"
        + (run("Some 10") + run("6", '<w:rStyle w:val="b"/>') + run(" litres of H"))
        + (run("2", '<w:position w:val="-6"/>') + run("O at ") + run("-", '<w:rFonts w:ascii="Symbol"/>'))
        + f"{run('18 hit ')}<w:del>{run('40')}</w:del><w:ins>{run('14 ')}</w:ins>"
        + f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr></w:p><w:p>{run('farms.')}</w:p>"
        + f'<w:p><w:pPr><w:pStyle w:val="c"/></w:pPr>{run("Not so.")}</w:p>',
        styles=f'<w:style w:styleId="a"><w:rPr>{UP}</w:rPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
        '<w:style w:styleId="c"><w:basedOn w:val="c"/><w:rPr><w:vanish/></w:rPr></w:style>',
    ),
    "a.odt": odt(
        "<text:tracked-changes><text:p>Not so.</text:p></text:tracked-changes>"
        f"<text:p>Some 10{span('up', 6)} litres of H{span('down', 2)}O at "
        f"{span('symbol', '-')}18 hit<text:s/>"
        f"{span('struck', 40)}14 {span('hidden', 'big')}<office:annotation><text:p>Why?</text:p>"
        "</office:annotation> farms.</text:p>",
        ODT_STYLES,
    ),
    "a.pptx": slide(
        (shaped("Some 10") + shaped("6", 'baseline="30000"') + shaped(" litres of H"))
        + (shaped("2", 'baseline="-25000"') + shaped("O at \uf02d18 hit ", font='<a:sym typeface="Symbol"/>'))
        + (shaped("40", 'strike="sngStrike"') + shaped("14 farms."))
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_powers_symbols_and_struck_or_hidden_text(document, name):
    assert sentences(document(name, SAME[name])) == ["Some 10⁶ litres of H₂O at −18 hit 14 farms."]


def box(text, x):
    frame = f'<p:spPr><a:xfrm><a:off x="{x}" y="0"/><a:ext cx="100" cy="100"/></a:xfrm></p:spPr>'
    return f"<p:sp>{frame}<p:txBody><a:p>{shaped(text)}</a:p></p:txBody></p:sp>"


def styled(style):
    return f"<p>It rose.<div style='{style}'>Not so.</div>"


OUT_OF_SIGHT = {
    "note.rtf": rtf(r"It rose{\strike  a lot\chftn{\footnote\pard\plain Not so.}}."),
    "condition.odt": odt(
        '<text:p>It rose.</text:p><text:section text:display="condition" text:is-hidden="true">'
        "<text:p>Not so.</text:p></text:section>"
    ),
    "unfilled.pptx": slide(shaped("It rose.") + shaped("Not so.", font="<a:noFill/>")),
    "parked.pptx": slide("", box("It rose.", -50) + box("Not so.", -200) + box("Nor so.", 950)),
    "merged.pptx": slide(
        shaped("It rose."),
        f'<p:graphicFrame><a:tr><a:tc vMerge="1"><a:p>{shaped("Not so.")}</a:p></a:tc></a:tr>'
        "</p:graphicFrame>",
    ),
    "preview.eml": mail(html=styled("max-height: 0; overflow: hidden"), subject="").as_bytes(),
    "aside.html": styled("position: absolute; left: -9999px"),
    "clipped.html": styled("position: absolute; clip: rect(0, 0, 0, 0)"),
    "faded.html": styled("opacity: 0.0"),
    "padded.html": "<div style='height: 0; padding-bottom: 50%; overflow: hidden'>It rose.</div>",
}


@pytest.mark.parametrize("name", OUT_OF_SIGHT)
def test_only_what_is_in_sight_is_stored(document, name):
    assert document(name, OUT_OF_SIGHT[name]).text == "It rose."


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Some 10<span style='position: relative; top: -.5em'>6</span> t.", "Some 10⁶ t."),
        ("Some 10<span style='vertical-align: text-top'>6</span> t.", "Some 10⁶ t."),
        ("Some <span style='vertical-align: top'>6</span> t.", "Some 6 t."),
        ("<b>It <i>rose</i> to 5.</b><span><sup>2</sup></span>", "It rose to 5.[2]"),
    ],
)
def test_other_ways_to_raise_a_number_on_a_page(document, html, text):
    assert document("a.html", f"<p>{html}").text == text


NOTES = {
    "a.docx": word(
        f'<w:p>{run("It rose to 12")}<w:r><w:footnoteReference w:id="7"/></w:r>{run(" on Friday.")}'
        '<w:del><w:r><w:footnoteReference w:id="8"/></w:r></w:del></w:p>',
        footnotes="".join(
            f'<w:footnote w:id="{key}"><w:p><w:r><w:footnoteRef/></w:r>{run(text)}</w:p></w:footnote>'
            for key, text in {7: " Police count.", 8: "Withdrawn."}.items()
        ),
    ),
    "a.odt": odt(
        "<text:p>It rose to 12<text:note><text:note-citation>1</text:note-citation><text:note-body>"
        "<text:p>Police count.</text:p></text:note-body></text:note> on Friday.</text:p>"
    ),
    "a.rtf": rtf(
        r"It rose to 12{\super\chftn{\*\footnote\pard\plain{\super\chftn} Police count.}} on Friday."
    ),
    "a.html": '<p>It rose to 12<sup><a href="#n">1</a></sup> on Friday.<p id=n>[1] Police count.',
    "b.html": '<p>It rose to 12<a role="doc-noteref" href="#n">1</a> on Friday.<p id=n>[1] Police count.',
}


@pytest.mark.parametrize("name", NOTES)
def test_a_note_mark_never_joins_a_number(document, name):
    assert document(name, NOTES[name]).text == "It rose to 12[1] on Friday.\n\n[1] Police count."


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


OFFICE_MATH = (
    f"<m:oMath>{math('y=2')}<m:f><m:num>{math('1')}</m:num><m:den>{math('a+b')}</m:den></m:f>{math('+')}<m:rad>"
    f"<m:e><m:sSup><m:e>{math('x')}</m:e><m:sup>{math('2')}</m:sup></m:sSup></m:e></m:rad></m:oMath>"
)
MATHML = (
    "<math><semantics><mrow><mi>y</mi><mo>=</mo><mn>2</mn><mfrac><mn>1</mn><mi>a+b</mi></mfrac><mo>+</mo>"
    "<msqrt><msup><mi>x</mi><mn>2</mn></msup></msqrt></mrow><annotation>y=2</annotation></semantics></math>"
)
EQUATIONS = {
    "a.docx": word(f"<w:p>{run('So ')}{OFFICE_MATH}{run(' holds.')}</w:p>"),
    "a.pptx": slide(f"{shaped('So ')}<a:m>{OFFICE_MATH}</a:m>{shaped(' holds.')}"),
    "a.html": f"<p>So {MATHML}<span class=katex-html>y21</span> holds.",
    "a.odt": odt(
        '<text:p>So <draw:frame><draw:object x:href="./O 1"/></draw:frame> holds.</text:p>',
        **{"O 1/content.xml": MATHML},
    ),
    "a.rtf": rtf(
        r"So {\mmath{\*\moMath{\mr y=2}{\mf{\mfPr{\mctrlPr\i}}{\mnum{\mr 1}}"
        r"{\mden{\i{\mr\mscr0 a+b}}}}{\mr +}"
        r"{\mrad{\me{\msSup{\me{\mr x}}{\msup{\mr 2}}}}}}{\mmathPict{\pict 00}}} holds."
    ),
}


@pytest.mark.parametrize("name", EQUATIONS)
def test_an_equation_leaves_readable_text(document, name):
    assert document(name, EQUATIONS[name]).text == "So y=2 1/(a+b)+√x² holds."


@pytest.mark.parametrize(
    ("before", "raised", "written"),
    [
        *[
            ("10", "-3", "⁻³"),
            ("m", "2", "²"),
            ("21", "st", "st"),
            ("x", "a+b", "^(a+b)"),
            ("Acme", "®", "®"),
        ],
        *[("summer.", "4", "[4]"), ("12", "3,4", "[3,4]"), ("10", "2.5", "^(2.5)"), ("12", "[3]", "[3]")],
    ],
)
def test_raised_text(before, raised, written):
    assert superscript(raised, before) == written


def test_lowered_text_and_symbol_fonts():
    assert [subscript("2"), subscript("max")] == ["₂", "_(max)"]
    assert in_font("\uf06dg \uf0b3", "Calibri") == "μg ≥"
    assert in_font("\uf0fc", "Wingdings") == "✓"
    assert in_font("m-", "Segoe UI Symbol") == "m-"


def test_markdown_code_and_tildes_stay_as_written(document):
    text = "About ~5 or ~~ 6.\n\n`a~~b~~c`\n\n```\n<!-- kept --> x<sup>2</sup>\n```"
    assert document("a.md", text).text == text

from html import escape, unescape

import pytest
from whole_pages import between, paper

from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.page import Document, build_page

MATHML = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"
ANNOTATED = MATHML.replace("</math>", '<annotation encoding="application/x-tex">x^2</annotation></math>')
PREAMBLE = r"\documentclass[12pt]{minimal} \usepackage{amsmath} \begin{document}$$x^2$$\end{document}"
INLINE = {
    "MathML": (MATHML, "x²", "x^{2}"),
    "prefixed MathML": (
        "<mml:math><mml:mi>a</mml:mi><mml:mspace/><mml:mo>=</mml:mo><mml:mn>1</mml:mn></mml:math>",
        "a=1",
        "a = 1",
    ),
    "LaTeXML": (MATHML.replace("<math", '<math alttext="x^2"'), "x²", "x^2"),
    "KaTeX": (
        f"<span class=katex><span class=katex-mathml>{ANNOTATED}</span><span aria-hidden=true>x2</span></span>",
        "x²",
        "x^2",
    ),
    "MathJax 2": (
        "<span class=MathJax_Preview></span><span class=MathJax>"
        f'<nobr aria-hidden=true>x2</nobr>{MATHML}</span><script type="math/tex">x^2</script>',
        "x²",
        "x^2",
    ),
    "MathJax 2, not run": (
        r'<span class=MathJax_Preview>\alpha</span><script type="math/tex">\alpha</script>',
        r"$\alpha$",
        r"\alpha",
    ),
    "MathJax 3": (
        "<mjx-container><mjx-math aria-hidden=true><mjx-c class=mjx-c1D465></mjx-c></mjx-math>"
        f"<mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>",
        "x²",
        "x^{2}",
    ),
    "HTML and hidden MathML": (f"<span><i>x</i><sup>2</sup></span><span hidden>{MATHML}</span>", "x²", "x^{2}"),
    "Pandoc": (r'<span class="math inline">\(x^2\)</span>', "x^2", "x^2"),
    "Pandoc for KaTeX": ('<span class="math inline">x^2</span>', "x^2", "x^2"),
    "delimiters": (r"\( x_i^2 \)", "x_i^2", "x_i^2"),
    "dollars": (r"$\beta z$", r"$\beta z$", r"\beta z"),
    "JATS alternatives": (f"<span class=tex-math>{PREAMBLE}</span>{MATHML}", "x²", "x^2"),
    "JATS preamble": (f"<span>{PREAMBLE}</span>", "x^2", "x^2"),
    "picture": (r'<img src=/a.png alt="\sqrt{g}">', r"$\sqrt{g}$", r"\sqrt{g}"),
    "picture of one letter": ('<img class=latex src=/a.png alt="L">', "L", "L"),
    "hidden MathML and picture": (
        rf'<span hidden>{MATHML}</span><img class=tex src=/a.png alt="{{\displaystyle x^2}}">',
        "x²",
        "x^2",
    ),
}


@pytest.mark.parametrize(("markup", "text", "tex"), INLINE.values(), ids=INLINE)
def test_a_formula_stands_once(markup, text, tex):
    assert between(f"<p class=text>So {markup} holds.</p>", "text") == f"So {text} holds."
    assert between(f"<p class=text>So {markup} holds.</p>") == f"So ${tex}$ holds."


@pytest.mark.parametrize(
    "markup",
    [
        '<div class=disp-formula><math display=block alttext="a=b"><mi>a</mi><mo>=</mo><mi>b</mi></math>'
        "<span>(1)</span></div>",
        "<div><div>$$a=b$$</div><div>(1)</div></div>",
        r"<p>\[a=b\] (1)</p>",
        '<table class=ltx_equation><tr><td></td><td><math alttext="a=b"><mi>a=b</mi></math></td><td>(1)</td>'
        "</tr></table>",
        '<div><div class=MathJax_Display>a=b</div><script type="math/tex; mode=display">a=b</script> (1)</div>',
    ],
)
def test_a_displayed_formula_is_kept_with_its_number(markup):
    assert between(markup, "text").split() == ["a=b", "(1)"]
    assert between(markup) == "$$a=b$$ (1)"


def test_a_displayed_formula_parts_its_paragraph():
    assert between(r"<p class=text>We have \[a=b,\] as before.</p>") == "We have\n\n$$a=b,$$\n\nas before."


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<mi>sin</mi><mo>(</mo><mi>θ</mi><mo>)</mo>", r"\sin ( \theta )"),
        ("<mtext>if a_b </mtext><mn>5</mn><mo>%</mo>", r"\text{if a\_b } 5 \%"),
        (
            "<mtable><mtr><mtd><mi>a</mi></mtd><mtd><mi>b</mi></mtd></mtr></mtable>",
            r"\begin{matrix} a & b \end{matrix}",
        ),
    ],
)
def test_mathml_becomes_tex(mathml, tex):
    assert between(f"<p class=text>So <math>{mathml}</math> holds.</p>") == f"So ${tex}$ holds."


def test_what_cannot_be_tex_stays_text_or_a_picture():
    assert between("<p class=text>So <math><msub><mi>a</mi></msub></math> holds.</p>") == "So a holds."
    picture = '<p class=text>So <span class=inline-formula><img src=/e1.gif alt="equation image"></span> holds.</p>'
    assert between(picture) == "So ![equation image](https://journal.example/e1.gif) holds."
    assert between(picture, "text") == "So holds."


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 or $10.",
        "From $5-$10, or US$3/US$4.",
        "Set $HOME and $PATH.",
        "Rated $$ or $$$.",
        r"See C:\temp\new.",
        "Pay 5$ or 6$.",
    ],
)
def test_prices_and_paths_are_no_formulas(text):
    assert between(f"<p class=text>{text}</p>", "text") == text


def test_short_fields_hold_no_source_markup():
    article = paper(
        title=r"The $\alpha$-decay of \(^{238}\mathrm{U}\)",
        abstract=rf"Rates of $10^{{-3}} \pm 5\%$ follow {PREAMBLE}, at $5 a run.",
    )
    assert article.title == "The α-decay of ²³⁸U"
    assert article.abstract == "Rates of 10⁻³ ± 5% follow x², at $5 a run."


PREFIXED = MATHML.replace("<", "<mml:").replace("<mml:/", "</mml:")


@pytest.mark.parametrize(
    "source",
    [
        MATHML,
        escape(MATHML),
        f"<inline-formula><alternatives><tex-math>{PREAMBLE}</tex-math>{PREFIXED}</alternatives></inline-formula>",
        r"\textbf{x²}",
        "$x^{2}$",
    ],
)
def test_an_abstract_holds_no_source_markup_wherever_it_is_read(source):
    text = f"The length goes as {source} at all flows."
    page = build_page(Document(html=f'<meta name=citation_abstract content="{escape(text)}">'))
    stated = Metadata(page).first("citation_abstract")
    for abstract in (stated, unescape(text)):
        assert paper(abstract=abstract).abstract == "The length goes as x² at all flows."

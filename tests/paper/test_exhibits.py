"""Figures, tables, code and notes in the Markdown."""

import pytest
from whole_pages import CLOSING, OPENING, between, paper

PICTURE = "![](https://journal.example/f1.png)"
CAPTION = "Figure 1. The stations at low water."
GRID = "<table><tr><th>Site<th>Depth<tr><td>Aust<td>3<tr><td>Weir<td>5</table>"
ROWS = "| Site | Depth |\n| --- | --- |\n| Aust | 3 |\n| Weir | 5 |"
FIGURES = {
    "figure": f"<figure><img src=/f1.png><figcaption>{CAPTION}</figcaption></figure>",
    "JATS": "<div class=fig><div class=label>Figure 1.</div><a href=/f1><img src=/f1.png></a><div class=caption>"
    "<p>The stations at low water.</p></div><ul><li><a href=/f1.ppt>Download slide</a><li>Open in new tab</ul></div>",
    "heading as caption": f"<div class=figure><h3>{CAPTION}</h3><img src=/f1.png><p>DOI: 10.5555/s.g001</p></div>",
    "WordPress": "<div class=wp-caption><a href=/big.png><img src=/f1.png></a>"
    f"<p class=wp-caption-text>{CAPTION}</p></div>",
    "paragraphs": f"<p><img src=/f1.png></p><p class=text>{CAPTION}</p>",
    "layout table": f"<table><tr><td><img src=/f1.png><tr><td>{CAPTION}</table>",
    "lazy": f"<figure><img src='data:image/gif;base64,R0' data-src=/f1.png><noscript><img src=/f1.png></noscript>"
    f"<figcaption>{CAPTION}</figcaption></figure>",
    "srcset": f"<figure><picture><source srcset='/s.png 300w, /f1.png 900w'><img src=/placeholder.png></picture>"
    f"<figcaption>{CAPTION}</figcaption></figure>",
    "icons": f"<figure><img src=/f1.png><button><img src=/z.png width=16></button><img src=/icons/ppt.gif>"
    f"<figcaption>{CAPTION}</figcaption></figure>",
    "copy in a viewer": f"<figure><img src=/f1.png><figcaption>{CAPTION}</figcaption></figure>"
    f"<div hidden class=fig-modal><img src=/f1-large.png><p>{CAPTION}</p></div>",
}


@pytest.mark.parametrize("markup", FIGURES.values(), ids=FIGURES)
def test_a_figure_is_its_picture_and_its_caption(markup):
    assert between(markup) == f"{PICTURE}\n\n{CAPTION}"


@pytest.mark.parametrize(
    "markup",
    [
        "<figure><img src=/f1.png><figcaption>Low water at Aust.</figcaption></figure>",
        "<div class=x7><img src=/f1.png><span>Low water at Aust.</span></div>",
    ],
)
def test_a_caption_needs_no_number(markup):
    assert between(markup) == f"{PICTURE}\n\nLow water at Aust."
    assert between(markup, "text") == ""


@pytest.mark.parametrize(
    "markup",
    [
        "<div class=ad-slot><img src=/boats.png></div>",
        "<div><a href=/other-story><img src=/other.png></a></div>",
        "<aside><figure><img src=/other.png><figcaption>Read next: ferries</figcaption></figure></aside>",
        "<div><img src=/other.png><h3><a href=/other-story>Ten towpath walks</a></h3></div>",
        "<p><img src=/t.gif width=1 height=1><img class=emoji src=/1f600.svg></p>",
        "<p><img src='javascript:go()'></p>",
        "<table><tr><td><a href=/1>Previous story</a><td><a href=/2>Next story</a><tr><td>"
        "<a href=/>Home</a><td><a href=/t>Top</a></table>",
    ],
)
def test_adverts_teasers_and_icons_are_left_out(markup):
    assert between(markup) == ""


@pytest.mark.parametrize("drawing", ["<svg></svg>", "<img src='data:image/png;base64,iV'>"])
def test_a_caption_stays_without_its_picture(drawing):
    assert between(f"<figure>{drawing}<figcaption>Low water at Aust.</figcaption></figure>") == "Low water at Aust."


def test_a_thumbnail_is_a_copy_and_a_supplement_is_not():
    figure = "<figure><img src=/{}.png><figcaption>Figure 1{}</figcaption></figure>".format
    markup = figure("f1", "") + figure("big", ". Aust.") + "".join(figure(n, f"—figure supplement {n}") for n in (1, 2))
    assert between(markup).startswith(f"{PICTURE}\n\nFigure 1. Aust.")
    assert between(markup).count("![") == 3


def test_addresses_follow_the_base_element():
    assert between("<p><img src='f 1.png' alt='A [map]'></p>", head="<base href=//cdn.example/a/>") == (
        r"![A \[map\]](https://cdn.example/a/f%201.png)"
    )


def test_a_figure_that_is_kept_apart_comes_after_its_first_mention():
    body = paper("<p class=text>See Fig. 1A for a map.</p>", after=FIGURES["figure"], body_format="markdown").body
    assert body == f"{OPENING}\n\nSee Fig. 1A for a map.\n\n{PICTURE}\n\n{CAPTION}\n\n{CLOSING}"


def test_a_sentence_about_a_table_is_no_caption():
    assert between("<p class=text>Table 1 shows the <b>depths</b>.</p>") == "Table 1 shows the **depths**."


TABLES = {
    "caption": GRID.replace("<table>", "<table><caption>Table 1. Depths.</caption>") + "<p>* In metres.</p>",
    "JATS": f"<div class=table-wrap><div class=label>Table 1.</div><div class=caption>Depths.</div>{GRID}"
    "<div class=table-wrap-foot>* In metres.</div><a href=/t1>Open in a new tab</a></div>",
    "copy in a viewer": f"<div class=table-wrap><p>Table 1. Depths.</p>{GRID}<div class=modal>{GRID}</div>"
    "<p>* In metres.</p></div>",
    "paragraphs": f"<p><b>Table 1.</b> Depths.</p>{GRID}<p>* In metres.</p>",
}


@pytest.mark.parametrize("markup", TABLES.values(), ids=TABLES)
def test_a_table_has_its_caption_and_notes(markup):
    assert between(markup) == f"Table 1. Depths.\n\n{ROWS}\n\n\\* In metres."
    assert between(markup, "text") == ""


def test_a_table_without_a_caption_is_part_of_the_text_too():
    assert between(GRID) == ROWS
    assert between(GRID, "text") == "Site\tDepth\nAust\t3\nWeir\t5"


def test_spans_keep_each_cell_under_its_heading():
    table = (
        "<table><thead><tr><th rowspan=2>Site<th colspan=2>Salinity<tr><th>Top<th>Bed<tbody>"
        "<tr><td rowspan=0>Aust<td>1<td rowspan=2>9<tr><td>2<tr><td colspan=2>dry<tbody><tr><td>Weir<td><td>4</table>"
    )
    assert between(table).splitlines() == [
        "| Site | Salinity Top | Salinity Bed |",
        "| --- | --- | --- |",
        "| Aust | 1 | 9 |",
        "| Aust | 2 |  |",
        "| Aust | dry |  |",
        "| Weir |  | 4 |",
    ]


def test_a_cell_stays_on_its_line():
    cells = r"<td><ul><li>oak<li>elm</ul><td>hot<br>cold<td><code>a|b</code> \(|x|\)"
    row = between(f"<table><tr><th>A<th>B<th>C<tr>{cells}</table>").splitlines()[-1]
    assert row == r"| oak; elm | hot cold | a\|b $\vert x\vert$ |"


def test_huge_spans_cost_no_more_than_their_cells():
    rows = "<tr><td colspan=9999 rowspan=9999>a<td>b" * 300
    assert len(between(f"<table><tr><th>A<th>B{rows}</table>")) < 300_000


def test_a_layout_table_is_no_table():
    markup = f"<table><tr><td>Menu<td><h2>Tides</h2><p class=text>High water.</p><tr><td>Links<td>{GRID}</table>"
    assert between(markup).endswith(f"High water.\n\n{ROWS}")
    assert between(markup).count("---") == 2


CODE = {
    "class": ('<pre><code class="language-python">if x:\n    y()</code></pre>', "python"),
    "Pandoc": ('<pre class="sourceCode r"><code>if x:\n    y()</code></pre>', "r"),
    "Sphinx": (
        '<div class="highlight-c"><div class=highlight><pre><span class=linenos>1</span>if x:\n'
        "<span class=linenos>2</span>    y()</pre></div></div>",
        "c",
    ),
    "gutter": (
        '<figure class="highlight js"><table><tr><td class=gutter><pre>1<br>2</pre><td><pre>if x:'
        "<br>    y()</pre></table></figure>",
        "js",
    ),
    "nameless gutter": ("<table><tr><td><pre>1\n2</pre><td><pre>if x:\n    y()</pre></table>", ""),
    "row for each line": (
        "<table class=js-file-line-container>\n <tr>\n <td class=blob-num>1</td>\n <td>if x:"
        "</td>\n </tr>\n <tr>\n <td class=blob-num>2</td>\n <td>    y()</td></tr></table>",
        "",
    ),
    "white-space": ('<div style="white-space: pre"><div>if x:</div><div>    y()</div></div>', ""),
    "code element": ("<div><code>if x:\n    y()</code></div>", ""),
}


@pytest.mark.parametrize(("markup", "language"), CODE.values(), ids=CODE)
def test_code_has_its_lines_and_language_but_no_numbers(markup, language):
    assert between(markup) == f"```{language}\nif x:\n    y()\n```"


def test_wrapped_prose_is_no_code():
    assert (
        between('<p class=text style="white-space: pre-wrap">One line,\nand another.</p>') == "One line, and another."
    )


@pytest.mark.parametrize(
    "note",
    [
        "<label class='margin-toggle sidenote-number'></label><input type=checkbox><span class=sidenote>{}</span>",
        "<span class=ltx_note><span class=ltx_note_outer>{}</span></span>",
        "<span class=footnote><div>{}</div></span>",
    ],
)
def test_a_note_follows_its_paragraph(note):
    markup = f"<div class=text>Soak it in rain{note.format('Tap water works too.')} for a week.</div>"
    assert between(markup) == "Soak it in rain for a week.\n\n> Tap water works too."
    assert between(markup, "text") == "Soak it in rain for a week.\n\nTap water works too."


def test_a_pop_up_is_left_out_and_footnotes_close_the_article():
    markup = (
        "<p class=text>Salt<sup class=footnote>1</sup><span class=tooltip-content>Marsh 1998, p. 4</span> sinks.</p>"
    )
    notes = "<section class=footnotes><ol><li>In still water. <a href=#r1>↩</a></ol></section>"
    body = paper(markup, after=notes, body_format="markdown").body
    assert body == f"{OPENING}\n\nSalt¹ sinks.\n\n{CLOSING}\n\n1. In still water."


def test_headings_keep_their_levels_also_when_linked():
    markup = "<h2><a href=#m>Methods</a></h2><h3>Boats <a href=#b>¶</a></h3>"
    assert between(markup) == "## Methods\n\n### Boats"


@pytest.mark.parametrize("line", ["<p><b>{}</b></p>", "<div class=section-title>{}</div>", "<p class=text>{}</p>"])
def test_lines_stand_in_for_headings_that_a_page_lacks(line):
    text = f"<p class=text>{OPENING}</p>"
    markup = line.format("2. Methods") + line.format("2.1 Boats") + text
    assert between(markup) == f"## 2. Methods\n\n### 2.1 Boats\n\n{OPENING}"


def test_a_numbered_section_opens_with_its_heading():
    markup = f"<div id=sec2>Methods<div id=sec2-1><span>Boats</span><p class=text>{OPENING}</p></div></div>"
    assert between(markup) == f"## Methods\n\n### Boats\n\n{OPENING}"


def test_lists_and_quotes_nest():
    markup = (
        "<div class=text><ol><li>One<ul><li>inner</ul><li>Two<pre>x</pre></ol><blockquote><p>A<p>B</blockquote></div>"
    )
    assert between(markup) == "1. One\n   - inner\n2. Two\n\n   ```\n   x\n   ```\n\n> A\n>\n> B"

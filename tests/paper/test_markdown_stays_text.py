"""Whatever a page's text holds, a real Markdown parser finds no HTML in what is written."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whole_pages import PARSERS, between, paper

from scrapy_webextract.core.text.markdown import escaped_line

seeded = settings(derandomize=True, max_examples=400, database=None, deadline=None)
TAG = "<img src=x onerror=go()>"
SIGNS = [*"`|\\$*_[]()<>!#-=~&:a1 \n\t\u200b", "``", "```", "$$", "\\(", "\\)", "](", "1. ", "lt;", "<!--", "    "]
TEXTS = st.lists(st.sampled_from([*SIGNS, TAG, TAG, TAG, "[a](javascript:go)"]), min_size=1, max_size=5).map("".join)
LEAVES = st.builds(
    str.format,
    st.sampled_from(
        [
            "{0}",
            "{0}",
            "<code>{0}</code>",
            "<code>{0}</code>",
            '<script type="math/tex">{1}</script>',
            "{0}<br>",
            '<math alttext="\\a{0}"><mi>x</mi></math>',
            "<math><mtext>{0}</mtext><mo>{0}</mo></math>",
            '<img src="/{0}.png" alt="{0}">',
            '<a href="/{0}">a</a>',
            '<pre class="language-{0}">{0}</pre>',
        ]
    ),
    TEXTS.map(escape),
    TEXTS,
)
AROUND = [
    "{}",
    "<b>{}</b>",
    "<i>{}</i>",
    "<a href=/a>{}</a>",
    "<code>{}</code>",
    "<sup>{}</sup>",
    "<p>{}</p>",
    "<h2>{}</h2>",
    "<ol><li>{}<li>b</ol>",
    "<ul><li>{}</ul>",
    "<blockquote>{}</blockquote>",
    "a<span class=sidenote>A long note {}</span>",
    "<table><tr><th>a<th>b<tr><td>{}<td>c</table>",
    "<figure><img src=/f.png><figcaption>{}</figcaption></figure>",
]
MARKUP = st.recursive(
    LEAVES,
    lambda inner: st.builds(str.format, st.sampled_from(AROUND), st.lists(inner, max_size=4).map("".join)),
    max_leaves=10,
)


def assert_inert(markdown):
    for parser in PARSERS:
        tokens = [one for token in parser.parse(markdown) for one in (token, *(token.children or ()))]
        assert [token.content for token in tokens if token.type.startswith("html")] == [], markdown
        addresses = [token.attrs.get("href") or token.attrs.get("src") for token in tokens if token.tag in ("a", "img")]
        assert all(one.startswith("https://") for one in addresses if one), markdown


@seeded
@given(st.lists(MARKUP, min_size=1, max_size=4))
def test_no_markup_lets_html_through(parts):
    assert_inert(paper(f"<div class=text>{''.join(parts)}</div>", body_format="markdown").body)


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>a<th>b<tr><td><code>|{}</code><td>c</table>",
        "<p><code>a</code><b><code>{}</code></b></p>",
        "<p><code>`</code>\u200b<code>{}</code></p>",
        "<p>\\(a{}\\)</p>",
        "<p>1\\(a\\)1<code>${}</code></p>",
        "<ol><li>a<ol><li>b</ol><li><pre>{}</pre></ol>",
    ],
)
def test_known_ways_through_are_closed(markup):
    markdown = between(f"<div class=text>{markup.format(escape(TAG))}</div>")
    assert "onerror" in markdown
    assert_inert(markdown)


@seeded
@given(TEXTS)
def test_an_escaped_line_reads_as_it_was(text):
    words = " ".join(text.replace("\u200b", "").split())
    for parser in PARSERS if words else ():
        for opening in ("", "# ", "- "):
            [line] = [token for token in parser.parse(opening + escaped_line(text)) if token.type == "inline"]
            assert [(token.type, token.content) for token in line.children] == [("text", words)]


@pytest.mark.parametrize(
    ("markup", "html"),
    [
        ("<b>Note:</b>this", "<strong>Note</strong>:this"),
        ("a<i>(b)</i>c", "a(<em>b</em>)c"),
        ("<b>a</b><i>b</i> <i>*</i>", "<strong>a</strong>b *"),
        ("Look!<a href=/x>here</a>", 'Look!<a href="https://journal.example/x">here</a>'),
        ("<a href='javascript:go()'>here</a>", "here"),
    ],
)
def test_emphasis_and_links_leave_no_stray_marks(markup, html):
    assert PARSERS[0].renderInline(between(f"<p class=text>{markup}</p>")) == html

import codecs
import gc
import json
import subprocess
import sys
from dataclasses import asdict

import pytest
from articles import PARAGRAPHS, paper, story
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract import extract
from scrapy_webextract.core.page import limits

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)
TEXTS = {
    "gbk": ("zh", "作者：林晓雯", "港务局周二投票决定更换平转桥，该桥自春季以来已经发生九次故障，渔船多次在港外等候。"),
    "shift_jis": (
        "ja",
        "著者：山田 花子",
        "港湾委員会は火曜日、春から九回も故障している旋回橋を架け替えることを決めました。",
    ),
    "windows-1252": (
        "fr",
        "Par Élise Marot",
        "Le conseil du port a voté « à l’unanimité » pour un pont qui coûte 9 €.",
    ),
}


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize("encoding", TEXTS)
def test_legacy_encodings_give_the_same_fields(encoding, declared):
    language, byline, sentence = TEXTS[encoding]
    head = f'<meta charset="{encoding}">' * declared
    html = story(byline, paragraphs=[sentence * 2, sentence * 3], language=language, head=head).replace("©", "")
    assert extract(html.encode(encoding)) == extract(html)
    assert sentence in extract(html).body


@pytest.mark.parametrize(
    "save",
    [
        lambda html: codecs.BOM_UTF8 + html.encode(),
        lambda html: codecs.BOM_UTF16_LE + html.encode("utf-16-le"),
        lambda html: codecs.BOM_UTF16_BE + html.encode("utf-16-be"),
        lambda html: "\ufeff" + html,
        lambda html: '<?xml version="1.0" encoding="UTF-8"?>\r\n' + html,
        lambda html: html.replace("<h1>", "<h1>\0").replace("Quill", "Qu\0ill"),
        lambda html: html.replace("</p>", "").replace("</html>", ""),
        lambda html: html.replace("<head>", '<head><script type="application/ld+json">{"a": [}</script>'),
    ],
)
def test_other_ways_to_save_a_page_give_the_same_fields(save):
    html = story("By Zoë Quill")
    assert extract(save(html)) == extract(html)


@pytest.mark.parametrize("html", ["", " \n", b"", b"\0\0", "<", "<!-- -->", "<html></html>"])
def test_an_empty_page_is_no_article(html):
    assert extract(html).status == "not_article"


def test_half_a_surrogate_pair_never_reaches_a_field():
    data = '{"@type": "ScholarlyArticle", "headline": "Dunes \\ud83d", "publisher": {"name": "Quay \\ud83d Press"}}'
    article = extract(paper(head=f'<script type="application/ld+json">{data}</script>'))
    assert b"Quay Press" in json.dumps(asdict(article), ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("limit", "word"), [("MAX_BYTES", "bytes"), ("MAX_NODES", "elements"), ("MAX_DEPTH", "nested")]
)
def test_a_page_past_a_limit_is_refused_whole(monkeypatch, limit, word):
    monkeypatch.setattr(limits, limit, 5)
    article = extract(story())
    assert (article.status, article.body) == ("failed", None)
    assert word in article.reason


def test_text_deep_down_and_far_along_is_not_lost():
    paragraphs = [f"{PARAGRAPHS[n % 4]} That was item {n}." for n in range(2000)]
    html = story(paragraphs=["<div>" * 1900, *paragraphs, "</div>" * 1900])
    assert extract(html).body == "\n\n".join(paragraphs)
    assert extract("<div>" * 100_000).status == "failed"


@pytest.mark.parametrize("tagged", [True, False])
def test_three_thousand_authors(tagged):
    syllables = ["ka", "lo", "mi", "ner", "sa", "tu", "vin", "dor", "bel", "ri", "gan", "zo", "pe", "hal", "wu"]
    families = [(a + b + c).title() for a in syllables for b in syllables for c in syllables][:3000]
    names = [f"{'ABCDEFG'[n % 7]}. {family}" for n, family in enumerate(families)]
    head = "".join(f'<meta name="citation_author" content="{name}">' for name in names) * tagged
    byline = ", ".join(f'<a href="/author/{n}">{name}</a><sup>1</sup>' for n, name in enumerate(names))
    assert extract(paper(byline, head=head)).author == names


FRAGMENTS = st.sampled_from([
    "<p>", "</p>", "<h1>", "</h1>", "<h2>", "<table><tr><td>", "<td>", "</table>", "<sup>", "</sup>", "<sub>", "<br>",
    "<a href=x>", "</a>", "<pre>", "<li>", "<math><msup>", "<nav>", "<b>", "<span class=author>", "<time datetime=0>",
    "Abstract", "Keywords:", "By ", "Title:", "Ada Quill", "Quill, A.", ", ", "; ", " and ", "2021", "4 March 2021",
    "31/02/21", "记者", "（林晓雯）", "。", "©", "\xa0", "\u200b", "*", "doi:10.5555/x", "References", PARAGRAPHS[0],
])  # fmt: skip
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=12) | FRAGMENTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "@id", "@type"]), inner),
    max_leaves=6,
)
KEYS = ["headline", "author", "datePublished", "description", "publisher", "isPartOf", "keywords", "@graph", "sameAs"]
TAGS = ["citation_title", "citation_author", "citation_date", "dc.creator", "author", "description", "citation_doi"]


def assert_well_formed(article):
    assert article.status in ("ok", "not_article", "blocked")
    assert all(0 <= value <= 1 for value in article.confidence.values())
    assert all(name.strip() for name in article.author)
    assert "" not in (article.title, article.date, article.abstract, article.body)
    json.dumps(asdict(article), ensure_ascii=False).encode()


@seeded
@given(st.lists(FRAGMENTS | st.text(max_size=5), max_size=40), st.sampled_from(["text", "markdown"]))
def test_any_markup_gives_a_well_formed_article(fragments, body_format):
    assert_well_formed(extract("".join(fragments), body_format=body_format, assume_article=True))


@seeded
@given(
    st.dictionaries(st.sampled_from(KEYS), VALUES),
    st.lists(st.tuples(st.sampled_from(TAGS), FRAGMENTS | st.text(max_size=20)), max_size=5),
    st.none() | st.text(max_size=10).map("http://[".__add__),
)
def test_any_metadata_gives_a_well_formed_article(work, tags, url):
    head = f'<script type="application/ld+json">{json.dumps({"@type": "ScholarlyArticle", **work})}</script>'
    head += "".join(f'<meta name="{name}" content="{content}">' for name, content in tags)
    assert_well_formed(extract(paper(head=head), url=url))


def test_extraction_leaves_the_collector_as_it_was_and_little_for_it_to_do():
    html = story(paragraphs=PARAGRAPHS * 200)
    extract(html)
    gc.collect()
    extract(html)
    assert gc.isenabled()
    assert gc.collect() < 100


def test_the_core_imports_neither_scrapy_nor_playwright():
    code = (
        "import sys, scrapy_webextract as w; w.extract(sys.argv[1]); print({'scrapy', 'playwright'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code, paper()], text=True) == "set()\n"

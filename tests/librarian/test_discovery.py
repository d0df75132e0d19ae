"""Which links of a page, feed or sitemap lead to articles."""

import gzip
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parsel import Selector

from scrapy_webextract import Article
from scrapy_webextract.core.page import LimitError
from scrapy_webextract.core.text.page_titles import is_issue
from scrapy_webextract.spiders import discovery
from scrapy_webextract.spiders.discovery import links_in_html
from scrapy_webextract.spiders.feeds import links_in_feed
from scrapy_webextract.spiders.links import same_site
from scrapy_webextract.spiders.listings import may_be_front_page

SITE, RESOLVER = "https://journal.example", "https://doi.org/"
TITLE = "Tides move the mud of flat"


def short(addresses):
    return [address.doi or address.url.removeprefix(SITE) for address in addresses]


def links(body, is_input=True, path="/toc"):
    return links_in_html(Selector(f"<html><body>{body}</body></html>").root, SITE + path, RESOLVER, is_input)


@pytest.mark.parametrize(
    "entry",
    [
        '<li><a href="/a/{n}">{title} {n}</a> <a href="/abs/{n}">Abstract</a> <a href="/a/{n}.pdf">PDF</a></li>',
        '<li><a href="/a/{n}#top">{title} {n}</a> <a href="https://doi.org/10.5555/{n}">DOI</a></li>',
        '<tr><td>{title} {n}</td><td><a href="/a/{n}">Abstract</a> <a href="/download/{n}">Get it</a></td></tr>',
        '<div class="e"><a href="/pdf/{n}">{title} {n}</a> <a href="/a/{n}">Full text</a></div>',
        '<h3><a href="/a/{n}">Editorial</a></h3><a href="/search?q={n}">Maria del Carmen Ruiz Ortega</a>',
        '<p>{title} {n} <a href="/a/{n}">Abstract</a> <a href="/full/{n}">Full text</a></p>',
        '<h3><a href="/a/{n}">{title} {n}</a></h3><p>Ann Lee</p><p><a href="/abs/{n}">Abstract</a> 10.5555/{n}</p>',
        '<p><a href="/a/{n}">遮阴对高山茶园的影响{n}</a></p>',
    ],
)
def test_one_link_for_each_entry(entry):
    entries = "".join(entry.format(n=n, title=TITLE) for n in (1, 2, 3))
    assert short(links(f"<table>{entries}</table>" if "<tr>" in entry else entries).articles) == [
        "/a/1",
        "/a/2",
        "/a/3",
    ]


def test_dois_count_whether_linked_or_not():
    body = f'<p><a href="https://doi.org/10.5555/1">{TITLE}</a></p><p>{TITLE} two. doi:10.5555/2.</p>'
    assert short(links(body).articles) == ["10.5555/1", "10.5555/2"]


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/paper.PDF">{}</a>',
        '<a href="/user/login?next=/a/1">{}</a>',
        '<a href="/index.php?action=search">{}</a>',
        '<a href="https://elsewhere.example/a/1">{}</a>',
        '<a href="mailto:desk@journal.example">{}</a>',
        '<a href="file:///a/1">{}</a>',
        '<aside><a href="/a/1">{}</a></aside>',
        '<ol class="references"><li>{} doi:10.5555/9</li></ol>',
        '<a href="/x/1">Sign in to read {}</a>',
    ],
)
def test_links_that_are_not_followed(link):
    assert not links(link.format(TITLE))


@pytest.mark.parametrize(
    "pager",
    [
        '<a href="?p=2">Next »</a>',
        '<a rel="next" href="?p=2"></a>',
        '<a href="?p=2">2</a>',
        '<a href="?p=2">下一页</a>',
    ],
)
def test_next_pages(pager):
    assert short(links(f"<nav>{pager}</nav>").next_pages) == ["/toc?p=2"]


@pytest.mark.parametrize("slug", ["profile", "information", "legal"])
def test_a_journal_may_have_any_slug(slug):
    wanted = [f"/index.php/{slug}/article/view/1", f"/{slug}/2021/mud", f"/{slug}/v12/n3/45"]
    unwanted = [
        f"/index.php/{slug}/{rest}" for rest in ("user/register", "article/download/1/2", "information/authors")
    ]
    body = "".join(f'<p><a href="{path}">Tides move the mud</a></p>' for path in wanted + unwanted)
    assert short(links(body).articles) == wanted
    sitemap = "\n".join(SITE + path for path in wanted + unwanted).encode()
    assert short(links_in_feed(sitemap, f"{SITE}/sitemap.txt", RESOLVER).articles) == wanted
    short_title = f'<a href="/{slug}/7">Tides move the mud</a>'
    assert short(links(short_title, path=f"/toc/{slug}/latest").articles) == [f"/{slug}/7"]
    assert short(links(f'{short_title} <a href="/{slug}/8">{TITLE}</a>').articles) == [f"/{slug}/8"]
    feed = f"<rss><item><link>{SITE}/{slug}/7</link></item></rss>".encode()
    assert short(links_in_feed(feed, f"{SITE}/rss", RESOLVER).articles) == [f"/{slug}/7"]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("www.journal.co.uk", "articles.journal.co.uk", True),
        ("journal.co.uk", "co.uk", False),
        ("tides.github.io", "mud.github.io", False),
        ("journal.example", "www.journal.example", True),
        ("journal.example", "other.example", False),
        ("10.0.0.1", "11.0.0.1", False),
    ],
)
def test_sites(one, other, expected):
    assert same_site(f"https://{one}/", f"https://{other}/") is expected


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        ("<button>Load more</button>", "Load more"),
        ('<a href="#">Show 20 more articles</a>', "Show 20 more articles"),
        ('<input type="button" value="加载更多">', "加载更多"),
        ('<a href="?p=2">Load more</a>', None),
        ('<button>Load more</button><a href="?p=2">Next</a>', None),
        ('<button style="display: none">Load more</button>', None),
        ("<aside><button>Show more</button></aside>", None),
        (f'<ul><li><a href="/a/2">{TITLE}</a> <button>Show more</button></li><li>Another</li></ul>', None),
    ],
)
def test_entries_behind_a_button(control, expected):
    assert links(f'<p><a href="/a/1">{TITLE}</a></p>{control}').hidden_by == expected


def test_the_search_for_links_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(discovery, "TIME_LIMIT", -1)
    with pytest.raises(LimitError, match="took longer"):
        links(f'<a href="/a/1">{TITLE}</a>')


def test_menus_lead_on_from_a_home_page_but_not_from_an_issue():
    menu = '<nav><a href="/current">Current issue</a><a href="/archive">Archive</a><a href="/who">About</a></nav>'
    assert short(links(menu).listings) == ["/current", "/archive"]
    assert links(menu, is_input=False).listings == []
    assert links(f'{menu}<h1>Volume 4, Issue 2</h1><a href="/a/1">{TITLE}</a>').listings == []


def test_an_error_page_leads_nowhere():
    assert links(f'<h1>Page not found</h1><a href="/a/1">{TITLE}</a>') is None


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Vol. 4 No. 1 (2017): Tides and mud", True),
        ("Coastal Letters, Volume 12", True),
        ("Table of contents: Volume 3", True),
        ("Current Issue", True),
        ("2020年 第41卷 第2期", True),
        ("No. 10 and the press", False),
        ("Editorial for volume 4, issue 1", False),
        ("Archives: a user's guide", False),
        ("第3期临床试验的结果", False),
        ("国务院令第416号", False),
    ],
)
def test_an_issue_that_passed_for_an_article_is_known_by_its_title(title, expected):
    assert is_issue(title) is expected


def test_a_front_page_that_passed_for_an_article():
    blurb = Article(f"{SITE}/index.php/tides", title="Welcome", abstract="We publish papers on mud.")
    assert may_be_front_page(blurb)
    assert may_be_front_page(replace(blurb, url=f"{SITE}/j/1234", journal="Welcome", date="2020"))
    for change in ({"url": f"{SITE}/a/1"}, {"url": f"{SITE}/why-mud-moves"}, {"author": ["A"]}, {"doi": "10.5555/1"}):
        assert not may_be_front_page(replace(blurb, **change))


RSS = f"""<?xml version="1.0"?><!-- a <b>feed</b> --><rss><channel><link>{SITE}</link>
<item><link>{SITE}/a?id=1&v=2</link></item><item><link><![CDATA[{SITE}/a?id=2&v=2]]></link></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="enclosure" href="/1.mp3"/>
<link href="/a?id=1&amp;v=2"/></entry><entry><id>https://journal.example/a?id=2&amp;v=2</id></entry></feed>"""
SITEMAP = f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>{SITE}/login</loc></url>
<url><loc> {SITE}/a?id=1&amp;v=2 </loc></url><url><loc>{SITE}/a?id=2&amp;v=2</loc></url>
<url><loc>{SITE}/1.pdf</loc></url><url><loc>https://elsewhere.example/a</loc></url></urlset>"""
TEXT_SITEMAP = f"\r\n{SITE}/a?id=1&v=2 \r\n\r\n{SITE}/login\r\nhttps://elsewhere.example/a\r\n{SITE}/a?id=2&v=2"


@pytest.mark.parametrize(
    "body",
    [
        RSS.encode(),
        b"\n\n" + RSS.encode(),
        ATOM.encode("utf-8-sig"),
        ATOM.encode("utf-16"),
        SITEMAP.encode(),
        gzip.compress(SITEMAP.encode(), mtime=0),
        RSS.replace("<item>", "<item><title>遮阴與镕基</title>").replace("?>", ' encoding="gb2312"?>').encode("gbk"),
        RSS.replace("<item>", "<item><title>Caf\xe9</title>").encode("latin-1"),
        TEXT_SITEMAP.encode(),
        TEXT_SITEMAP.encode("utf-8-sig"),
        TEXT_SITEMAP.encode("utf-16"),
        gzip.compress(TEXT_SITEMAP.encode(), mtime=0),
    ],
    ids=range(12),
)
def test_feeds_and_sitemaps(body):
    assert short(links_in_feed(body, f"{SITE}/feed", RESOLVER).articles) == ["/a?id=1&v=2", "/a?id=2&v=2"]


PROSE = [
    "&nbsp;",
    "p < 0.05",
    "a<b",
    "<br>",
    "</p>",
    "R&D",
    "&#0;",
    "\x0b",
    "<![CDATA[</item>]]>",
    "<i>",
    "<!-- <item> -->",
    "é",
    "&amp;",
]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PROSE), max_size=5).map(" ".join), st.sampled_from(["title", "dc:description", "note"]))
def test_no_prose_in_a_feed_spoils_its_links(prose, tag):
    items = "".join(f"<item><{tag}>{prose}</{tag}><link>{SITE}/a?n={n}&amp;sect=2&copy=1</link></item>" for n in (1, 2))
    found = links_in_feed(f"<rss><channel>{items}</channel></rss>".encode(), SITE, RESOLVER)
    assert short(found.articles) == ["/a?n=1&sect=2&copy=1", "/a?n=2&sect=2&copy=1"]


def test_a_page_about_feeds_is_no_feed():
    assert links_in_feed(f"<!doctype html><html><pre>{RSS}</pre>".encode(), SITE, RESOLVER) is None


def test_a_feed_cannot_read_local_files(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    feed = f"{doctype}<rss><item><link>{SITE}/a/&e;</link></item></rss>"
    assert short(links_in_feed(feed.encode(), SITE, RESOLVER).articles) == ["/a/&e"]


HREF_PARTS = [
    "http://",
    "//",
    "/",
    "[",
    "]",
    ":",
    "99999",
    "%",
    "\\",
    "#",
    "?",
    "é",
    " ",
    "10.5555/",
    "..",
    "xn--",
    "@",
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*HREF_PARTS, "journal.example"]), max_size=8).map("".join))
def test_any_href_gives_a_web_address_or_nothing(href):
    in_page = links(f'<base href="{href}"><a href="{href}">{TITLE}</a><a href="{href}1">Next</a>')
    in_feed = links_in_feed(f"<rss><item><link>{href}</link></item></rss>".encode(), SITE, RESOLVER)
    for address in (*in_page.articles, *in_page.next_pages, *in_feed.articles):
        assert address.location(RESOLVER).startswith(("http://", "https://"))

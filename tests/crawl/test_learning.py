"""What `WEBEXTRACT_RENDER = "auto"` learns about a site, and how it keeps that."""

import json
import random
from contextlib import ExitStack

import pytest
from support.crawling import Crawl
from support.pages import AUTHORS
from support.server import Server
from support.unfinished import REPORTER, paper, story

from scrapy_webextract.browser.crawl.comparison import changed_fields
from scrapy_webextract.browser.crawl.templates import Template, Templates, signs_in
from scrapy_webextract.core.article import Article
from scrapy_webextract.workers.task import Outcome

PAGES = 12
LINKS = "".join(f'<li><a href="/paper/{number}">Paper {number}</a></li>' for number in range(9))
SITES = {
    "finished": paper(finished=True),
    "late byline": story(author=""),
    "late co-author": paper(author=f'<p class="authors">{AUTHORS[0]}, {AUTHORS[1]}</p>'),
    "false sign": story(finished=True, author='<p class="byline"></p>'),
    "late links": f'<title>Issue 4</title><ul id="root"></ul><script>root.innerHTML = {json.dumps(LINKS)}</script>',
}


@pytest.fixture(scope="module")
def servers():
    with ExitStack() as running:
        started = {name: running.enter_context(Server()) for name in SITES}
        for name, server in started.items():
            server.add("/a", SITES[name])
        yield started


def urls_of(servers, numbers):
    return [server.url(f"/a?{number}") for server in servers.values() for number in numbers]


def rows_of(done, server):
    return [item for item in done.items if item["url"].startswith(server.url("/"))]


def rendered_in(done, servers):
    return {name: sum("rendered" in row["flags"] for row in rows_of(done, one)) for name, one in servers.items()}


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kept")
    kept = {"JOBDIR": str(folder / "job"), "HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(folder / "cache")}
    return {"WEBEXTRACT_RENDER": "auto", **kept}


@pytest.fixture(scope="module")
def first(servers, settings, tmp_path_factory):
    return Crawl(tmp_path_factory.mktemp("crawl"), urls_of(servers, range(PAGES)), settings).wait()


def test_what_a_script_adds_without_a_trace_is_in_every_row(first, servers):
    assert [row["author"] for row in rows_of(first, servers["late byline"])] == [[REPORTER]] * PAGES
    assert [row["author"] for row in rows_of(first, servers["late co-author"])] == [AUTHORS] * PAGES


def test_rendering_stops_where_it_changes_nothing(first, servers):
    assert rendered_in(first, servers) == {name: PAGES if name.startswith("late") else 2 for name in SITES}


def test_the_stats_name_the_sites_that_needed_the_browser(first, servers):
    sites = first.stats["webextract/auto/sites"]
    changes = {name: sites.get(f"127.0.0.1:{server.port}") for name, server in servers.items()}
    assert (changes["finished"], changes["false sign"]) == (None, None)
    assert "author" in changes["late byline"] and "links" in changes["late links"]


def test_a_resumed_job_needs_no_new_trials(first, servers, settings, crawl):
    done = crawl(urls_of(servers, [PAGES]), settings)
    assert rendered_in(done, servers) == {name: int(name.startswith("late")) for name in SITES}


def test_a_cached_crawl_repeats_the_first_in_any_order_with_no_browser(first, servers, settings, crawl):
    def rows(done):
        return {item["url"]: {**item, "flags": "rendered" in item["flags"], "latency": None} for item in done.items}

    done = crawl(urls_of(servers, range(PAGES))[::-1], {**settings, "JOBDIR": None, "WEBEXTRACT_BROWSER": "/nowhere"})
    assert (rows(done), done.returncode) == (rows(first), 0)


def crawl_template(pages):
    """Which of an endless site's pages get rendered, given each one's signs and what rendering would change."""
    template, rendered = Template(1), []
    for signs, changes in pages:
        rendered.append(bool(template.reason(signs, is_article=True) or template.takes_sample()))
        if rendered[-1]:
            template.learn(signs, changes)
    return rendered


def test_a_sample_finds_a_site_that_changes_later():
    rendered = crawl_template([([], [])] * 500 + [([], ["author"])] * 500)
    assert sum(rendered[:500]) < 15
    assert all(rendered[550:])


def test_one_odd_page_costs_only_a_few_renderings():
    assert sum(crawl_template([([], ["body"])] + [([], [])] * 40)) <= 5


@pytest.mark.parametrize("seed", range(5))
def test_a_sign_that_has_been_borne_out_is_heeded_for_good(seed):
    pick = random.Random(seed)
    pages = [(["author"], ["author"])] + [(["author"], ["author"] * (pick.random() < 0.05)) for _ in range(300)]
    assert all(crawl_template(pages))


def test_an_empty_page_is_rendered_although_its_sign_was_in_vain_on_articles():
    thin = Outcome(Article(author=["Ines Calloway"], date="2021"), render_need="shell")
    empty = Outcome(Article(status="not_article"), render_need="shell")
    assert crawl_template([(signs_in(thin), [])] * 3 + [(signs_in(empty), ["status"])]) == [True, True, False, True]


def test_a_detail_counts_as_changed_only_if_it_has_grown():
    plain = Article(title="Tides", journal="Coastal Biol.", keywords=["mud"])
    rendered = Article(title="Tidal clocks", journal="Coastal Biology", keywords=["mud", "tide"], volume="4")
    assert changed_fields(plain, rendered) == ["title", "volume", "keywords"]


def test_a_doubt_is_a_sign():
    article = Article(title="Tides", author=["Ines Calloway"], date="2021", doubts=["title: unsure"])
    assert signs_in(Outcome(article)) == ["title"]


def test_memory_is_bounded_and_survives_saving():
    pick, templates = random.Random(0), Templates()
    for number in range(20_000):
        site = f"{number}.example" if number % 2 else "busy.example"
        templates.find(site, 1 << pick.randrange(4096)).learn(["date"], ["date"])
    saved = templates.saved()
    assert (len(saved), len(saved["busy.example"])) == (5000, 8)
    assert Templates(saved).saved() == saved

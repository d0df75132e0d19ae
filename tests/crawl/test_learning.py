"""What `WEBEXTRACT_RENDER = "auto"` learns about a site, and how it keeps that."""

import json
import random
from contextlib import ExitStack

import pytest
from support.crawling import Crawl
from support.pages import AUTHORS
from support.server import Server
from support.unfinished import REPORTER, paper, story

from scrapy_webextract.browser.crawl.decision import Decision, signs_in
from scrapy_webextract.browser.crawl.templates import Memory
from scrapy_webextract.core.article import Article
from scrapy_webextract.workers.task import Effect, Outcome

PAGES = 12
LINKS = "".join(f'<li><a href="/paper/{number}">Paper {number}</a></li>' for number in range(9))
NOTICE = "<script>document.querySelector('footer').append('This site is closed on Sunday morning.')</script>"
SITES = {
    "finished": paper(finished=True),
    "with a notice": paper(finished=True) + NOTICE,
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
    in_vain = {"finished": 1, "false sign": 2, "with a notice": 2}
    assert rendered_in(first, servers) == {name: in_vain.get(name, PAGES) for name in SITES}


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


STILL, SCRIPTED = Effect(has_new_text=False), Effect()


def plain(template=0, need=None, **fields):
    whole = {"title": "Tides", "author": ["Ines Calloway"], "date": "2021"}
    return Outcome(Article(**whole | fields), render_need=need, template=1 << template)


def reasons(pages, memory=None, site="journal.example"):
    """Why each of a site's pages gets rendered, given its plain reading and what rendering would do."""
    memory, found = memory or Memory(), []
    for outcome, effect in pages:
        decision = Decision(memory, site, outcome)
        assert not decision.must_wait()
        found.append(decision.take())
        if found[-1]:
            decision.learn(effect)
    return found


def test_a_sample_finds_a_site_that_changes_later():
    rendered = reasons([(plain(), STILL)] * 500 + [(plain(), Effect(["author"]))] * 500)
    assert sum(map(bool, rendered[:500])) < 15
    assert all(rendered[550:])


def test_one_odd_page_costs_only_a_few_renderings():
    assert sum(map(bool, reasons([(plain(), Effect(["body"]))] + [(plain(), STILL)] * 40))) <= 5


@pytest.mark.parametrize("seed", range(5))
def test_a_sign_that_has_been_borne_out_is_heeded_for_good(seed):
    pick = random.Random(seed)
    effects = [Effect(["author"] * (number == 0 or pick.random() < 0.05)) for number in range(300)]
    assert all(reasons([(plain(author=[]), effect) for effect in effects]))


def test_an_empty_page_is_rendered_although_its_sign_was_in_vain_on_articles():
    pages = [(plain(need="shell"), SCRIPTED)] * 3 + [(plain(need="shell", status="not_article"), Effect(["status"]))]
    assert reasons(pages) == ["shell", "shell", None, "not_article"]


def test_one_unsigned_article_does_not_silence_the_sign_for_a_late_byline():
    assert all(reasons([(plain(author=[]), STILL)] + [(plain(author=[]), Effect(["author"]))] * 9))


def test_a_doubt_is_a_sign():
    assert signs_in(plain(date=None, doubts=["title: unsure", "abstract: missing"])) == ["date", "unsure", "missing"]


def test_with_no_guesses_left_a_further_template_is_tried_for_a_sign_or_where_scripts_write():
    def further(first, outcome):
        return reasons([(plain(), first), (outcome, STILL)], Memory(guesses=0))[1]

    assert further(STILL, plain(1)) is None
    assert further(STILL, plain(1, author=[])) == "author"
    assert further(SCRIPTED, plain(1)) == "trial"
    assert [further(first, plain(doubts=["abstract: missing"])) for first in (STILL, SCRIPTED)] == [None, "missing"]


@pytest.mark.parametrize(
    ("second", "gain"),
    [(plain(1), Effect(["author"])), (plain(doubts=["date: unsure"]), Effect(settled=["date"], has_new_text=False))],
    ids=["template", "doubt"],
)
def test_a_crawl_guesses_for_as_long_as_that_gains_something(second, gain):
    def guessed(effects):
        memory = Memory()
        return [reasons([(plain(), STILL), (second, effect)], memory, site)[1] for site, effect in enumerate(effects)]

    assert all(guessed([STILL, STILL, STILL, gain] * 20))
    assert sum(map(bool, guessed([STILL] * 80))) == 4


@pytest.mark.parametrize("seed", range(20))
def test_a_page_waits_only_while_a_comparison_is_under_way_and_no_scripted_template_is_missed(seed):
    pick, memory = random.Random(seed), Memory()
    waiting = [Decision(memory, "journal.example", plain(pick.randrange(4))) for _ in range(60)]
    under_way = []
    while waiting:
        for decision in [one for one in waiting if not one.must_wait()][:1]:
            waiting.remove(decision)
            assert decision.take()
            under_way.append((decision, ExitStack()))
            under_way[-1][1].enter_context(decision.comparing())
        assert under_way
        if pick.random() < 0.5:
            decision, comparing = under_way.pop(pick.randrange(len(under_way)))
            decision.learn(Effect(["author"]))
            comparing.close()


def test_memory_is_bounded_and_survives_saving():
    pick, memory = random.Random(0), Memory()
    for number in range(20_000):
        site = f"{number}.example" if number % 2 else "busy.example"
        reasons([(plain(pick.randrange(4096), date=None), Effect(["date"]))], memory, site)
    saved = memory.saved()
    assert (len(saved["sites"]), len(saved["sites"]["busy.example"])) == (5000, 8)
    assert Memory(**saved).saved() == saved

"""What sites see of the journals spider, outside the example project. One server on loopback stands in for them all."""

import signal
import threading
from collections import defaultdict
from itertools import count, pairwise
from time import monotonic
from urllib.parse import parse_qs, urlsplit

import pytest
from library import QUICK, SPIDER, contents, paper, redirect, through
from scrapy.http import Response
from support.crawling import DEADLINE, wait_until
from support.server import Reply

from scrapy_webextract.spiders.pacing import asked_pause

DEFAULT_PACE = {name: value for name, value in QUICK.items() if name.startswith(("WEBEXTRACT", "TELNET", "REMOTE"))}


def robots(rules):
    return Reply(f"User-agent: *\n{rules}", content_type="text/plain")


class Clock:
    """Notes when each of a host's pages is asked for."""

    def __init__(self, server):
        self.server, self.times = server, defaultdict(list)

    def add(self, host, path, *replies):
        """Gives the replies in turn, and the last from then on."""
        replies = list(replies)

        def answer(hit):
            self.times[host].append(monotonic())
            return replies.pop(0) if len(replies) > 1 else replies[0]

        self.server.add(url := f"http://{host}.example{path}", answer)
        return url

    def gaps(self, host):
        return [later - earlier for earlier, later in pairwise(self.times[host])]


def outcomes(done, host):
    return sorted((item["status"], item["reason"]) for item in done.items if f"//{host}." in item["input"])


def test_with_no_settings_every_site_gets_the_pace_that_it_asks_for(server, crawl):
    clock, ok = Clock(server), ("ok", None)
    numbers = iter(range(100))

    def site(host, pages, *first_replies):
        return [clock.add(host, f"/{n}", *first_replies[: n == 0], paper(next(numbers))) for n in range(pages)]

    urls = [*site("plain", 4), "http://plain.example/private", *site("delayed", 3), *site("down", 2)]
    urls += site("busy", 2, Reply("", 429, headers={"Retry-After": 3}))
    urls += site("away", 3, Reply("", 503, headers={"Retry-After": 86400}))
    server.pages |= {
        "http://plain.example/robots.txt": robots("Disallow: /private"),
        "http://delayed.example/robots.txt": robots("Crawl-delay: 2"),
        "http://down.example/robots.txt": Reply("", 500),
        "http://busy.example/robots.txt": Reply("User-agent: *\nDisallow: /", 403),  # no file, whatever it says
    }
    done = crawl(spider=SPIDER, arguments={"urls": urls}, settings=DEFAULT_PACE, env=through(server))

    assert outcomes(done, "plain") == [("failed", "The request was not made (Forbidden by robots.txt)."), *[ok] * 4]
    assert sum(clock.gaps("plain")) > 2  # three delays, less what the first request lost on its way
    assert outcomes(done, "delayed") == [ok] * 3
    assert min(clock.gaps("delayed")) >= 2
    assert outcomes(done, "busy") == [ok] * 2
    assert max(clock.gaps("busy")) >= 3
    unreachable = "The request was not made (robots.txt could not be read: HTTP status 500)."
    assert (outcomes(done, "down"), clock.times["down"]) == ([("failed", unreachable)] * 2, [])
    away = [reason for status, reason in outcomes(done, "away") if status != "ok"]
    assert len(away) == 4 - len(clock.times["away"])
    assert all("86400 s, which is longer than WEBEXTRACT_MAX_PAUSE" in reason for reason in away)
    assert "Traceback" not in done.log


def test_hosts_that_hang_or_pause_hold_up_no_other(server, crawl):
    """Each has more requests than the crawl has room for, and goes on only when the last other page is in."""
    others_are_done, dois = threading.Event(), [f"10.5555/{n}" for n in range(10)]
    asked = set()

    def publisher(hit):
        asked.add(number := hit.path.rpartition("/")[2])
        if len(asked) == len(dois):
            others_are_done.set()
        return paper(number)

    def stalled(hit):
        others_are_done.wait(DEADLINE)
        return Reply("", 404)

    def paused(hit):
        return Reply("", 404) if others_are_done.is_set() else Reply("", 429, headers={"Retry-After": 2})

    server.pages |= {"http://slow.example/": stalled, "http://silent.example/robots.txt": stalled}
    server.pages |= {
        "http://paused.example/": paused,
        "http://journal.example/toc": contents(range(10), "http://doi.example/10.5555/{}"),
    }
    for number, doi in enumerate(dois):
        server.add(page := f"http://press{number % 3}.example/{number}", publisher)
        server.add(f"http://doi.example/{doi}", redirect(page))
    urls = [f"http://{host}.example/?{n}" for host in ("slow", "silent", "paused") for n in range(8)]
    settings = {"CONCURRENT_REQUESTS": 5, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
    settings |= {"WEBEXTRACT_DOI_RESOLVER": "http://doi.example", "RETRY_ENABLED": True, "RETRY_TIMES": 100}
    arguments = {"urls": [*urls, "http://journal.example/toc"]}
    done = crawl(spider=SPIDER, arguments=arguments, settings=QUICK | settings, env=through(server))
    assert sorted(item["doi"] for item in done.items if item["status"] == "ok") == dois
    assert sorted(item["input"] for item in done.items if "status 404" in str(item["reason"])) == sorted(urls)
    assert done.stats["elapsed_time_seconds"] < DEADLINE / 2


@pytest.mark.parametrize(
    ("status", "written", "expected"),
    [
        (429, "30", 30),
        (503, "Mon, 04 Jan 2021 10:01:30 GMT", 90),
        (503, "Mon, 04 Jan 2021 09:00:00 GMT", 0),
        (429, "soon", 5),
        (503, "-1", 0),
        (200, "30", 0),
    ],
)
def test_retry_after_as_it_is_written(status, written, expected):
    headers = {"Retry-After": written, "Date": "Mon, 04 Jan 2021 10:00:00 GMT"}
    assert asked_pause(Response("http://journal.example", status=status, headers=headers)) == expected


def test_the_resolver_has_its_own_pace_and_lends_it_to_no_publisher(server, crawl):
    """At the publishers' delay, the DOIs alone would take longer than the test waits."""
    clock = Clock(server)
    for number in range(12):
        clock.add("doi", f"/10.5555/{number}", redirect(clock.add(f"press{number}", "/paper", paper(number))))
    clock.add("doi", "/10.5555/12", redirect(clock.add("press0", "/another", paper(12))))
    settings = QUICK | {"WEBEXTRACT_DOI_RESOLVER": "http://doi.example", "ROBOTSTXT_OBEY": False, "DOWNLOAD_DELAY": 60}
    settings |= {"DOWNLOAD_SLOTS": {"press0.example": {"delay": 5}}}
    arguments = {"urls": [f"10.5555/{number}" for number in (0, 12, *range(1, 12))]}
    done = crawl(spider=SPIDER, arguments=arguments, settings=settings, env=through(server))
    assert [item["status"] for item in done.items] == ["ok"] * 13
    assert 1 < sum(clock.gaps("doi")) < 60
    assert clock.gaps("press0")[0] > 3


def test_pagers_end(server, crawl):
    """Every link has a fresh parameter, and a page past the end repeats the last."""
    fresh = (f"{number:032x}" for number in count())

    def listing(first, pager, last_page=5):
        def answer(hit):
            page = int(parse_qs(urlsplit(hit.path).query).get("page", [1])[0])
            links = "".join(f'<a href="?page={n}&{name}={next(fresh)}">{text}</a>' for n, name, text in pager(page))
            start = first + 2 * min(page, last_page)
            return contents([start, start + 1], after=f'<div class="pager">{links}</div>')

        return answer

    def all_pages(page):
        return [*((n, "PHPSESSID", n) for n in range(1, 6)), (min(page + 1, 5), "PHPSESSID", "Next")]

    def window(page):
        return [*((n, "token", n) for n in (page - 1, page + 1, page + 2) if 1 <= n <= 5), (page + 1, "token", "»")]

    server.pages |= {f"/paper/{number}": paper(number) for number in range(100, 500)}
    urls = [
        server.add("/all", listing(100, all_pages)),
        server.add("/window", listing(200, window)),
        server.add("/next", listing(300, lambda page: [(page + 1, "token", "Next")])),
        server.add("/endless", listing(400, lambda page: [(page + n, "back", page + n) for n in (1, 2, 3)], 40)),
    ]
    done = crawl(spider=SPIDER, arguments={"urls": urls, "pages": 8}, settings=QUICK)
    pages_read = {url.rpartition("/")[2]: len(server.hits_on(urlsplit(url).path)) for url in urls}
    assert pages_read == {"all": 6, "window": 6, "next": 6, "endless": 8}
    assert [sum(item["input"] == url for item in done.items) for url in urls] == [10, 10, 10, 16]
    assert done.log.count("has more than 8 pages") == 1


def test_a_crawl_can_be_stopped_during_a_pause(server, start_crawl, tmp_path):
    """Pages wait for one host, and a row for its PDF on another."""
    pause = Reply("", 429, headers={"Retry-After": 10 * DEADLINE})
    server.pages |= {"http://busy.example/": pause, "http://files.example/1": pause}
    tag = '<meta name="citation_pdf_url" content="http://files.example/1">'
    server.add(article := "http://journal.example/1", paper(1).replace("</head>", f"{tag}</head>"))
    arguments = {"urls": [article, *(f"http://busy.example/?{n}" for n in range(40))], "pdfs": str(tmp_path / "pdfs")}
    settings = QUICK | {"RETRY_ENABLED": True, "WEBEXTRACT_MAX_PAUSE": 20 * DEADLINE}
    running = start_crawl(spider=SPIDER, arguments=arguments, settings=settings, env=through(server))
    wait_until(lambda: all(f"{host}.example asks for a pause" in running.log for host in ("busy", "files")))
    running.process.send_signal(signal.SIGINT)
    assert (running.wait().stats["finish_reason"], running.items) == ("shutdown", [])

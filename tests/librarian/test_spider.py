"""Real crawls by the journals spider."""

import csv
import json
from collections import Counter
from types import SimpleNamespace

import pytest
import rispy
from library import QUICK, SPIDER, add_papers, contents, listing, paper, redirect, rows_in, run, scrapy, setting_options
from pybtex.database import parse_file
from support.server import Reply, Server


def feed(server, *numbers):
    items = "".join(f"<item><title>New</title><link>{server.url(f'/paper/{n}')}</link></item>" for n in numbers)
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'


def build_site(server):
    add_papers(server, range(1, 30))
    issues = (
        '<ul><li><a href="/issue/1">Volume 3, Issue 1</a></li><li><a href="/issue/2">Volume 3, Issue 2</a></li></ul>'
    )
    sitemap = "".join(f"<url><loc>{server.url(path)}</loc></url>" for path in ("/paper/22", "/paper/23", "/login"))
    index = f"<sitemapindex><sitemap><loc>{server.url('/part.xml')}</loc></sitemap></sitemapindex>"
    server.pages |= {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", content_type="text/plain"),
        "/": listing("Home", "<p>Welcome.</p>"),
        "/current": redirect("/issue/2"),
        "/archive": listing("Archive", issues),
        "/issue/1": contents([10, 11, 12], after='<a href="/issue/1?page=2">Next</a>'),
        "/issue/1?page=2": contents([13, 14, 15], after='<a href="/issue/1">1</a>'),
        "/issue/2": contents([16, 17, 18], link="/doi/10.5555/{}"),
        "/gaps": contents([404, 19, 405]),
        "/paper/405": listing("Page not found", "<p>Sorry, this page does not exist.</p>"),
        "/feed": Reply(feed(server, 20, 21), content_type="application/rss+xml"),
        "/empty-feed": Reply(feed(server), content_type="text/html"),
        "/sitemap.xml": Reply(index, content_type="application/xml"),
        "/part.xml": Reply(f"<urlset>{sitemap}</urlset>", content_type="text/plain"),
        "/doi/10.5555/alias": redirect("/paper/4"),
        "/wall": Reply("Checking your browser", 403),
        "/file": Reply(b"%PDF-1.7", content_type="application/pdf"),
        "/reset": lambda hit: None,
        "/loop": redirect("/loop"),
    }


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """One crawl of a list with every kind of input, into every format."""
    folder = tmp_path_factory.mktemp("job")
    with Server() as server:
        build_site(server)
        paths = "/paper/3 /paper/4 / /gaps /feed /empty-feed /sitemap.xml /wall /file /reset /loop /private /missing"
        lines = ["DOI or link", "10.5555/1", "doi:10.5555/2", "", "# repeats", "https://doi.org/10.5555/1", "10.5555/2"]
        lines += ["10.5555/alias", "10.5555/unknown", "ask Maria", *map(server.url, paths.split())]
        (folder / "list.csv").write_text("\n".join(lines), encoding="utf-8-sig", newline="\r\n")
        feeds = [part for name in ("jsonl", "csv", "bib", "ris", "csl") for part in ("-O", folder / f"out.{name}")]
        settings = setting_options(QUICK | {"WEBEXTRACT_DOI_RESOLVER": server.url("/doi"), "DEPTH_LIMIT": 1})
        log = scrapy("-a", f"urls={folder / 'list.csv'}", *feeds, *settings).stderr
    rows = rows_in(folder / "out.jsonl")

    def outcomes(name):
        mine = [row for row in rows if row["input"] in (name, server.url(name))]
        return sorted((row["url"] and row["url"].removeprefix(server.url("")), row["status"]) for row in mine)

    return SimpleNamespace(folder=folder, server=server, rows=rows, log=log, outcomes=outcomes)


def papers(*numbers):
    return [(f"/paper/{number}", "ok") for number in numbers]


# One test, so that parallel test workers do not each repeat the crawl.
def test_every_input_is_accounted_for_in_every_format(job):
    expected = {
        "10.5555/1": papers(1),
        "doi:10.5555/2": papers(2),
        "/paper/3": papers(3),
        "/": papers(*range(10, 19)),
        "/gaps": [*papers(19), ("/paper/404", "failed"), ("/paper/405", "not_article")],
        "/feed": papers(20, 21),
        "/sitemap.xml": papers(22, 23),
        "/empty-feed": [("/empty-feed", "not_article")],
        "10.5555/unknown": [("/doi/10.5555/unknown", "failed")],
        "ask Maria": [(None, "failed")],
        "/wall": [("/wall", "blocked")],
        **{path: [(path, "failed")] for path in ("/file", "/reset", "/loop", "/private", "/missing")},
    }
    assert {name: job.outcomes(name) for name in expected} == expected
    twice = sorted(job.outcomes("10.5555/alias") + job.outcomes("/paper/4"))
    assert twice == [("/paper/4", "duplicate"), ("/paper/4", "ok")]
    assert len(job.rows) == sum(map(len, expected.values())) + len(twice)
    assert all(row["reason"] for row in job.rows if row["status"] != "ok")

    asked = Counter(hit.path for hit in job.server.hits)
    assert not [path for path in asked if path in ("/login", "/search", "/private") or path.endswith(".pdf")]
    assert asked["/wall"] == asked["/paper/1"] == 1

    dois = sorted(row["doi"] for row in job.rows if row["status"] == "ok")
    assert sorted(entry.fields["doi"] for entry in parse_file(job.folder / "out.bib").entries.values()) == dois
    assert sorted(entry["doi"] for entry in rispy.load(job.folder / "out.ris", encoding="utf-8")) == dois
    assert sorted(entry["DOI"] for entry in json.loads((job.folder / "out.csl").read_bytes())) == dois
    with (job.folder / "out.csv").open(encoding="utf-8", newline="") as file:
        assert [cells["author"] for cells in csv.DictReader(file)] == ["; ".join(row["author"]) for row in job.rows]

    assert "Rows: 30 (18 ok, 2 not_article, 1 blocked, 8 failed, 1 duplicate)" in job.log
    for stat in ("'webextract/rows/ok': 18", "'webextract/fill_rate/doi': 1.0", "'webextract/sites/worst': ['127."):
        assert stat in job.log
    assert "Traceback" not in job.log


def test_a_retry_fetches_only_what_failed(server, tmp_path):
    add_papers(server, [1, 2, 3, 4, 5])
    inputs = f"urls={server.add('/toc', contents([1, 2, 3]))},10.5555/4,10.5555/5"
    server.pages |= {"/paper/2": Reply("Busy", 503), "/doi/10.5555/4": Reply("Oops", 500)}
    export, settings = tmp_path / "a.jsonl", setting_options(QUICK | {"WEBEXTRACT_DOI_RESOLVER": server.url("/doi")})
    scrapy("-a", inputs, "-O", export, *settings)
    first = rows_in(export)

    assert "would be overwritten" in scrapy("-a", f"urls={export}", "-O", export, *settings, code=2).stderr
    assert rows_in(export) == first

    add_papers(server, [2, 4])
    server.hits.clear()
    scrapy("-a", f"urls={export}", "-o", export, *settings)
    retried = rows_in(export)[len(first) :]
    assert sorted((row["doi"], row["status"]) for row in retried) == [("10.5555/2", "ok"), ("10.5555/4", "ok")]
    assert sorted(hit.path for hit in server.hits if "paper" in hit.path) == ["/paper/2", "/paper/4"]


def test_scrapy_crawl_still_asks_for_a_project(tmp_path):
    assert "within a project" in run("scrapy", "crawl", "journals", cwd=tmp_path, code=2).stderr


def test_limits_on_depth_and_pages(server, crawl):
    build_site(server)
    server.pages["/issue/1?page=2"] = contents([13, 14, 15], after='<a href="/issue/1?page=3">Next</a>')
    urls = [server.url("/archive"), server.url("/issue/1")]
    done = crawl(spider=SPIDER, arguments={"urls": urls, "depth": "1", "pages": "2"}, settings=QUICK)
    assert [item["status"] for item in done.items if item["input"] == urls[0]] == ["not_article"]
    assert sorted(item["doi"] for item in done.items if item["doi"]) == [f"10.5555/{n}" for n in range(10, 16)]
    assert "/issue/1?page=3" not in [hit.path for hit in server.hits]
    assert done.stats["webextract/links/past_limit"] > 0


def test_with_rendering_scripted_links_and_mislabelled_feeds_are_read(server, crawl):
    add_papers(server, range(1, 9))
    scripted = f"<body><script>document.body.innerHTML = {json.dumps(contents([1, 2, 3]))}</script></body>"
    urls = [server.add("/toc", scripted), server.add("/feed", Reply(feed(server, 4, 5), content_type="text/html"))]
    urls.append(server.add("/sitemap", f"{server.url('/paper/6')}\n{server.url('/paper/7')}"))
    refresh = '<meta http-equiv="refresh" content="2; url=/paper/8.pdf"></head>'
    urls.append(server.add("/paper/8", paper(8).replace("</head>", refresh)))
    done = crawl(spider=SPIDER, arguments={"urls": urls}, settings=QUICK | {"WEBEXTRACT_RENDER": "always"})
    assert sorted(item["doi"] for item in done.items) == [f"10.5555/{n}" for n in range(1, 9)]


def test_the_summary_names_the_sites_that_needed_the_browser(server, crawl):
    scripted = f"<body><script>document.body.innerHTML = {json.dumps(paper(1))}</script></body>"
    arguments = {"urls": [server.add("/paper", scripted)]}
    done = crawl(spider=SPIDER, arguments=arguments, settings=QUICK | {"WEBEXTRACT_RENDER": "auto"})
    line = done.log.partition("Sites that needed the browser:\n")[2].partition("\n")[0]
    assert "127.0.0.1" in line
    assert "title" in line


def test_a_crawl_stopped_and_resumed_with_jobdir_loses_no_row(server, crawl, tmp_path):
    add_papers(server, range(1, 41))
    urls = [server.add("/toc", contents(range(1, 21))), *(f"10.5555/{n}" for n in range(21, 42)), "10.5555/21"]
    settings = QUICK | {"JOBDIR": str(tmp_path / "job"), "WEBEXTRACT_DOI_RESOLVER": server.url("/doi")}
    early = {"CLOSESPIDER_ITEMCOUNT": 3, "CONCURRENT_REQUESTS": 2, "RESPONSE_MAX_ACTIVE_SIZE": 5000}
    first = crawl(spider=SPIDER, arguments={"urls": urls}, settings=settings | early)
    second = crawl(spider=SPIDER, arguments={"urls": urls}, settings=settings)
    assert first.items
    assert second.items
    outcomes = sorted(item["doi"] or item["status"] for item in first.items + second.items)
    assert outcomes == sorted([*(f"10.5555/{n}" for n in range(1, 41)), "failed"])


def test_with_skip_an_input_is_read_again_but_gets_no_verdict_twice(server, tmp_path):
    add_papers(server, [1, 2, 3])
    inputs = f"urls={server.add('/gone', redirect('/missing'))},{server.url('/toc')}"
    command = ["-a", inputs, "-a", f"skip={tmp_path / 'a.jsonl'}", "-o", tmp_path / "a.jsonl", *setting_options(QUICK)]
    scrapy(*command)
    server.add("/toc", contents([1, 2, 3]))
    scrapy(*command)
    assert [row["status"] for row in rows_in(tmp_path / "a.jsonl")] == ["failed", "failed", "ok", "ok", "ok"]

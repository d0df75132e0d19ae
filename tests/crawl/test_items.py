"""From responses to rows, without a browser."""

import random
import socket
import struct
from dataclasses import fields

import pytest
from support.crawling import Crawl
from support.pages import AUTHORS, BODY, PARAGRAPHS, TITLE, content, page
from support.server import Reply, Server

from scrapy_webextract import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.core.page.limits import MAX_DEPTH

NEVER = {"WEBEXTRACT_RENDER": "never"}
FIELDS = {field.name for field in fields(Article)}


SOLE = ("dict", "own", "article", "partial", "dataclass", "frozen", "awaited", "raises", "follows")
COMMENT = {"author": None, "change": "-5%"}
NOTING = {"ITEM_PIPELINES": {"support.components.NotesOwnership": 300}}


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    """For each page, what became of its items and what `filled_row` says of them."""
    with Server() as server:
        server.add("/a", page(content(body=f"<h2>Introduction</h2>{BODY}")))
        server.add("/api", Reply('{"rows": []}', content_type="application/json"))
        server.add("/mislabelled", '{"rows": []}')
        paths = [f"/a?{kind}" for kind in (*SOLE, "comments", "mixed")] + [
            "/api?row",
            "/mislabelled?row",
            "/api?article",
        ]
        urls = list(map(server.url, paths))
        done = Crawl(tmp_path_factory.mktemp("crawl"), urls, NEVER | NOTING, "support.components.EveryKind").wait()
    return done.stats


def items_of(stats, page):
    return [{name: value for name, value in note["item"].items() if name != "kind"} for note in stats["notes"][page]]


def test_a_sole_item_of_any_kind_gets_the_fields_that_it_declares_and_left_empty(kinds):
    items = {kind: items_of(kinds, f"a?{kind}")[0] for kind in SOLE}
    assert items["awaited"]["title"] == items["awaited"]["awaited"] == TITLE
    assert set(items["dict"]) == set(items["article"]) == FIELDS
    assert items["own"]["title"] == "The spider's title"
    assert PARAGRAPHS[0] in items["own"]["body"]
    assert items["partial"] == items["frozen"] == {"title": TITLE}
    assert items["dataclass"] == {"title": TITLE, "body": items["dict"]["body"]}
    assert items["raises"]["title"] == items["follows"]["title"] == TITLE
    assert kinds["spider_exceptions/KeyError"] == 1
    assert all(kinds["notes"][f"a?{kind}"][0]["row"] for kind in SOLE)


def test_other_items_are_left_as_they_are(kinds):
    assert items_of(kinds, "a?comments") == [COMMENT, {"author": None}]
    assert items_of(kinds, "api?row") == items_of(kinds, "mislabelled?row") == [COMMENT]
    pages = ("a?comments", "api?row", "mislabelled?row")
    assert [note["row"] for page in pages for note in kinds["notes"][page]] == [None] * 4


def test_article_items_and_empty_items_are_always_filled_from_one_extraction(kinds):
    notes = kinds["notes"]["a?mixed"]
    assert [note["item"] for note in notes if not note["row"]] == [{"kind": "mixed", **COMMENT}]
    assert [note["item"]["title"] for note in notes if note["row"]] == [TITLE] * 3
    assert items_of(kinds, "api?article")[0]["status"] == "failed"
    assert kinds["webextract/extraction/count"] == len(SOLE) + 1


def test_fields_get_an_items_own_names_and_limit_a_dict(server, crawl):
    server.add("/a", page())
    settings = {**NEVER, **NOTING, "WEBEXTRACT_FIELDS": '{"headline": "title", "writers": "author"}'}
    urls = [server.url(f"/a?{kind}") for kind in ("dict", "story", "article")]
    stats = crawl(urls, settings, "support.components.EveryKind").stats
    assert items_of(stats, "a?dict") == [{"headline": TITLE, "writers": AUTHORS}]
    assert items_of(stats, "a?story") == [{"headline": TITLE, "date": "2021-03-14"}]
    assert set(items_of(stats, "a?article")[0]) == FIELDS
    assert stats["notes"]["a?dict"][0]["row"]["author"] == AUTHORS


BY_HAND = {
    "ADDONS": {},
    "DOWNLOADER_MIDDLEWARES": {"scrapy_webextract.middlewares.RenderMiddleware": 540},
    "SPIDER_MIDDLEWARES": {"scrapy_webextract.middlewares.PairingMiddleware": 10},
    "ITEM_PIPELINES": {"scrapy_webextract.pipelines.ExtractionPipeline": 0},
}


@pytest.mark.parametrize("settings", [{}, BY_HAND], ids=["add-on", "by hand"])
def test_a_spider_can_turn_everything_off(server, crawl, settings):
    settings = {**settings, "WEBEXTRACT_BROWSER": "/nowhere/chromium"}
    done = crawl([server.add("/a", page())], settings, "support.components.SwitchedOff")
    assert ([set(item) for item in done.items], done.returncode) == ([{"probe", "flags", "latency"}], 0)
    assert not [name for name in done.stats if "webextract" in name]


FULL_DISK = """
import resource, sys
from pathlib import Path
sys.path.append(Path("a folder that a project added"))
if "serve()" in " ".join(sys.orig_argv):
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
"""


def test_pages_are_saved_and_a_full_disk_costs_no_row(server, crawl, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FULL_DISK)
    large = page(head=f"<style>/* {random.Random(0).randbytes(50_000).hex()} */</style>")
    urls = [server.add("/small", page()), server.add("/large", large)]
    settings = {**BY_HAND, "WEBEXTRACT_SAVE_PAGES": str(tmp_path / "saved")}
    done = crawl(urls, settings, python_path=[tmp_path], env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert [(item["status"], item["title"]) for item in done.items] == [("ok", TITLE)] * 2
    assert "could not be saved" in done.item("/large")["reason"]
    assert (done.returncode, done.stats["finish_reason"]) == (1, "webextract_pages_not_saved")

    [saved] = (tmp_path / "saved").iterdir()
    document = Document.load(saved)
    assert (saved.name.endswith(SUFFIX), document.url) == (True, urls[0])
    assert TITLE in document.html and TITLE in document.capture


def reset(hit):
    hit.handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


@pytest.fixture(scope="module")
def unusable(tmp_path_factory):
    with Server() as server:
        server.pages = {
            "/robots.txt": Reply("User-agent: *\nDisallow: /forbidden", content_type="text/plain"),
            "/reset": reset,
            "/silent": server.hang,
            **{f"/{status}": Reply(page(), status) for status in (403, 404, 429, 503)},
            "/pdf": Reply(b"%PDF-1.7 \x00\x01", content_type="application/pdf"),
            "/mislabelled": Reply(b"%PDF-1.7 \x00\x01"),
            "/json": Reply('{"title": "x"}', content_type="application/json"),
            "/empty": Reply(""),
            "/large": page() + " " * 200_000,
            "/loop": Reply("", 302, headers={"Location": "/loop"}),
            "/alone": page(),
        }
        special = {
            "/silent": {"meta": {"download_timeout": 1, "max_retry_times": 0}},
            "/loop": {"dont_filter": True},
            "/alone": {"meta": {"webextract": False}},
        }
        paths = [*server.pages, "/forbidden"][1:]
        requests = [{"url": server.url(path), **special.get(path, {})} for path in paths]
        settings = {"ROBOTSTXT_OBEY": True, "DOWNLOAD_MAXSIZE": 100_000, "RETRY_TIMES": 1}
        done = Crawl(tmp_path_factory.mktemp("crawl"), requests, settings).wait()
        yield done, server


@pytest.mark.parametrize(
    ("path", "status", "reason"),
    [
        ("/forbidden", "failed", "robots.txt"),
        ("/reset", "failed", "The download failed (DownloadFailedError: Connection "),
        ("/silent", "failed", "DownloadTimeoutError"),
        ("/403", "blocked", "403"),
        ("/404", "failed", "404"),
        ("/429", "failed", "429"),
        ("/503", "blocked", "503"),
        ("/pdf", "failed", "PDF"),
        ("/mislabelled", "failed", "PDF"),
        ("/json", "failed", "application/json"),
        ("/empty", "failed", "empty"),
        ("/large", "failed", "larger than"),
        ("/loop", "failed", "max redirections"),
    ],
)
def test_a_request_without_a_page_gets_a_row_that_says_why(unusable, path, status, reason):
    [item] = [item for item in unusable[0].items if item.get("url", "").endswith(path)]
    assert (item["status"], item["title"], item["author"], item["body"]) == (status, None, [], None)
    assert reason in item["reason"]


def test_errors_are_retried_and_never_rendered(unusable):
    done, server = unusable
    assert [len(server.hits_on(path)) for path in ("/429", "/503", "/404")] == [2, 2, 1]
    assert not [key for key in done.stats if key.startswith(("webextract/render/", "webextract/extraction/"))]


def test_a_request_can_opt_out(unusable):
    [item] = [item for item in unusable[0].items if "url" not in item]
    assert set(item) == {"probe", "flags", "latency"}
    assert item["flags"] == []


def test_encodings_and_limits_without_a_browser(server, crawl):
    titles = {"gbk": "潮汐节律", "shift_jis": "潮汐のリズム", "windows-1252": "marée – été", "utf-16": "潮汐 é"}
    for name, text in titles.items():
        html = page(head=f'<meta charset="{name}">', title=f"{TITLE} {text}")
        server.add(f"/{name}", Reply(html.encode(name), content_type="text/html"))
    server.add("/deep", page("<div>" * (MAX_DEPTH + 1)))
    done = crawl(list(map(server.url, server.pages)), {**NEVER, "TWISTED_REACTOR_ENABLED": False})
    assert {name: done.item(name)["title"] for name in titles} == {name: f"{TITLE} {t}" for name, t in titles.items()}
    assert (done.item("/deep")["status"], "deeper than the limit" in done.item("/deep")["reason"]) == ("failed", True)


def test_a_slow_pipeline_holds_the_downloads_back(server, crawl):
    server.add("/a", page() + " " * 500_000)
    settings = {**NEVER, "ITEM_PIPELINES": {"support.components.SlowPipeline": 300}}
    done = crawl([server.url(f"/a?{number}") for number in range(100)], settings)
    assert done.stats["downloads_while_held"] < 50
    assert len(done.items) == 100


def test_items_dropped_before_the_pipeline_leave_nothing_behind(server, crawl):
    server.add("/a", page())
    settings = {**NEVER, "ITEM_PIPELINES": {"support.components.DropsEverything": -1}}
    done = crawl([server.url(f"/a?{number}") for number in range(60)], settings)
    assert done.stats["item_dropped_count"] == 60
    assert done.stats["pairs_left"] < 5  # Scrapy may still hold the last responses

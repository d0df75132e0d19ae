"""From responses to rows, without a browser."""

import socket
import struct
from dataclasses import fields

import pytest
from support.crawling import Crawl
from support.pages import BODY, PARAGRAPHS, TITLE, content, page
from support.server import Reply, Server

from scrapy_webextract import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.core.page.limits import MAX_DEPTH

NEVER = {"WEBEXTRACT_RENDER": "never"}
FIELDS = {field.name for field in fields(Article)}


def test_every_kind_of_item_is_filled_from_one_extraction(server, crawl, tmp_path):
    url = server.add("/a", page(content(body=f"<h2>Introduction</h2>{BODY}")))
    by_hand = {
        "ADDONS": {},
        "DOWNLOADER_MIDDLEWARES": {"scrapy_webextract.middlewares.RenderMiddleware": 540},
        "SPIDER_MIDDLEWARES": {"scrapy_webextract.middlewares.PairingMiddleware": 10},
        "ITEM_PIPELINES": {"scrapy_webextract.pipelines.ExtractionPipeline": 0},
        "WEBEXTRACT_SAVE_PAGES": str(tmp_path / "saved"),
    }
    done = crawl([url], by_hand, spider="support.components.EveryKind")
    items = {item.pop("kind"): item for item in done.items}
    assert items["dict"]["title"] == items["dict"].pop("awaited") == TITLE
    assert set(items["dict"]) == set(items["article"]) == FIELDS
    assert items["own"]["title"] == "The spider's title"
    assert PARAGRAPHS[0] in items["own"]["body"]
    assert items["partial"] == items["frozen"] == {"title": TITLE}
    assert items["dataclass"] == {"title": TITLE, "body": items["dict"]["body"]}
    assert done.stats["webextract/extraction/count"] == 1

    [saved] = (tmp_path / "saved").iterdir()
    assert saved.name.endswith(SUFFIX)
    document = Document.load(saved)
    assert document.url == items["dict"]["url"]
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

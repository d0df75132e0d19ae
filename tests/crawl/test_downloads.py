"""Bodies cut short, refreshes and the HTTP cache, in a crawl and in the command."""

import gzip
import json
import os
import random
import signal
import subprocess
import sys
import zlib
from dataclasses import replace

import brotli
import pytest
from support.crawling import DEADLINE, Crawl, wait_until
from support.pages import BODY, TITLE, content, page
from support.server import Reply, Server

from scrapy_webextract.compression import decompress, zstd

NEVER = {"WEBEXTRACT_RENDER": "never"}
NOISE = random.Random(0).randbytes(200_000).hex()  # so that every format has written some of the article before it
WHOLE = page(content(body=f"{BODY}<!-- {NOISE} -->")).encode()
PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": lambda data: brotli.compress(data, quality=1)}
PACKERS["zstd"] = zstd.compress
STUB = "<p>Redirecting</p>"
RECORD = content(abstract="", body="").replace("<h2>Abstract</h2>", "")


def packed(encoding, share=1.0):
    body = PACKERS[encoding](WHOLE)
    return Reply(body[: int(share * len(body))], headers={"Content-Encoding": encoding})


def in_turn(*replies):
    waiting = list(replies)
    return lambda hit: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def refreshing(value, main=None, script=""):
    return page(main, script, head=f'<meta http-equiv="refresh" content="{value}">')


def unframed(body):
    return Reply(body, headers={"Content-Length": None, "Connection": "close"})


CUT = {
    **{f"/cut-{encoding}": packed(encoding, 0.9) for encoding in PACKERS},
    "/hung-up": unframed(WHOLE[:20_000]),
    "/range": Reply(WHOLE[:20_000], 206),
}
SOUND = {
    **{f"/whole-{encoding}": packed(encoding) for encoding in PACKERS},
    "/no-checksum": Reply(gzip.compress(WHOLE)[:-8], headers={"Content-Encoding": "gzip"}),
    "/unframed": unframed(WHOLE),
    "/no-end-tags": page().replace("</body></html>", ""),
    "/starts-its-pdf": refreshing("3; url=/paper.pdf"),
    "/record-starts-its-pdf": refreshing("0; url=/paper.pdf", RECORD),
    "/times-out": refreshing("90; url=/timed-out"),
    "/times-out-by-header": Reply(page(), headers={"Refresh": "90; url=/timed-out"}),
}
MOVED = {
    "/moved-by-tag": refreshing("2; url=/target?tag", STUB),
    "/moved-by-header": Reply(STUB, headers={"Refresh": "0; URL='/target?header'"}),
    "/moved-with-no-body": Reply("", content_type=None, headers={"Refresh": "0;url=/target?empty"}),
}


@pytest.fixture(scope="module")
def site():
    with Server() as server:
        server.pages = {**CUT, **SOUND, **MOVED, "/target": page()}
        yield server


@pytest.fixture(scope="module")
def crawled(site, tmp_path_factory):
    urls = [*map(site.url, (*CUT, *SOUND, *MOVED))]
    urls.append(site.add("/cut-once", in_turn(packed("gzip", 0.5), packed("gzip"))))
    feed = [replace(packed("gzip", share), content_type="application/rss+xml") for share in (0.5, 1)]
    urls.append(site.add("/feed-cut-once", in_turn(*feed)))
    late = refreshing("90; url=/timed-out", "", f"main.innerHTML = {json.dumps(content())}")
    urls.append({"url": site.add("/built-and-times-out", late), "meta": {"webextract_render": "auto"}})
    return Crawl(tmp_path_factory.mktemp("crawl"), urls, NEVER).wait().items


def command(*arguments, **environment):
    line = [sys.executable, "-m", "scrapy_webextract.cli", "extract", "--quiet", *arguments]
    done = subprocess.run(line, capture_output=True, text=True, timeout=DEADLINE, env=os.environ | environment)
    assert done.stderr == ""
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def downloaded(site):
    return command(*map(site.url, (*CUT, *SOUND, *MOVED)))


@pytest.fixture(params=["crawled", "downloaded"])
def rows(request):
    return {"/" + row["url"].rpartition("/")[2]: row for row in request.getfixturevalue(request.param)}


@pytest.mark.parametrize("path", CUT)
def test_a_page_that_was_cut_short_says_so(rows, path):
    assert (rows[path]["title"], rows[path]["partial"]) == (TITLE, True)
    assert "cut short" in rows[path]["reason"]


@pytest.mark.parametrize("path", SOUND)
def test_a_whole_article_is_kept(rows, site, path):
    assert (rows[path]["status"], rows[path]["title"], rows[path]["reason"]) == ("ok", TITLE, None)
    assert site.hits_on("/paper.pdf") == site.hits_on("/timed-out") == []


def test_a_refresh_off_a_stub_is_followed(rows):
    assert [rows[f"/target?{how}"]["title"] for how in ("tag", "header", "empty")] == [TITLE] * 3


@pytest.mark.parametrize("path", ["/cut-once", "/built-and-times-out"])
def test_a_crawl_asks_again_or_renders_before_it_gives_a_page_up(crawled, path):
    [row] = [row for row in crawled if row["url"].endswith(path)]
    assert (row["title"], row["partial"], row["reason"]) == (TITLE, False, None)


def test_a_list_of_articles_that_was_cut_short_is_asked_for_again(crawled, site):
    assert len(site.hits_on("/feed-cut-once")) == 2


@pytest.mark.parametrize("encoding", PACKERS)
def test_no_stream_that_is_cut_anywhere_counts_as_whole(encoding):
    text = page().encode()
    body = PACKERS[encoding](text)
    assert decompress(body, encoding.upper()) == (text, True)
    for end in range(len(body)):
        start, is_whole = decompress(body[:end], encoding)
        assert text.startswith(start) and not is_whole


def test_streams_as_servers_really_send_them():
    raw_deflate = zlib.compress(b"one", wbits=-15)
    assert decompress(raw_deflate, "deflate") == decompress(b"one", "identity") == (b"one", True)
    assert decompress(gzip.compress(b"one") + gzip.compress(b"two") + b"\r\n", "gzip") == (b"onetwo", True)
    assert decompress(brotli.compress(gzip.compress(b"one")), "gzip, br") == (b"one", True)


def test_the_cache_replays_neither_a_cookie_check_nor_a_refusal(server, crawl, tmp_path):
    def checking(hit):
        if "cookieSet" in hit.path:
            return Reply("", 302, headers={"Location": "/checks"})
        if hit.headers["Cookie"]:
            return page()
        return Reply("", 302, headers={"Location": "/checks?cookieSet=1", "Set-Cookie": "seen=1"})

    busy = Reply("Later", 429)
    requests = [
        {"url": server.add("/checks", checking), "dont_filter": True},
        server.add("/busy-once", in_turn(busy, page())),
        server.add("/busy-all-day", in_turn(busy, busy, page())),
        server.add("/cut-once", in_turn(packed("gzip", 0.5), packed("gzip"))),
    ]
    settings = {**NEVER, "RETRY_TIMES": 1, "HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path / "cache")}
    first = crawl(requests, settings)
    assert [first.item(path)["status"] for path in server.pages] == ["ok", "ok", "failed", "ok"]
    server.hits.clear()
    second = crawl(requests, settings)
    assert [(item["title"], item["reason"]) for item in second.items] == [(TITLE, None)] * 4
    assert [hit.path for hit in server.hits] == ["/busy-all-day"]


def test_the_command_never_goes_from_a_public_page_to_a_private_address(server, other_server):
    """The public site is a name that only the test's own proxy knows."""
    secret = other_server.add("/secret", page())
    server.pages = {
        "http://journal.example/302": Reply("", 302, headers={"Location": secret}),
        "http://journal.example/tag": refreshing(f"0; url={secret}", STUB),
        "http://journal.example/header": Reply(STUB, headers={"Refresh": f"0; url={secret}"}),
    }
    proxy = {"http_proxy": server.url(""), "no_proxy": "127.0.0.1"}
    other_server.add("/target", page())
    intranet = other_server.add("/intranet", Reply("", 302, headers={"Location": "/target"}))
    *refused, private = command(*server.pages, intranet, **proxy)
    assert [(row["status"], "private address" in row["reason"]) for row in refused] == [("failed", True)] * 3
    assert (private["title"], other_server.hits_on("/secret")) == (TITLE, [])
    [allowed] = command("http://journal.example/302", **proxy, WEBEXTRACT_ALLOW_PRIVATE_ADDRESSES="1")
    assert allowed["url"] == secret


def test_ctrl_c_ends_the_command_in_the_middle_of_a_download(server):
    line = [sys.executable, "-m", "scrapy_webextract.cli", "extract", "--timeout", "900", server.add("/a", server.hang)]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as running:
        try:
            wait_until(lambda: server.hits)
            running.send_signal(signal.SIGINT)
            assert "Traceback" not in running.communicate(timeout=DEADLINE)[1]
        finally:
            running.kill()
    assert running.returncode == 130


def test_the_command_verifies_certificates_and_says_how_not_to(tls_server):
    url = tls_server.add("/a", page())
    [refused], [accepted] = command(url), command(url, DOWNLOAD_VERIFY_CERTIFICATES="False")
    assert "DOWNLOAD_VERIFY_CERTIFICATES" in refused["reason"]
    assert accepted["title"] == TITLE

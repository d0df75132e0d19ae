"""Scrapy's settings hold with rendering on."""

import select
import socket
from base64 import b64encode

import pytest
from support.pages import AUTHORS, TITLE, content, page
from support.server import Reply

from scrapy_webextract.browser.chromium import Chromium
from scrapy_webextract.core.page import Document

NO_BROWSER = {"WEBEXTRACT_BROWSER": "/nowhere/chromium"}


def sent(server, path, header):
    return [hit.headers[header] for hit in server.hits_on(path)]


def test_cookies_stay_in_their_jars_and_come_back(server, crawl):
    server.add("/login", Reply(page(script="document.cookie = 'script=1'; fetch('/api')"), headers=cookie("server=2")))
    server.add("/api", Reply("", headers=cookie("api=3")))
    for name in ("same", "other", "header", "named"):
        server.add(f"/{name}", page(script=f"fetch('/{name}-api')"))
    requests = [
        {"url": server.url("/login"), "cookies": {"given": "4"}, "meta": {"cookiejar": "a"}},
        {"url": server.url("/other"), "meta": {"cookiejar": "b"}},
        {"url": server.url("/same"), "meta": {"cookiejar": "a"}},
        {"url": server.url("/header"), "headers": {"Cookie": "raw=5"}, "meta": {"dont_merge_cookies": True}},
        {"url": f"http://localhost:{server.port}/named", "cookies": {"named": "6"}},
    ]
    crawl(requests, spider="support.components.OneAfterAnother")

    def cookies(path):
        [header] = sent(server, path, "Cookie")
        return set(header.split("; ")) if header else set()

    assert cookies("/api") == {"given=4", "server=2", "script=1"}
    assert cookies("/same") == cookies("/same-api") == {"given=4", "server=2", "script=1", "api=3"}
    assert cookies("/other") == cookies("/other-api") == set()
    assert cookies("/header-api") == {"raw=5"}
    assert cookies("/named-api") == {"named=6"}


def cookie(value):
    return {"Set-Cookie": f"{value}; Path=/"}


def tunnel_to(server):
    def connect(hit):
        client = hit.handler.connection
        with socket.create_connection(("127.0.0.1", server.port)) as upstream:
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            while data := (source := select.select([client, upstream], [], [])[0][0]).recv(65536):
                (upstream if source is client else client).sendall(data)

    return connect


def test_sub_requests_go_through_the_proxy_and_never_around_it(server, other_server, tls_server, crawl):
    proxy, script = server, Reply("probe('ran')", content_type="text/javascript")
    around = other_server.url("/around")
    reach = f"fetch('{around}'); new WebSocket('{around.replace('http', 'ws')}')"
    proxy.pages = {
        "http://journal.example/a": page(script=reach) + '<script src="http://cdn.example/a.js"></script>',
        "http://cdn.example/a.js": script,
        "journal.example:443": tunnel_to(tls_server),
        other_server.url("/intranet"): page(script=reach.replace("around", "inside")),
    }
    tls_server.pages = {"/secure": page(script=";") + '<script src="/a.js"></script>', "/a.js": script}
    meta = {"proxy": f"http://reader:s%40fe@127.0.0.1:{proxy.port}"}
    urls = ["http://journal.example/a", "https://journal.example/secure", other_server.url("/intranet")]
    done = crawl([*({"url": url, "meta": meta} for url in urls), tls_server.url("/secure?direct")])

    assert [done.item(end)["probe"] for end in ("/a", "/secure", "/secure?direct")] == ["ran"] * 3
    assert other_server.hits == []
    assert len(proxy.hits_on(other_server.url("/inside"))) == 1
    assert proxy.hits_on(around) == []  # a public page cannot reach the proxy's private addresses either
    assert {hit.headers["Proxy-Authorization"] for hit in proxy.hits} == {f"Basic {b64encode(b'reader:s@fe').decode()}"}
    assert {hit.headers["Proxy-Authorization"] for hit in tls_server.hits} == {None}


def test_requests_that_share_a_connection_reach_their_own_hosts(server, other_server, crawl):
    for number, host in enumerate((server, other_server)):
        host.add("/who", Reply(str(number), headers={"Access-Control-Allow-Origin": "*"}))
    urls = [host.url("/who") for host in (server, other_server, other_server, server)]
    asking = f"let all = ''; for (const url of {urls}) all += await (await fetch(url)).text(); probe(all)"
    asking = f"(async () => {{ {asking} }})()"
    done = crawl([server.add("/a", page(script=asking))], {"TWISTED_REACTOR_ENABLED": False})
    assert done.item("/a")["probe"] == "0110"


def test_a_proxy_from_the_environment_holds_too(server, other_server, crawl):
    server.pages = {other_server.url("/a"): page(script="fetch('/api')")}
    crawl([other_server.url("/a")], env={"http_proxy": server.url(""), "no_proxy": ""})
    assert len(server.hits_on(other_server.url("/api"))) == 1
    assert other_server.hits == []


def test_user_agent_robots_offsite_size_and_latency(server, other_server, crawl):
    def leaving(url):
        return page("<p>One moment</p>", f"location = '{url}'")

    server.add("/robots.txt", Reply("User-agent: *\nDisallow: /forbidden", content_type="text/plain"))
    server.add("/large.js", Reply(" " * 200_000 + "probe('too large')", content_type="text/javascript"))
    requests = [
        server.add("/agent", page(script="probe(navigator.userAgent); fetch('/api')")),
        server.add("/to-forbidden", leaving("/forbidden")),
        server.add("/to-offsite", leaving(f"http://localhost:{other_server.port}/offsite")),
        {"url": server.add("/stays", leaving("/not-followed")), "meta": {"dont_redirect": True}},
        server.add("/framing", page() + '<iframe src="/forbidden-frame"></iframe>'),
        server.add("/large-script", page(script=";") + '<script src="/large.js"></script>'),
        server.add("/late", page(script="setTimeout(() => probe('late'), 1500)")),
    ]
    settings = {"USER_AGENT": "LibraryBot/2", "ROBOTSTXT_OBEY": True, "DOWNLOAD_MAXSIZE": 100_000}
    done = crawl(requests, settings, spider="support.components.OnLoopbackOnly")

    assert done.item("/agent")["probe"] == "LibraryBot/2"
    assert {hit.headers["User-Agent"] for hit in server.hits} == {"LibraryBot/2"}
    assert sent(server, "/api", "Accept-Language") == ["en"]
    assert "robots.txt" in done.item("/forbidden")["reason"]
    assert "offsite" in done.item("/to-offsite")["reason"]
    assert done.item("/stays")["flags"] == ["rendered"]
    assert [hit.path for hit in server.hits + other_server.hits if "forbidden" in hit.path[:10]] == []
    assert server.hits_on("/not-followed") == other_server.hits == []
    assert (done.item("/large-script")["title"], done.item("/large-script")["probe"]) == (TITLE, None)
    # AutoThrottle steers by this value, which is taken when the document arrives.
    assert done.item("/late")["probe"] == "late"
    assert done.item("/late")["latency"] == done.stats["latency/late"]


@pytest.mark.parametrize("storage", ["FilesystemCacheStorage", "DbmCacheStorage"])
def test_a_cached_crawl_gives_the_same_items_with_no_browser(server, crawl, tmp_path, storage):
    server.pages = {"/content": content(), "/target": page()}
    urls = [
        server.add("/built", page("", "fetch('/content').then((r) => r.text()).then((t) => main.innerHTML = t)")),
        server.add("/moved", page("<p>One moment</p>", "location = '/target'")),
        server.add("/unrenderable", Reply(page(head="<meta>"), content_type="application/xhtml+xml")),
    ]
    settings = {
        "HTTPCACHE_ENABLED": True,
        "HTTPCACHE_DIR": str(tmp_path / "cache"),
        "HTTPCACHE_STORAGE": f"scrapy.extensions.httpcache.{storage}",
    }
    first = crawl(urls, settings)
    server.hits.clear()
    second = crawl(urls, settings | NO_BROWSER)

    def rows(done):
        return {item["url"]: {**item, "flags": None, "latency": None} for item in done.items}

    assert rows(second) == rows(first)
    assert [item["title"] for item in second.items] == [TITLE] * 3
    assert (server.hits, second.stats["webextract/render/cached"], second.returncode) == ([], 4, 0)


def test_scrapy_playwrights_own_requests_get_layout_as_their_page_methods_left_it(server, crawl, tmp_path):
    reveal = "document.querySelector('.authors').append(', Ines Calloway'); probe('clicked')"
    server.pages = {
        "/own-clicked": page(script=";") + f'<button onclick="{reveal}">More</button>',
        "/own-held": page(script="JSON.stringify = () => 'tampered'"),
        "/own-unloaded": page() + '<img src="/hang">',
        "/own-missing": Reply(page(), 404),
        "/own-reset": lambda hit: None,
        "/ours": page(script="probe('ran')"),
    }
    urls = list(map(server.url, server.pages))
    server.add("/hang", server.hang)
    settings = {
        "DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": Chromium.configured({}).launch_options({})["executable_path"]},
        "PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": 1,  # so that one page left open would stall the crawl
        "WEBEXTRACT_SAVE_PAGES": str(tmp_path / "saved"),
        "HTTPCACHE_ENABLED": True,
        "HTTPCACHE_DIR": str(tmp_path / "cache"),
    }
    done = crawl(urls, settings, spider="support.components.WithPlaywright")
    assert [(item["title"], item["probe"], item["flags"]) for item in map(done.item, ("/own-clicked", "/ours"))] == [
        (TITLE, "clicked", ["playwright"]),
        (TITLE, "ran", ["rendered"]),
    ]
    assert done.item("/own-clicked")["author"] == [*AUTHORS, "Ines Calloway"]
    assert done.stats["seen/own-clicked"] == {"results": [None, TITLE]}
    assert done.stats["seen/own-held"]["held"] == TITLE
    assert [done.item(path)["status"] for path in ("unloaded", "missing", "reset")] == ["ok", "failed", "failed"]

    def captures():
        saved = map(Document.load, (tmp_path / "saved").iterdir())
        return {document.url.rpartition("/")[2]: document.capture for document in saved}

    first = captures()
    assert [TITLE in capture for capture in first.values()] == [True] * 4
    assert "Ines Calloway" in first["own-clicked"]
    server.hits.clear()
    crawl(urls[:3], settings, spider="support.components.WithPlaywright")
    assert (captures(), server.hits) == (first, [])

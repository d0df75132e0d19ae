"""What a crawled page cannot do, and what a crawl says when it cannot start. Every address here is a test's own."""

import os
import socket

import pytest
from support.pages import TITLE, page
from support.server import Reply

from scrapy_webextract.browser.chromium import Chromium
from scrapy_webextract.network import is_local_name, is_public

CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*, Authorization"}


def reaching(url):
    """A page that tries every way to a URL."""
    script = f"""
        const url = '{url}';
        fetch(url + '?fetch', {{mode: 'no-cors'}});
        fetch(url + '?post', {{mode: 'no-cors', method: 'POST', body: 'x'.repeat(1000)}});
        navigator.sendBeacon(url + '?beacon');
        new WebSocket(url.replace('http', 'ws') + '?socket');
        new Worker(URL.createObjectURL(new Blob([`fetch('${{url}}?worker')`])));
        open(url + '?popup');
        setTimeout(() => probe('ran'), 1000);
    """
    head = f'<link rel="stylesheet" href="{url}?style"><link rel="prefetch" href="{url}?prefetch">'
    tags = f'<script src="{url}?script"></script><iframe src="{url}?frame"></iframe><object data="{url}?object">'
    return page(script=script, head=head) + tags


def test_a_public_page_cannot_reach_private_addresses(server, other_server, crawl):
    by_number, by_name = other_server.url, lambda path: f"http://localhost:{other_server.port}{path}"
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        call = (
            f"const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:127.0.0.1:{udp.getsockname()[1]}'}}]}});"
            "peer.createDataChannel('x'); peer.setLocalDescription(); setTimeout(() => probe('ran'), 1000)"
        )
        urls = [
            server.add("/public-1", reaching(by_number("/secret"))),
            server.add("/public-2", reaching(by_name("/secret"))),
            server.add("/public-3", reaching(server.url("/secret"))),  # as if its own name now led to a private address
            server.add("/public-4", page(script=call)),
            server.add("/public-5", page("<p>One moment</p>", f"location = '{by_name('/secret')}'")),
            server.add("/intranet", reaching(by_name("/shared"))),
        ]
        done = crawl(urls, {"DOWNLOADER_MIDDLEWARES": {"support.components.SeemsPublic": 950}})
        with pytest.raises(BlockingIOError):
            udp.recv(1, socket.MSG_DONTWAIT)
    assert [item["probe"] for item in done.items if "probe" in item] == ["ran"] * (len(urls) - 1)
    assert "private address" in done.item("/public-5")["reason"]
    assert server.hits_on("/secret") == other_server.hits_on("/secret") == []
    reached = {hit.path.partition("?")[2]: hit for hit in other_server.hits_on("/shared")}
    assert {"fetch", "post", "beacon", "socket", "worker", "style", "script"} <= set(reached)
    assert reached["post"].body == b"x" * 1000


def test_credentials_files_and_downloads(server, other_server, crawl, tmp_path):
    secret = tmp_path / "secret.js"
    secret.write_text("probe('read a local file')")
    local = tmp_path / "local.html"
    local.write_text(page(script="probe('rendered')"))
    server.add("/bounce", Reply("", 302, headers={"Location": other_server.url("/bounced")}))
    other_server.pages = dict.fromkeys(("/api", "/bounced"), Reply("", headers=CORS))
    other_server.add("/asks", Reply("", 401, headers={"WWW-Authenticate": 'Basic realm="x"'}))
    other_server.add("/landed", page())
    asking = f"fetch('/api'); fetch('/bounce'); fetch('{other_server.url('/api')}')"
    asking = page(script=asking) + f'<script src="{other_server.url("/asks")}"></script>'
    credentials = {"headers": {"X-Api-Key": "key"}, "meta": {"http_user": "reader", "http_pass": "word"}}
    reading = f"fetch('{secret.as_uri()}').then((r) => r.text()).then(probe); location = '{local.as_uri()}'"
    download = "Object.assign(document.createElement('a'), {href: '/file.zip', download: 'a.zip'}).click()"
    requests = [
        {"url": server.add("/members", asking), **credentials},
        {"url": server.add("/leaves", page("", f"location = '{other_server.url('/landed')}'")), **credentials},
        server.add("/reads", page(script=reading) + f'<script src="{secret.as_uri()}"></script>'),
        server.add("/downloads", page(script=f"{download}; probe('ran')")),
        local.as_uri(),
    ]
    done = crawl(requests)

    [own] = server.hits_on("/api")
    assert (own.headers["Authorization"], own.headers["X-Api-Key"]) == ("Basic cmVhZGVyOndvcmQ=", "key")
    assert {hit.path for hit in other_server.hits} == {"/api", "/bounced", "/asks", "/landed"}
    assert {(hit.headers["Authorization"], hit.headers["X-Api-Key"]) for hit in other_server.hits} == {(None, None)}
    assert (done.item("/reads")["title"], done.item("/reads")["probe"]) == (TITLE, None)
    assert (done.item("/downloads")["probe"], server.hits_on("/file.zip")) == ("ran", [])
    assert (done.item("local.html")["title"], done.item("local.html")["probe"]) == (TITLE, None)


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.0.9",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
    ],
)
def test_private_addresses_are_known(host):
    assert not is_public(host)
    assert is_local_name(host)


def test_names_that_are_private_on_their_face():
    names = [
        "127.1",
        "0x7f.0.0.1",
        "localhost",
        "localhost.",
        "app.localhost",
        "printer.local",
        "intranet",
        "journal.example",
        "100.0.0.1",
    ]
    assert list(map(is_local_name, names)) == [True] * 7 + [False] * 2


@pytest.mark.parametrize(
    ("user", "setting", "expected"), [(1000, None, True), (0, None, False), (1000, "False", False)]
)
def test_the_sandbox_is_on_unless_the_user_is_root(monkeypatch, user, setting, expected):
    monkeypatch.delenv("WEBEXTRACT_BROWSER_SANDBOX", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert (
        Chromium.configured({"WEBEXTRACT_BROWSER_SANDBOX": setting}).launch_options({})["chromium_sandbox"] is expected
    )


def test_the_sandbox_is_on_where_there_are_no_user_ids(monkeypatch):
    monkeypatch.delattr(os, "geteuid")
    assert Chromium().launch_options({})["chromium_sandbox"] is True


def test_a_sandbox_that_cannot_start_is_explained(server, crawl, tmp_path):
    browser = tmp_path / "chromium"
    browser.write_text("#!/bin/sh\necho 'FATAL: No usable sandbox! You can try using --no-sandbox.' >&2; exit 1\n")
    browser.chmod(0o755)
    done = crawl([server.add("/a", page())], {"WEBEXTRACT_BROWSER": str(browser)})
    assert "user namespaces" in done.log and "WEBEXTRACT_BROWSER_SANDBOX" in done.log
    assert (done.returncode, server.hits) == (1, [])


def test_a_crawl_with_no_browser_stops_at_start_with_one_message(server, crawl, tmp_path):
    nothing = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path), "WEBEXTRACT_BROWSER": ""}
    done = crawl([server.add("/a", page())], env=nothing)
    [message] = [line for line in done.log.splitlines() if "ERROR:" in line]
    assert "playwright install" in message and 'WEBEXTRACT_RENDER = "never"' in message
    assert "Traceback" not in done.log
    assert (done.returncode, server.hits) == (1, [])


def test_a_browser_found_missing_later_ends_the_crawl_without_losing_rows(server, crawl):
    server.add("/a", page())
    requests = [{"url": server.url(f"/a?{number}"), "meta": {"webextract_render": "always"}} for number in range(3)]
    done = crawl(requests, {"WEBEXTRACT_RENDER": "never", "WEBEXTRACT_BROWSER": "/nowhere/chromium"})
    assert (done.log.count("No Chromium was found"), done.returncode) == (1, 1)
    assert [(item["title"], "no browser" in item["reason"]) for item in done.items] == [(TITLE, True)] * len(
        server.hits
    )

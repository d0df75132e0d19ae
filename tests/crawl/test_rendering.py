"""What a rendered crawl finds. One crawl carries all the pages."""

import json
import time

import pytest
from support.crawling import Crawl
from support.pages import ABSTRACT, TITLE, content, page
from support.server import Reply, Server

FILL = "main.innerHTML = await (await fetch('/content')).text(); probe('built')"
BUILT = {
    "/at-once": f"main.innerHTML = {json.dumps(content())}; probe('built')",
    "/fetched": f"(async () => {{ {FILL} }})()",
    "/a-second-after-load": f"onload = () => setTimeout(async () => {{ {FILL} }}, 1000)",
    "/slow-answer": f"fetch('/slow').then(() => setTimeout(async () => {{ {FILL} }}, 300))",
    "/countdown": f"let n = 3; const t = setInterval(async () => {{ if (!--n) {{ clearInterval(t); {FILL} }} }}, 300)",
    "/next-frame": f"requestAnimationFrame(() => requestAnimationFrame(async () => {{ {FILL} }}))",
    "/in-view": f"new IntersectionObserver(async () => {{ {FILL} }}).observe(main)",
    "/when-idle": f"requestIdleCallback(async () => {{ {FILL} }})",
    "/imported": f"import('/slow').then(async () => {{ {FILL} }})",
    "/xhr": "const x = new XMLHttpRequest(); x.open('GET', '/content'); "
    "x.onload = () => { main.innerHTML = x.response; probe('built') }; x.send()",
    "/shadow": f"main.attachShadow({{mode: 'open'}}).innerHTML = {json.dumps(content())}; probe('built')",
    "/tampering": f"main.innerHTML = {json.dumps(content())}; probe('built'); "
    "JSON.stringify = Array.prototype.push = window.eval = Element.prototype.getAttribute = () => { throw 1 }",
    "/new-address": f"history.pushState(null, '', '/elsewhere'); (async () => {{ {FILL} }})()",
}
ENCODED = {"gbk": "潮汐节律", "shift_jis": "潮汐のリズム", "windows-1252": "marée – été", "utf-16": "潮汐 é"}


def slow(hit):
    time.sleep(2.5)
    return Reply("", content_type="text/javascript")


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def done(server, tmp_path_factory):
    server.pages = {"/content": content(), "/slow": slow}
    requests = [server.add(path, page("", script)) for path, script in BUILT.items()]
    for name, text in ENCODED.items():
        # The script names no encoding, so it has its page's.
        server.add(f"/{name}.js", Reply(f"probe('{text}')".encode(name), content_type="text/javascript"))
        html = page(script=";", head=f'<meta charset="{name}">', title=f"{TITLE} {text}")
        html += f'<script src="/{name}.js"></script>'
        requests.append(server.add(f"/{name}", Reply(html.encode(name), content_type="text/html")))
    xhtml = page(head='<script src="/none.js"/>').replace("doctype", "DOCTYPE")
    xhtml = xhtml.replace("<html ", '<html xmlns="http://www.w3.org/1999/xhtml" ')
    server.add("/post", lambda hit: page(script=f"probe('{hit.method} {hit.body.decode()}')"))
    requests += [
        server.add("/static", page()),
        server.add("/fragment", page(script="probe(location.hash)")) + "#part",
        server.add("/xhtml", Reply(xhtml, content_type="application/xhtml+xml")),
        server.add("/broken-xhtml", Reply(page(head="<meta>"), content_type="application/xhtml+xml")),
        {"url": server.add("/never", page(script="probe('ran')")), "meta": {"webextract_render": "never"}},
        {"url": server.url("/post"), "method": "POST", "body": "q=diatoms"},
        server.add("/moved", page("<p>One moment</p>", "location.replace('/target')")),
        server.add("/moved-late", page("<p>One moment</p>", "setTimeout(() => location = '/target?late', 500)")),
        server.add("/starts-pdf", page(script="location = '/paper.pdf'")),
    ]
    server.add("/target", page())
    return Crawl(tmp_path_factory.mktemp("crawl"), requests).wait()


@pytest.mark.parametrize("path", BUILT)
def test_content_that_scripts_build_is_extracted_and_seen_by_selectors(done, path):
    item = done.item(path)
    assert (item["status"], item["reason"], item["title"], item["probe"]) == ("ok", None, TITLE, "built")
    assert ABSTRACT in f"{item['abstract']} {item['body']}"


@pytest.mark.parametrize("name", ENCODED)
def test_legacy_encodings_hold_for_the_page_and_its_scripts(done, name):
    item = done.item(f"/{name}")
    assert (item["title"], item["probe"]) == (f"{TITLE} {ENCODED[name]}", ENCODED[name])


def test_xhtml_is_read_as_xhtml_or_else_from_its_source(done):
    assert (done.item("/xhtml")["title"], done.item("/xhtml")["reason"]) == (TITLE, None)
    assert done.item("/broken-xhtml")["title"] == TITLE
    assert "not well-formed" in done.item("/broken-xhtml")["reason"]


def test_a_fragment_reaches_the_page(done):
    [item] = [item for item in done.items if "/fragment" in item["url"]]
    assert item["probe"] == "#part"


def test_a_request_can_choose_not_to_be_rendered(done):
    item = done.item("/never")
    assert (item["title"], item["probe"], item["flags"]) == (TITLE, None, [])


def test_the_answer_to_a_post_is_rendered_without_posting_again(done, server):
    assert done.item("/post")["probe"] == "POST q=diatoms"
    assert len(server.hits_on("/post")) == 1


def test_script_redirects_are_followed(done):
    assert done.item("/target")["title"] == done.item("/target?late")["title"] == TITLE
    assert not [item for item in done.items if "/moved" in item["url"]]


def test_an_article_that_goes_on_to_its_pdf_is_kept(done, server):
    assert done.item("/starts-pdf")["title"] == TITLE
    assert server.hits_on("/paper.pdf") == []


def test_rendering_is_no_second_request(done, server):
    assert len(server.hits_on("/static")) == 1
    assert done.stats["downloader/request_count"] == len(done.items) + done.stats["webextract/render/redirected"]


def test_nothing_outlives_the_crawl_or_is_logged_as_an_error(done):
    assert done.processes() == []
    assert "log_count/ERROR" not in done.stats
    assert "Traceback" not in done.log

"""Bad pages and dying processes cost no more than they must."""

import os
import signal
import threading

import pytest
from support.crawling import Crawl, wait_until
from support.pages import TITLE, content, page
from support.server import Reply, Server

LOOP = "for (;;) {}"
UNRENDERABLE = {
    "/loops-before-load": (page(script=LOOP), "not ready within"),
    "/crashes": (page(script="const all = []; for (;;) all.push(new Array(1e6).fill(1.5))"), "crashed"),
    "/grows": (page(script="main.append('x'.repeat(2e6))"), "grew past the limit"),
}
RENDERABLE = {
    "/hung-script": "document.write('<script src=/hang></' + 'script>')",
    "/loops-after-load": f"onload = () => setTimeout(() => {{ {LOOP} }})",
    "/loops-again-and-again": f"onload = () => setInterval(() => {{ {LOOP} }})",
    "/loops-on-leaving": f"onpagehide = onunload = () => {{ {LOOP} }}",
    "/never-loads": "document.head.append(Object.assign(document.createElement('script'), {src: '/hang'}))",
    "/hogs-connections": "for (let n = 0; n < 40; n++) fetch('/hang?' + n)",
    "/dialogs": "alert(1); confirm(2); prompt(3); print(); onbeforeunload = () => 'stay'",
    "/popups": "for (let n = 0; n < 5; n++) open('/popup')",
    "/reloads": "location.reload(); setInterval(() => location.reload(), 10)",
    "/closes": "close()",
    "/goes-back": "history.back()",
    "/goes-blank": "location = 'about:blank'",
    "/keeps-growing": "setInterval(() => document.querySelector('footer').append('Still more news. '.repeat(2)), 50)",
    "/throws": "setTimeout(() => { throw new Error('broken') })",
}


@pytest.fixture(scope="module")
def bad_pages(tmp_path_factory):
    with Server() as server:
        server.pages = {"/hang": server.hang, "/content": content()}
        fill = "fetch('/content').then((r) => r.text()).then((text) => { main.innerHTML = text; probe('ran') })"
        server.add("/good", page("", fill))
        bad = [server.add(path, html) for path, (html, _) in UNRENDERABLE.items()]
        bad += [server.add(path, page(script=f"probe('ran'); {script}")) for path, script in RENDERABLE.items()]
        # The pages that use up their time get less of it.
        timeouts = {server.url("/loops-before-load"): 5, server.url("/hung-script"): 40}
        requests = []
        for number, url in enumerate(bad):
            meta = {"download_timeout": timeouts[url]} if url in timeouts else {}
            requests += [{"url": url, "meta": meta}, server.url(f"/good?{number}")]
        settings = {
            "WEBEXTRACT_RENDER_WAIT": 10,
            "DOWNLOAD_MAXSIZE": 1_000_000,
            "PLAYWRIGHT_LAUNCH_OPTIONS": {"args": ["--js-flags=--max-old-space-size=64"]},
        }
        yield Crawl(tmp_path_factory.mktemp("crawl"), requests, settings).wait(), server


@pytest.mark.parametrize("path", UNRENDERABLE)
def test_a_page_that_cannot_be_rendered_is_read_from_its_html(bad_pages, path):
    item = bad_pages[0].item(path)
    assert (item["status"], item["title"]) == ("ok", TITLE)
    assert "could not be rendered" in item["reason"]
    assert UNRENDERABLE[path][1] in item["reason"]


@pytest.mark.parametrize("path", RENDERABLE)
def test_an_unruly_page_is_rendered_all_the_same(bad_pages, path):
    item = bad_pages[0].item(path)
    assert (item["title"], item["probe"], item["reason"]) == (TITLE, "ran", None)


def test_bad_pages_do_not_harm_their_neighbours(bad_pages):
    done, server = bad_pages
    good = [(item["title"], item["probe"], item["reason"]) for item in done.items if "/good" in item["url"]]
    assert good == [(TITLE, "ran", None)] * (len(UNRENDERABLE) + len(RENDERABLE))
    assert done.stats["webextract/render/failed"] == len(UNRENDERABLE)
    assert done.stats["webextract/render/never_quiet"] >= 5
    assert done.stats["webextract/browser/launches"] == 1
    assert (server.hits_on("/popup"), len(server.hits_on("/reloads"))) == ([], 1)
    assert done.processes() == []
    assert "Traceback" not in done.log


class Turnstile:
    """A script that is held back, so that a test can act while pages are in the middle of rendering."""

    def __init__(self, server):
        self.server = server
        self.open = threading.Event()
        server.add("/held.js", self.answer)
        server.add("/a", page(script=";") + '<script src="/held.js"></script>')

    def answer(self, hit):
        self.open.wait(240)
        return Reply("probe('ran')", content_type="text/javascript")

    def urls(self, count):
        return [self.server.url(f"/a?{number}") for number in range(count)]

    def wait_for_pages(self, count=2):
        wait_until(lambda: len(self.server.hits_on("/held.js")) >= count, "pages to be rendering")


def assert_all_rendered(done, count):
    assert [(item["title"], item["probe"], item["reason"]) for item in done.items] == [(TITLE, "ran", None)] * count
    assert len({item["url"] for item in done.items}) == count


def wait_for_the_end_of(processes):
    assert processes
    wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in processes), "processes to end")


@pytest.mark.parametrize("victim", ["--remote-debugging-pipe", "run-driver"], ids=["browser", "driver"])
def test_the_crawl_goes_on_after_a_kill(server, start_crawl, victim):
    turnstile = Turnstile(server)
    running = start_crawl(turnstile.urls(4), {"WEBEXTRACT_RENDER_PAGES": 2})
    turnstile.wait_for_pages()
    before = running.processes()
    for process in running.processes(victim):
        if "--type" not in " ".join(process.cmdline()):
            process.kill()
    turnstile.open.set()
    assert_all_rendered(running.wait(), 4)
    assert running.stats["webextract/browser/launches"] == 2
    wait_for_the_end_of(before)
    assert running.processes() == []


def test_ctrl_c_finishes_the_pages_under_way_and_jobdir_resumes_the_rest(server, start_crawl, tmp_path):
    turnstile = Turnstile(server)
    settings = {"JOBDIR": str(tmp_path / "job"), "CONCURRENT_REQUESTS": 2}
    first = start_crawl(turnstile.urls(6), settings)
    turnstile.wait_for_pages()
    before = first.processes()
    os.killpg(first.process.pid, signal.SIGINT)  # as a terminal does
    wait_until(lambda: "Closing spider (shutdown)" in first.log)
    turnstile.open.set()
    assert_all_rendered(first.wait(), 2)
    wait_for_the_end_of(before)

    second = start_crawl(turnstile.urls(6), settings).wait()
    assert_all_rendered(second, 4)
    assert {item["url"] for item in first.items + second.items} == set(turnstile.urls(6))


@pytest.mark.parametrize("how", ["killed", "three times Ctrl-C"])
def test_nothing_outlives_a_crawl_that_is_cut_short(server, start_crawl, how):
    turnstile = Turnstile(server)
    running = start_crawl([server.add("/plain", page()), *turnstile.urls(2)])
    turnstile.wait_for_pages()
    wait_until(lambda: running.processes("webextract.worker"), "a worker")
    before = running.processes()
    if how == "killed":
        running.process.kill()
    else:
        for said in ("gracefully", "twice", "unclean shutdown"):
            os.killpg(running.process.pid, signal.SIGINT)
            wait_until(lambda said=said: said in running.log)
    running.wait()
    wait_for_the_end_of(before)
    turnstile.open.set()


SABOTAGE = """
import os, sys, time
if "serve()" in " ".join(sys.orig_argv):
    from scrapy_webextract.workers import worker

    def analyse(document, options, analyse=worker.analyse):
        if "/raises" in document.url:
            raise KeyError("no such block")
        if "/hangs" in document.url:
            time.sleep(1000)
        if "/dies-once" in document.url and not os.path.exists("died"):
            open("died", "w").close()
            os.kill(os.getpid(), 9)
        if "/always-dies" in document.url:
            os.kill(os.getpid(), 9)
        print("Some library's chatter")
        return analyse(document, options)

    worker.analyse = analyse
"""


def test_a_fault_in_extraction_costs_only_its_page(server, crawl, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
    paths = ["/raises", "/hangs", "/dies-once", "/always-dies", *(f"/good-{number}" for number in range(6))]
    settings = {"WEBEXTRACT_RENDER": "never", "WEBEXTRACT_EXTRACTION_TIMEOUT": 20, "WEBEXTRACT_WORKERS": 2}
    done = crawl([server.add(path, page()) for path in paths], settings, python_path=[tmp_path])
    for path, reason in {"/raises": "KeyError", "/hangs": "longer than 20 seconds", "/always-dies": "died"}.items():
        assert done.item(path)["status"] == "failed"
        assert reason in done.item(path)["reason"]
    assert [done.item(path)["title"] for path in paths if "good" in path or "once" in path] == [TITLE] * 7
    assert done.stats["webextract/extraction/failed"] == 3
    assert done.processes() == []

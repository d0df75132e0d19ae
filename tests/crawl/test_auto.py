"""`WEBEXTRACT_RENDER = "auto"` renders the pages that scripts complete."""

import pytest
from support.crawling import Crawl
from support.server import Server
from support.unfinished import FINISHED, PAPERS, STORIES

from scrapy_webextract.core.article import MAIN_FIELDS
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document
from scrapy_webextract.workers.task import Task
from scrapy_webextract.workers.worker import perform

UNFINISHED = {
    **{f"/paper/{name}": html for name, html in PAPERS.items()},
    **{f"/story/{name}": html for name, html in STORIES.items()},
}


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def done(server, tmp_path_factory):
    requests = [server.add(path, html) for path, html in UNFINISHED.items()]
    for kind in ("paper", "story"):
        requests.append({"url": server.add(f"/always/{kind}", FINISHED[kind]), "meta": {"webextract_render": "always"}})
    return Crawl(tmp_path_factory.mktemp("crawl"), requests, {"WEBEXTRACT_RENDER": "auto"}).wait()


@pytest.mark.parametrize("path", UNFINISHED)
def test_an_unfinished_page_gives_the_fields_of_the_finished_one(done, path):
    item, whole = done.item(path), done.item(f"/always/{path.split('/')[1]}")
    assert (item["flags"], item["status"]) == (["rendered"], "ok")
    assert {name: item[name] for name in MAIN_FIELDS} == {name: whole[name] for name in MAIN_FIELDS}


@pytest.mark.parametrize("name", FINISHED)
def test_a_finished_page_shows_no_need(name):
    task = Task(Document("https://journal.example/a", FINISHED[name]), Options(), assess_rendering=True)
    assert perform(task).render_need is None


def test_a_page_is_downloaded_once(done, server):
    assert sorted(hit.path for hit in server.hits) == sorted(server.pages)

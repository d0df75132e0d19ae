"""What release 0.1.0 stored still opens whole.

The archive holds its HTTP caches under `always` and `auto`, and its saved pages, of a crawl of the paths below.
"""

import tarfile
from pathlib import Path

import pytest
from support.pages import ABSTRACT, AUTHORS, PARAGRAPHS, TITLE

from scrapy_webextract.core.extraction import extract_document
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document

PATHS = ("/plain", "/built", "/moved", "/refreshed", "/unrenderable")


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("stored-by-0.1.0.tar.gz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path / "stored")
    return tmp_path / "stored"


def is_whole(row):
    has_text = all(paragraph in f"{row['abstract']} {row['body']}" for paragraph in (ABSTRACT, *PARAGRAPHS))
    return has_text and (row["title"], row["author"]) == (TITLE, AUTHORS)


@pytest.mark.parametrize("mode", ["always", "auto"])
def test_its_cache_is_crawled_with_no_network_and_no_browser(server, crawl, stored, mode):
    requests = [{"url": f"http://journal.example{path}", "meta": {"proxy": server.url("")}} for path in PATHS]
    settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(stored / f"cache-{mode}")}
    done = crawl(requests, {**settings, "WEBEXTRACT_RENDER": mode, "WEBEXTRACT_BROWSER": "/nowhere/chromium"})
    assert list(map(is_whole, done.items)) == [True] * len(PATHS)
    assert (server.hits, done.returncode) == ([], 0)


def test_its_saved_pages_open_with_their_layout(stored):
    documents = [Document.load(file) for file in (stored / "pages").iterdir()]
    articles = [document for document in documents if not document.url.endswith("/moved")]
    assert [is_whole(vars(extract_document(document, Options()))) for document in articles] == [True] * len(PATHS)
    assert sum(bool(document.capture) for document in articles) == len(PATHS) - 1

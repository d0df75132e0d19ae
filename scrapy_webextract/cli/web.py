"""The command's downloads. Scrapy makes them, with the checks that a crawl has."""

import asyncio
import logging
import os
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from io import BufferedIOBase
from typing import Any, NamedTuple, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from scrapy_webextract.addon import DOWNLOAD_CHECKS
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.errbacks import failed_request
from scrapy_webextract.middlewares import private_addresses
from scrapy_webextract.responses import notes_on, page_in, refusal

_SETTINGS: dict[str, Any] = {
    "TWISTED_REACTOR_ENABLED": False,
    "EXTENSIONS_BASE": {},
    "DOWNLOADER_MIDDLEWARES": DOWNLOAD_CHECKS | private_addresses.MIDDLEWARES,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "DOWNLOAD_MAXSIZE": MAX_BYTES,
    "RETRY_ENABLED": False,
    "USER_AGENT": "webextract",
    "WEBEXTRACT_WORKERS": 1,  # started only to judge a page that has a refresh
}
_VERIFY = "DOWNLOAD_VERIFY_CERTIFICATES"

logging.getLogger("scrapy").addHandler(logging.NullHandler())  # the rows say what went wrong


class Download(NamedTuple):
    page: Document | Article
    notes: tuple[str, ...] = ()
    is_public: bool = False


class _Waiting(Spider):
    name = "webextract"


class Downloader:
    def __init__(self, timeout: float) -> None:
        settings = {**_SETTINGS, "DOWNLOAD_TIMEOUT": timeout, _VERIFY: os.environ.get(_VERIFY) or True}
        self._crawler = Crawler(_Waiting, settings)

    async def __aenter__(self) -> Self:
        self._crawler.signals.connect(_stay_open, signals.spider_idle)
        self._crawling = asyncio.create_task(self._crawler.crawl_async())
        started = asyncio.create_task(self._crawler.signals.wait_for(signals.engine_started))
        done, _ = await asyncio.wait((self._crawling, started), return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._crawler.stop_async(mode="fast")
        await self._crawling

    async def download(self, url: str) -> Download:
        try:
            response = await self._crawler.engine.download_async(Request(url))
        except Exception as error:  # each of Scrapy's handlers and middlewares has errors of its own
            return Download(failed_request(url, error))
        page = refusal(response) or Document(response.url, response.text)
        return Download(page, notes_on(response), bool(response.meta.get(private_addresses.PUBLIC_ONLY)))


def _stay_open() -> None:
    raise DontCloseSpider


download = Downloader.download


def archived_pages(archive: AbstractContextManager[BufferedIOBase]) -> Iterator[Document | Article]:
    """The HTML responses of an archive, redirects aside. If it is damaged, a last `failed` verdict says so."""
    has_pages = False
    try:
        with archive as file:
            for record in ArchiveIterator(_Strict(file)):
                if record.rec_type in ("response", "resource") and (page := _archived_page(record)):
                    has_pages = True
                    yield page
                while record.raw_stream.read(65536):
                    pass
                if getattr(record.raw_stream, "limit", 0):
                    raise EOFError("it ends in the middle of a record")
    except (OSError, EOFError, ArchiveLoadFailed, zlib.error) as error:
        yield Article(None, "failed", f"The archive cannot be read to its end ({' '.join(str(error).split())[:200]}).")
    else:
        if not has_pages:
            yield Article(None, "failed", "The archive holds no HTML page.")


class _Strict:
    """warcio takes the EOFError of a gzip file that is cut short for the archive's proper end."""

    def __init__(self, file: BufferedIOBase) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        try:
            return self._file.read1(size)
        except EOFError:
            raise OSError("it ends in the middle of a record") from None


def _archived_page(record: Any) -> Document | Article | None:
    url, http = record.rec_headers.get_header("WARC-Target-URI", ""), record.http_headers
    content_type = (http or record.rec_headers).get_header("Content-Type", "")
    status = int(code) if http and (code := http.get_statuscode()).isdecimal() else 200
    if (
        (content_type and "html" not in content_type.lower())
        or 300 <= status < 400
        or "://" not in url
        or url.endswith("/robots.txt")
    ):
        return None
    body = record.content_stream().read(MAX_BYTES + 1)
    if not content_type and not body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return None
    if record.rec_headers.get_header("WARC-Truncated"):
        return Article(url, "failed", "The archive holds only the start of the page.")
    return (
        None
        if len(body) <= MAX_BYTES and _is_cut_off(record)
        else page_in(url, status, content_type or "text/html", body)
    )


def _is_cut_off(record: Any) -> bool:
    return not record.raw_stream.read(1) and bool(getattr(record.raw_stream, "limit", 0))

"""The command's downloads. Scrapy makes them, with the checks that a crawl has."""

import asyncio
import logging
import os
from typing import Any, NamedTuple, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from scrapy_webextract.addon import DOWNLOAD_CHECKS
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.errbacks import failed_request
from scrapy_webextract.middlewares import private_addresses
from scrapy_webextract.responses import notes_on, refusal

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

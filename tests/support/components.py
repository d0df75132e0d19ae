"""Spiders and components that single tests crawl with."""

import asyncio
import dataclasses
import gc
from ipaddress import ip_address

import attrs
from scrapy import Field, Item, Request, signals
from scrapy.exceptions import DropItem
from scrapy_playwright.page import PageMethod

from scrapy_webextract import ArticleItem
from scrapy_webextract.service import Service, article_of
from support.spiders import Pages


class PartialItem(Item):
    kind = Field()
    title = Field()


class KindItem(ArticleItem):
    kind = Field()


@dataclasses.dataclass
class DataItem:
    kind: str
    title: str | None = None
    body: str = ""


@attrs.frozen
class FrozenItem:
    kind: str
    title: str | None = None


class EveryKind(Pages):
    async def parse(self, response):
        article = await article_of(response, self.crawler)
        yield {"kind": "dict", "awaited": article.title}
        yield {"kind": "own", "title": "The spider's title", "body": ""}
        yield KindItem(kind="article")
        yield PartialItem(kind="partial")
        yield DataItem("dataclass")
        yield FrozenItem("frozen")


class OneAfterAnother(Pages):
    """Sends each request once the one before it has been answered."""

    async def start(self):
        yield self._request(0)

    def parse(self, response, position):
        yield from super().parse(response)
        if position + 1 < len(self.requests):
            yield self._request(position + 1)

    def _request(self, position):
        return Request(**self.requests[position], cb_kwargs={"position": position})


class WithPlaywright(Pages):
    async def start(self):
        own, plain = self.requests
        methods = [PageMethod("click", "button")]
        yield Request(own, meta={"playwright": True, "playwright_page_methods": methods})
        yield Request(plain)


class OnLoopbackOnly(Pages):
    """Also notes each latency at the moment when AutoThrottle reads it."""

    allowed_domains = ("127.0.0.1",)

    async def start(self):
        self.crawler.signals.connect(self.note_latency, signals.response_downloaded)
        async for request in super().start():
            yield request

    def note_latency(self, request):
        self.crawler.stats.set_value(f"latency/{request.url.rpartition('/')[2]}", request.meta["download_latency"])


class SeemsPublic:
    """Labels responses from /public... as having come from a public address. Nothing connects to that address."""

    def process_response(self, request, response):
        if "/public" in response.url:
            response.ip_address = ip_address("100.0.0.1")
        return response


class SlowPipeline:
    """Holds every item until the downloads have stopped, and notes how many there were by then."""

    def __init__(self, crawler):
        self.stats = crawler.stats
        self.stalled = None

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    async def process_item(self, item):
        self.stalled = self.stalled or asyncio.create_task(self._wait_for_stall())
        await self.stalled
        return item

    async def _wait_for_stall(self):
        count = None
        while count != (count := self.stats.get_value("downloader/request_count")):
            await asyncio.sleep(1)
        self.stats.set_value("downloads_while_held", count)


class DropsEverything:
    def __init__(self, crawler):
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def process_item(self, item):
        raise DropItem("unwanted")

    def close_spider(self):
        gc.collect()  # Scrapy leaves a dropped item's response in a reference cycle
        self.crawler.stats.set_value("pairs_left", len(Service.of(self.crawler)._pairs))

"""Spiders and components that single tests crawl with."""

import asyncio
import dataclasses
import gc
from ipaddress import ip_address
from typing import ClassVar

import attrs
from itemadapter import ItemAdapter
from scrapy import Field, Item, Request, signals
from scrapy.exceptions import DropItem
from scrapy_playwright.page import PageMethod

from scrapy_webextract import ArticleItem
from scrapy_webextract.service import Service, article_of, filled_row
from support.spiders import Pages


class PartialItem(Item):
    kind = Field()
    title = Field()


class KindItem(ArticleItem):
    kind = Field()


@dataclasses.dataclass
class DataItem:
    kind: str = ""
    title: str | None = None
    body: str = ""


@attrs.frozen
class FrozenItem:
    kind: str
    title: str | None = None


@dataclasses.dataclass
class StoryItem:
    kind: str
    headline: str | None = None
    date: str | None = None


class EveryKind(Pages):
    """Yields the items that the URL's query names."""

    async def parse(self, response):
        kind = response.url.rpartition("?")[2]
        comments = [{"kind": kind, "author": None, "change": "-5%"}, {"author": None}]
        items = {
            "dict": lambda: [{"kind": kind}],
            "own": lambda: [{"kind": kind, "title": "The spider's title", "body": ""}],
            "article": lambda: [KindItem(kind=kind)],
            "partial": lambda: [PartialItem(kind=kind)],
            "dataclass": lambda: [DataItem(kind)],
            "frozen": lambda: [FrozenItem(kind)],
            "story": lambda: [StoryItem(kind)],
            "raises": lambda: [{"kind": kind}],
            "follows": lambda: [Request(response.urljoin("?nothing")), {"kind": kind}],
            "row": lambda: comments[:1],
            "comments": lambda: comments,
            "mixed": lambda: [comments[0], KindItem(kind=kind), {}, DataItem()],
        }
        if kind == "awaited":
            yield {"kind": kind, "awaited": (await article_of(response, self.crawler)).title}
        for item in items.get(kind, list)():
            yield item
        if kind == "raises":
            raise KeyError("a selector")


class NotesOwnership:
    """Hands on a copy of each item, and notes in the stats what an exporter would be told of it."""

    def __init__(self, crawler):
        self.crawler = crawler
        crawler.signals.connect(self.note, signals.item_scraped)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def process_item(self, item):
        return ItemAdapter(item).asdict()

    def note(self, item, response):
        row = filled_row(item, self.crawler)
        notes = self.crawler.stats.get_value("notes", {})
        notes.setdefault(response.url.rpartition("/")[2], []).append({"item": item, "row": row})
        self.crawler.stats.set_value("notes", notes)


class SwitchedOff(Pages):
    custom_settings: ClassVar = {"WEBEXTRACT_ENABLED": False}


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
    """Sends /own... through scrapy-playwright's own handler."""

    async def start(self):
        for url in self.requests:
            meta = {"playwright": "/own" in url, "playwright_include_page": "held" in url}
            if "clicked" in url:
                meta["playwright_page_methods"] = [PageMethod("click", "button"), PageMethod("title")]
            if "unloaded" in url:
                meta["playwright_page_goto_kwargs"] = {"wait_until": "domcontentloaded"}
            yield Request(url, meta=meta, errback=self.failed)

    async def parse(self, response):
        [item] = super().parse(response)
        seen = {"results": [method.result for method in response.meta.get("playwright_page_methods", ())]}
        if page := response.meta.get("playwright_page"):
            seen["held"] = await page.title()
            await page.close()
        self.crawler.stats.set_value(f"seen/{response.url.rpartition('/')[2]}", seen)
        yield item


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

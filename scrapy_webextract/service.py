"""What the components of one crawler share: its settings, its worker pool and each response's article."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from typing import Any, Self
from weakref import WeakKeyDictionary, finalize, ref

from itemadapter import ItemAdapter, is_item
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, NotConfigured
from scrapy.http import Response
from scrapy.utils.asyncio import is_asyncio_available

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.items import FIELDS, ArticleItem, fill, wanted_fields
from scrapy_webextract.per_crawler import per_crawler
from scrapy_webextract.responses import RenderedResponse, notes_on, refusal
from scrapy_webextract.settings import Config, is_enabled
from scrapy_webextract.workers.pool import WorkerPool
from scrapy_webextract.workers.task import Effect, Outcome, Task

logger = logging.getLogger(__name__)


async def article_of(response: Response, crawler: Crawler) -> Article:
    """The article on a response. The pipeline fills items from the same extraction, so asking costs nothing."""
    return (await Service.of(crawler).outcome(response)).article


def filled_row(item: Any, crawler: Crawler) -> Mapping[str, Any] | None:
    """An item that we filled, under our names for its fields. None for any other.

    Ask while the item is being scraped: what is known of it goes with its response.
    """
    if not is_item(item) or not is_enabled(crawler.settings):
        return None
    service, adapter = Service.of(crawler), ItemAdapter(item)
    if not (isinstance(item, ArticleItem) or all(name in adapter for name in FIELDS) or service.has_filled(item)):
        return None
    return {**adapter, **{ours: adapter[own] for own, ours in service.config.fields.items() if own in adapter}}


class Service:
    def __init__(self, crawler: Crawler) -> None:
        if not is_asyncio_available():
            raise RuntimeError("scrapy-webextract needs Scrapy's asyncio reactor: remove the TWISTED_REACTOR setting.")
        self.config = Config.from_settings(crawler.settings)
        # Each logs why the crawl cannot work and raises CloseSpider, if it cannot.
        self.start_checks: list[Callable[[], Awaitable[None]]] = [self._check_extraction]
        self._crawler = crawler
        self._pool = WorkerPool(self.config.workers, self.config.extraction_timeout)
        # Responses are held weakly: Scrapy holds downloads back for as long as they live.
        self._outcomes: WeakKeyDictionary[Response, asyncio.Task[Outcome]] = WeakKeyDictionary()
        self._filled: WeakKeyDictionary[Response, dict[int, Iterable[str]]] = WeakKeyDictionary()  # by an item's id
        self._pairs: dict[int, tuple[ref[Response], finalize[..., Response]]] = {}
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._finish, signals.spider_idle)
        crawler.signals.connect(self._pool.close, signals.engine_stopped)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        return per_crawler(crawler, "_webextract", cls)

    async def outcome(self, response: Response, assess_rendering: bool = False) -> Outcome:
        """A response is extracted once, so only the first to ask can have its need for rendering assessed."""
        if response not in self._outcomes:
            self._outcomes[response] = asyncio.create_task(self._extract(response, assess_rendering))
        return await asyncio.shield(self._outcomes[response])

    async def effect(self, plain: Response, rendered: Response) -> Effect:
        """What rendering did. It is found while the rendered response is extracted, so ask for this first."""
        before = Document(plain.url, plain.text), (await self.outcome(plain)).article
        self._outcomes[rendered] = asyncio.create_task(self._extract(rendered, plain=before))
        return (await self.outcome(rendered)).effect or Effect()

    def pair(self, item: Any, response: Response) -> None:
        """Notes an item's page, outside the item, so that nothing of it can reach a feed."""
        self._unpair(item)
        # The finalizer forgets an item that is dropped on the way, and until then keeps its id from being reused.
        self._pairs[id(item)] = (ref(response), finalize(response, self._unpair, item))

    async def fill(self, item: Any) -> Any:
        """From the page that it was paired with, if any."""
        response = self._unpair(item)
        if response is None or not (wanted := wanted_fields(item, self.config.fields)):
            return item
        item = fill(item, (await self.outcome(response)).article, wanted)
        self._filled.setdefault(response, {})[id(item)] = wanted
        return item

    def has_filled(self, item: Any) -> bool:
        adapter = ItemAdapter(item)
        records = (items[id(item)] for items in self._filled.values() if id(item) in items)
        if any(all(name in adapter for name in names) for names in records):
            return True
        # A copy of an item, or one that a callback made from `article_of`, holds the very strings that we extracted.
        articles = (task.result().article for task in self._outcomes.values() if task.done() and not task.cancelled())
        extracted = {id(text) for article in articles for text in _texts(_page_values(article))}
        return any(id(text) in extracted for text in _texts(adapter.values()))

    def _unpair(self, item: Any) -> Response | None:
        if id(item) not in self._pairs:
            return None
        response, finalizer = self._pairs.pop(id(item))
        finalizer.detach()
        return response()

    async def _open(self) -> None:
        for check in self.start_checks:
            await check()

    async def _check_extraction(self) -> None:
        try:
            if self.config.save_pages:
                self.config.save_pages.mkdir(parents=True, exist_ok=True)
            await self._pool.check(self.config.options)
        except (OSError, ValueError) as error:
            logger.error("Cannot start extracting: %s", error)
            raise CloseSpider("webextract_unusable", error=True) from None

    def _finish(self) -> None:
        if self._crawler.stats.get_value("webextract/save/failed"):
            raise CloseSpider("webextract_pages_not_saved", error=True)

    async def _extract(
        self, response: Response, assess_rendering: bool = False, plain: tuple[Document, Article] | None = None
    ) -> Outcome:
        if article := refusal(response):
            return Outcome(article)
        config, stats = self.config, self._crawler.stats
        capture = response.capture if isinstance(response, RenderedResponse) else None
        document = Document(response.url, "" if capture and not config.save_pages else response.text, capture)
        stats.inc_value("webextract/extraction/count")
        task = Task(document, config.options, notes_on(response), config.save_pages, assess_rendering, plain)
        outcome = await self._pool.run(task)
        if outcome.fault:
            stats.inc_value("webextract/extraction/failed")
            logger.error("Extraction failed for %s: %s", response.url, outcome.fault)
        if outcome.save_error:
            if not stats.get_value("webextract/save/failed"):
                logger.error("Pages cannot be saved in %s: %s", config.save_pages, outcome.save_error)
            stats.inc_value("webextract/save/failed")
        return outcome


class Component:
    """A middleware or pipeline that is off when the plugin is."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.service = Service.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not is_enabled(crawler.settings):
            raise NotConfigured
        return cls(crawler)


def _page_values(article: Article) -> Iterator[Any]:
    return (value for name, value in vars(article).items() if name not in ("url", "status"))


def _texts(values: Iterable[Any]) -> Iterator[str]:
    for value in values:
        # Python has one string for each single character, wherever it comes from.
        yield from (one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str) and one[1:])

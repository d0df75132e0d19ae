"""What the components of one crawler share: its settings, its worker pool and each response's article."""

import asyncio
import logging
from dataclasses import replace
from typing import Any, Self
from weakref import WeakKeyDictionary, finalize, ref

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.utils.asyncio import is_asyncio_available

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.responses import RenderedResponse, refusal
from scrapy_webextract.settings import Config
from scrapy_webextract.workers.pool import WorkerError, WorkerPool
from scrapy_webextract.workers.worker import Job, Outcome

logger = logging.getLogger(__name__)


async def article_of(response: Response, crawler: Crawler) -> Article:
    """The article on a response. The pipeline fills items from the same extraction, so asking costs nothing."""
    return await Service.of(crawler).article(response)


class Service:
    def __init__(self, crawler: Crawler) -> None:
        if not is_asyncio_available():
            raise RuntimeError("scrapy-webextract needs Scrapy's asyncio reactor: remove the TWISTED_REACTOR setting.")
        self.config = Config.from_settings(crawler.settings)
        self._crawler = crawler
        self._pool = WorkerPool(self.config.workers, self.config.extraction_timeout)
        # Responses are held weakly: Scrapy holds downloads back for as long as they live.
        self._outcomes: WeakKeyDictionary[Response, asyncio.Task[Outcome]] = WeakKeyDictionary()
        self._pairs: dict[int, tuple[ref[Response], finalize[..., Response]]] = {}
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._pool.close, signals.engine_stopped)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        if "_webextract" not in vars(crawler):
            vars(crawler)["_webextract"] = cls(crawler)
        service: Self = vars(crawler)["_webextract"]
        return service

    async def article(self, response: Response) -> Article:
        article = (await self._outcome(response)).article
        if isinstance(response, RenderedResponse) and response.render_error:
            note = f"The page could not be rendered ({response.render_error}), so its plain HTML was read."
            return replace(article, reason=f"{article.reason} {note}" if article.reason else note)
        return article

    async def render_need(self, response: Response) -> str | None:
        """Why a plain response should be rendered, if it should. Its article comes of the same extraction."""
        return (await self._outcome(response)).render_need

    def share(self, response: Response, twin: Response) -> None:
        """Lets a response with the same content use an extraction that has been made."""
        if response in self._outcomes:
            self._outcomes[twin] = self._outcomes[response]

    def pair(self, item: Any, response: Response) -> None:
        """Notes an item's page, outside the item, so that nothing of it can reach a feed."""
        self.unpair(item)
        # The finalizer forgets an item that is dropped on the way, and until then keeps its id from being reused.
        self._pairs[id(item)] = (ref(response), finalize(response, self.unpair, item))

    def unpair(self, item: Any) -> Response | None:
        if id(item) not in self._pairs:
            return None
        response, finalizer = self._pairs.pop(id(item))
        finalizer.detach()
        return response()

    async def _open(self) -> None:
        """Stops a crawl whose every extraction would fail, as with a damaged model."""
        try:
            if self.config.save_pages:
                self.config.save_pages.mkdir(parents=True, exist_ok=True)
            if self.config.options.model:
                await self._pool.run(Job(Document(html="<p>A page</p>"), self.config.options))
        except (OSError, WorkerError) as error:
            logger.error("Cannot start extracting: %s", error)
            raise CloseSpider("webextract_unusable", error=True) from None

    async def _outcome(self, response: Response) -> Outcome:
        if response not in self._outcomes:
            self._outcomes[response] = asyncio.create_task(self._extract(response))
        return await asyncio.shield(self._outcomes[response])

    async def _extract(self, response: Response) -> Outcome:
        if article := refusal(response):
            return Outcome(article)
        capture = response.capture if isinstance(response, RenderedResponse) else None
        html = "" if capture and not self.config.save_pages else response.text
        job = Job(Document(response.url, html, capture), self.config.options, self.config.save_pages)
        self._crawler.stats.inc_value("webextract/extraction/count")
        try:
            return await self._pool.run(job)
        except WorkerError as error:
            self._crawler.stats.inc_value("webextract/extraction/failed")
            logger.error("Extraction failed for %s: %s", response.url, error.details or error)
            return Outcome(Article(response.url, "failed", f"Extraction failed ({error})."))

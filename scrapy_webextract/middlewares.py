"""The downloader middleware that renders pages, and the spider middleware that pairs items with them."""

from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from scrapy_webextract.browser.handler import RenderHandler
from scrapy_webextract.browser.redirects import follow
from scrapy_webextract.core.render_need import has_substance
from scrapy_webextract.responses import refusal
from scrapy_webextract.service import Service
from scrapy_webextract.settings import RenderMode, render_mode


class RenderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.service = Service.of(crawler)
        self.handler = RenderHandler(crawler, self.service.config)
        crawler.signals.connect(self.handler.open, signals.spider_opened)
        crawler.signals.connect(self.handler.close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        mode = self._mode(request)
        if mode == "never" or "playwright" in response.flags or refusal(response):
            return response
        assert isinstance(response, HtmlResponse)
        if mode == "auto":
            need = await self.service.render_need(response)
            self.crawler.stats.inc_value(f"webextract/auto/{need or 'not_needed'}")
            if need is None:
                return response
        rendered, destination = await self.handler.render(request, response)
        if rendered.render_error:
            self.service.share(response, rendered)
        # A landing page that goes on to start its PDF is still the page that was asked for.
        if destination and not has_substance(await self.service.article(rendered)):
            return await follow(self.crawler, self.service.config, request, response, destination) or rendered
        return rendered

    def _mode(self, request: Request) -> RenderMode:
        meta = request.meta
        if not meta.get("webextract", True) or not request.url.startswith(("http:", "https:")):
            return "never"
        if "webextract_render" in meta:
            return render_mode(meta["webextract_render"], "The webextract_render meta key")
        # Requests that components make for themselves, such as for robots.txt or a pipeline's files.
        return "never" if request.callback is NO_CALLBACK else self.service.config.render


class PairingMiddleware(BaseSpiderMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.service = Service.of(crawler)

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if response is not None and response.meta.get("webextract", True):
            self.service.pair(item, response)
        return item

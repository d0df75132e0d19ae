"""The downloader middleware that renders pages."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from scrapy_webextract.browser.crawl.auto import AutoRenderer
from scrapy_webextract.browser.crawl.cache import RenderCache
from scrapy_webextract.browser.crawl.redirects import follow
from scrapy_webextract.browser.crawl.renderer import ResponseRenderer
from scrapy_webextract.responses import RenderedResponse, is_for_us, refusal
from scrapy_webextract.service import Component
from scrapy_webextract.settings import RenderMode, render_mode


class RenderMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._renderer = ResponseRenderer(crawler, self.service.config)
        self._auto = AutoRenderer(crawler, self._renderer)
        self.service.start_checks.append(self._renderer.open)
        crawler.signals.connect(self._renderer.close, signals.spider_closed)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        mode = self._mode(request, response)
        if mode == "never":
            return response
        assert isinstance(response, HtmlResponse)
        renderer = self._auto if mode == "auto" else self._renderer
        page = await renderer.render(request, response, RenderCache(self.crawler, request, response))
        destination = page.destination if isinstance(page, RenderedResponse) else None
        # A landing page that goes on to start its PDF is still the page that was asked for.
        if destination and not (await self.service.outcome(page)).has_substance:
            return await follow(self.crawler, self.service.config, request, response, destination) or page
        return page

    async def preview(self, request: Request, response: HtmlResponse) -> RenderedResponse | None:
        """A page that is about to be left, as its scripts make it. A cached crawl looks only where the first did."""
        if self._mode(request, response) == "never":
            return None
        cache = RenderCache(self.crawler, request, response)
        if cache.is_replay and not cache.rendering:
            return None
        return await self._renderer.render(request, response, cache)

    def _mode(self, request: Request, response: Response) -> RenderMode:
        is_rendered = isinstance(response, RenderedResponse) or "playwright" in response.flags
        if is_rendered or not is_for_us(request) or refusal(response):
            return "never"
        mode = request.meta.get("webextract_render", self.service.config.render)
        return render_mode(mode, "The webextract_render meta key")

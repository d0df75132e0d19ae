"""Renders Scrapy's responses, on the terms of the requests that brought them."""

import asyncio
import logging
from functools import cached_property, partial
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import HtmlResponse
from scrapy.utils.defer import deferred_from_coro

from scrapy_webextract.browser.crawl.cache import RenderCache, Rendering
from scrapy_webextract.browser.crawl.cookies import keep_cookies
from scrapy_webextract.browser.crawl.visits import visit_for
from scrapy_webextract.browser.visit import BrowserError, RenderError, Visit
from scrapy_webextract.responses import RenderedResponse
from scrapy_webextract.settings import Config

if TYPE_CHECKING:
    from scrapy_webextract.browser.engine import Engine

logger = logging.getLogger(__name__)

_NO_BROWSER = "webextract_no_browser"


class ResponseRenderer:
    """Works beside Scrapy's downloader, not through it: a rendering waits for no delay and counts as no request."""

    def __init__(self, crawler: Crawler, config: Config) -> None:
        self._crawler = crawler
        self._config = config
        self._has_no_browser = False

    async def open(self) -> None:
        # A cached crawl may never need the browser.
        is_needed = self._config.render != "never" and not self._crawler.settings.getbool("HTTPCACHE_ENABLED")
        if is_needed and (error := await self.launch_error()):
            logger.error("%s", error)
            raise CloseSpider(_NO_BROWSER, error=True)

    async def close(self) -> None:
        if "_engine" in vars(self):
            await self._engine.close()

    async def launch_error(self) -> BrowserError | None:
        try:
            await self._engine.start()
        except BrowserError as error:
            return error
        return None

    async def render(self, request: Request, response: HtmlResponse, cache: RenderCache) -> RenderedResponse:
        stats = self._crawler.stats
        if (rendering := cache.rendering) and not rendering.was_skipped:
            stats.inc_value("webextract/render/cached")
        else:
            # In a task of its own, no traceback can keep the response alive, which would hold downloads back.
            visit = visit_for(self._crawler, self._config, request, response)
            rendering = await asyncio.create_task(self._render(request, visit))
            if not self._has_no_browser:
                cache.store(rendering)
        if rendering.error:
            stats.inc_value("webextract/render/failed")
            logger.info("Could not render %s: %s", response.url, rendering.error)
            return response.replace(cls=RenderedResponse, render_error=rendering.error)
        stats.inc_value("webextract/render/ok")
        headers = response.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        headers.pop("Content-Length", None)
        return response.replace(
            cls=RenderedResponse,
            body=rendering.html,
            encoding="utf-8",
            headers=headers,
            flags=[*response.flags, "rendered"],
            capture=rendering.capture,
            destination=rendering.destination,
        )

    @cached_property
    def _engine(self) -> "Engine":
        from scrapy_webextract.browser.engine import Engine  # Playwright is slow to import, and may not be needed

        count_launch = partial(self._crawler.stats.inc_value, "webextract/browser/launches")
        return Engine(self._crawler.settings, self._config.render_pages, count_launch)

    async def _render(self, request: Request, visit: Visit) -> Rendering:
        try:
            if not self._has_no_browser:
                rendered = await self._engine.render(visit)
                keep_cookies(self._crawler, request, visit.cookies, rendered.cookies)
                if not rendered.was_quiet:
                    self._crawler.stats.inc_value("webextract/render/never_quiet")
                return Rendering(rendered.document.html, rendered.document.capture, rendered.destination)
        except RenderError as error:
            return Rendering(error=str(error))
        except BrowserError as error:
            self._give_up(error)
        return Rendering(error="no browser could be started")

    def _give_up(self, error: BrowserError) -> None:
        """Ends the crawl in good order: the pages that are under way still get their rows."""
        if not self._has_no_browser:
            self._has_no_browser = True
            logger.error("%s", error)
            deferred_from_coro(self._crawler.engine.close_spider_async(reason=_NO_BROWSER, error=True))

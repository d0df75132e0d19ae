"""Renders Scrapy's responses, on the terms of the requests that brought them."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from playwright.async_api import Browser
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import HtmlResponse
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.misc import load_object
from scrapy_playwright.handler import Config as PlaywrightConfig
from scrapy_playwright.provider import PlaywrightBrowserProvider

from scrapy_webextract.browser.cache import RenderCache, Result
from scrapy_webextract.browser.chromium import BrowserError
from scrapy_webextract.browser.cookies import keep_cookies
from scrapy_webextract.browser.engine import Engine, close_browser
from scrapy_webextract.browser.terms import visit_for
from scrapy_webextract.browser.visit import RenderError, Visit
from scrapy_webextract.responses import RenderedResponse
from scrapy_webextract.settings import Config

logger = logging.getLogger(__name__)

_NO_BROWSER = "webextract_no_browser"


class RenderHandler:
    """Works beside Scrapy's downloader, not through it: a rendering waits for no delay and counts as no request."""

    def __init__(self, crawler: Crawler, config: Config) -> None:
        self._crawler = crawler
        self._config = config
        verify = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._engine = Engine(self._launch, config.render_pages, verify)
        self._has_no_browser = False

    async def open(self) -> None:
        # A cached crawl may never need the browser.
        if self._config.render != "never" and not self._crawler.settings.getbool("HTTPCACHE_ENABLED"):
            try:
                await self._engine.start()
            except BrowserError as error:
                logger.error("%s", error)
                raise CloseSpider(_NO_BROWSER, error=True) from None

    async def close(self) -> None:
        await self._engine.close()

    async def render(self, request: Request, response: HtmlResponse) -> tuple[RenderedResponse, str | None]:
        """The rendered response, and where the page tried to send the browser."""
        stats = self._crawler.stats
        cache = RenderCache(self._crawler, request, response)
        if result := cache.load():
            stats.inc_value("webextract/render/cached")
        else:
            # In a task of its own, no traceback can keep the response alive, which would hold downloads back.
            visit = visit_for(self._crawler, self._config, request, response)
            result = await asyncio.create_task(self._render(request, visit))
            if not self._has_no_browser:
                cache.store(result)
        if result.error:
            stats.inc_value("webextract/render/failed")
            logger.info("Could not render %s: %s", response.url, result.error)
            return response.replace(cls=RenderedResponse, render_error=result.error), None
        stats.inc_value("webextract/render/ok")
        headers = response.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        headers.pop("Content-Length", None)
        rendered = response.replace(
            cls=RenderedResponse,
            body=result.html,
            encoding="utf-8",
            headers=headers,
            flags=[*response.flags, "rendered"],
            capture=result.capture,
        )
        return rendered, result.destination

    async def _render(self, request: Request, visit: Visit) -> Result:
        try:
            if not self._has_no_browser:
                rendered = await self._engine.render(visit)
                keep_cookies(self._crawler, request, visit.cookies, rendered.cookies)
                if not rendered.was_quiet:
                    self._crawler.stats.inc_value("webextract/render/never_quiet")
                return Result(rendered.document.html, rendered.document.capture, rendered.destination)
        except RenderError as error:
            return Result(error=str(error))
        except BrowserError as error:
            self._give_up(error)
        return Result(error="no browser could be started")

    def _give_up(self, error: BrowserError) -> None:
        """Ends the crawl in good order: the pages that are under way still get their rows."""
        if not self._has_no_browser:
            self._has_no_browser = True
            logger.error("%s", error)
            deferred_from_coro(self._crawler.engine.close_spider_async(reason=_NO_BROWSER, error=True))

    @asynccontextmanager
    async def _launch(self) -> AsyncIterator[Browser]:
        """Through scrapy-playwright, with its launch options and browser provider."""
        settings = self._crawler.settings
        given = PlaywrightConfig.from_settings(settings)
        # Always a local Chromium: the gate listens on this machine's loopback.
        config = replace(
            given,
            browser_type_name="chromium",
            cdp_url=None,
            connect_url=None,
            launch_options=self._config.chromium.launch_options(given.launch_options),
        )
        provider = load_object(settings.get("PLAYWRIGHT_BROWSER_PROVIDER") or PlaywrightBrowserProvider)(config)
        await provider.start()
        try:
            browser = await provider.launch_browser()
            self._crawler.stats.inc_value("webextract/browser/launches")
            try:
                yield browser
            finally:
                await close_browser(browser)
        finally:
            await provider.close()

"""The downloader middleware that captures the layout of pages that scrapy-playwright's own handler loads."""

import asyncio
import logging
from contextlib import suppress
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.http import Response

from scrapy_webextract.responses import RenderedResponse, is_for_us, refusal
from scrapy_webextract.service import Component

if TYPE_CHECKING:
    from playwright.async_api import Page

logger = logging.getLogger(__name__)

_BORROWED = "_webextract_borrowed_page"


class PlaywrightLayoutMiddleware(Component):
    """Borrows the page from the handler. A page method of ours would make the handler wait for `load` once more.

    It sits next to the handler, so that no other middleware meets the page, and the HTTP cache keeps the layout.
    """

    def process_request(self, request: Request) -> None:
        meta = request.meta
        if meta.get("playwright") and is_for_us(request) and not meta.get("playwright_include_page"):
            meta["playwright_include_page"] = meta[_BORROWED] = True

    async def process_response(self, request: Request, response: Response) -> Response:
        page = request.meta.get("playwright_page")
        is_live = "playwright" in response.flags and "cached" not in response.flags
        try:
            if page and is_live and is_for_us(request) and not refusal(response):
                return response.replace(cls=RenderedResponse, capture=await self._capture(page, response.url))
            return response
        finally:
            await _give_back(request)

    async def process_exception(self, request: Request, exception: Exception) -> None:
        await _give_back(request)

    async def _capture(self, page: "Page", url: str) -> str | None:
        from scrapy_webextract.browser.capture import capture_open_page  # Playwright is slow to import

        try:
            async with asyncio.timeout(self.service.config.timeouts.total):
                capture = await capture_open_page(page)
        except Exception as error:  # Playwright raises a bare Exception when its driver is gone
            self.crawler.stats.inc_value("webextract/layout/failed")
            logger.info("Reading %s without its layout: %r", url, error)
            return None
        self.crawler.stats.inc_value("webextract/layout/ok")
        return capture


async def _give_back(request: Request) -> None:
    if request.meta.pop(_BORROWED, False):
        del request.meta["playwright_include_page"]
        if page := request.meta.pop("playwright_page", None):
            with suppress(Exception):  # a dead browser has closed it already
                await page.close()

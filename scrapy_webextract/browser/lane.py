"""A browser context that renders one page at a time, behind a gate of its own.

Pages that are open at the same time thus share no process, connection or cookie, and cannot hold each other up,
while pages that follow one another share an HTTP cache and a warm renderer process.
"""

import asyncio
from collections.abc import Awaitable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from playwright.async_api import Browser, Error, Page

from scrapy_webextract.browser.chromium import GRACE
from scrapy_webextract.browser.gate import Gate
from scrapy_webextract.browser.tab import Tab
from scrapy_webextract.browser.visit import Cookie, Rendered, RenderError, Visit

VIEWPORT: Any = {"width": 1280, "height": 800}
_PAGES = 50  # after which a lane is replaced, so that its process, cache and storage stay small
_PAGES_PER_COLLECTION = 2
_PULSE = 3  # seconds for an idle renderer to answer


class Lane:
    def __init__(self, blank: Page, gate: Gate, session: Hashable) -> None:
        self.session = session
        self.is_worn = False
        self._blank = blank  # keeps the renderer process alive between pages
        self._context = blank.context
        self._gate = gate
        self._pages = 0

    @classmethod
    async def open(cls, browser: Browser, session: Hashable, verify_certificates: bool) -> Self:
        gate, context = Gate(), None
        try:
            context = await browser.new_context(
                viewport=VIEWPORT,
                proxy={"server": await gate.start(), "bypass": "<-loopback>"},
                accept_downloads=False,
                ignore_https_errors=not verify_certificates,
            )
            return cls(await context.new_page(), gate, session)
        except BaseException:
            gate.close()
            if context:
                await _close_quietly(context.close())
            raise

    async def render(self, visit: Visit) -> Rendered:
        """After an error the lane is fit only to be closed."""
        self._pages += 1
        await self._set_cookies(visit.cookies)
        page = await self._context.new_page()
        self._gate.admit(visit.rules)
        tab = Tab(page, await self._context.new_cdp_session(page), visit, self._gate.hang_up)
        rendered = await _unless_crashed(page, tab)
        self._gate.shut()
        await asyncio.gather(*(page.close() for page in self._context.pages if page is not self._blank))
        cookies = [dict(cookie) for cookie in await self._context.cookies()]
        if cookies:
            await self._context.clear_cookies()
        self.is_worn = self._pages >= _PAGES or not await self._has_pulse()
        return replace(rendered, cookies=cookies)

    def shut(self) -> None:
        self._gate.close()

    async def close(self) -> None:
        self.shut()
        await _close_quietly(self._context.close())

    async def _has_pulse(self) -> bool:
        """A page may have left the process in a loop on its way out."""
        # Left to itself, the process keeps the memory of ten pages or so.
        call = self._blank.evaluate("0") if self._pages % _PAGES_PER_COLLECTION else self._blank.request_gc()
        try:
            await asyncio.wait_for(call, _PULSE)
        except (TimeoutError, Error):
            return False
        return True

    async def _set_cookies(self, cookies: Sequence[Cookie]) -> None:
        try:
            if cookies:
                await self._context.add_cookies(cookies)  # type: ignore[arg-type]
        except Error:  # Chromium takes none if one is not to its liking
            for cookie in cookies:
                with suppress(Error):
                    await self._context.add_cookies([cookie])  # type: ignore[list-item]


async def _close_quietly(closing: Awaitable[None]) -> None:
    with suppress(Exception):  # a dead browser has closed it already
        await asyncio.wait_for(closing, GRACE)


async def _unless_crashed(page: Page, tab: Tab) -> Rendered:
    """Calls to a crashed page get no answer, so the crash has to end them."""
    rendering = asyncio.create_task(tab.render())
    crashed = asyncio.Event()

    def end(_: Page) -> None:
        crashed.set()
        rendering.cancel()

    page.on("crash", end)
    try:
        return await rendering
    except (asyncio.CancelledError, Error):
        if crashed.is_set():
            raise RenderError("it crashed the browser's renderer") from None
        raise

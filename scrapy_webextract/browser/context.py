"""A browser context that renders one page at a time, behind a proxy of its own.

Pages that are open at the same time thus share no process, connection or cookie, and cannot hold each other up,
while pages that follow one another share an HTTP cache and a warm renderer process.
"""

import asyncio
from collections.abc import Awaitable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Self

from playwright.async_api import Browser, CDPSession, Error, Page

from scrapy_webextract.browser.chromium import GRACE
from scrapy_webextract.browser.proxy import LOGIN_URL, LoopbackProxy
from scrapy_webextract.browser.tab import WATCH, Tab
from scrapy_webextract.browser.visit import Cookie, Rendered, RenderError, Visit
from scrapy_webextract.network import origin

VIEWPORT: Any = {"width": 1280, "height": 800}
_PAGES = 50  # after which a context is replaced, so that its process, cache and storage stay small
_PAGES_PER_COLLECTION = 3
_PULSE = 3  # seconds for an idle renderer to answer


class RenderContext:
    def __init__(self, blank: Page, devtools: CDPSession, proxy: LoopbackProxy, session: Hashable) -> None:
        self.session = session
        self.last_origin: Hashable = None
        self.is_worn = False
        self._blank = blank  # keeps the renderer process alive between pages
        self._devtools = devtools  # of the blank page
        self._context = blank.context
        self._proxy = proxy
        self._pages = 0

    @classmethod
    async def open(cls, browser: Browser, session: Hashable, verify_certificates: bool) -> Self:
        proxy, context = LoopbackProxy(), None
        try:
            context = await browser.new_context(
                viewport=VIEWPORT,
                proxy={"server": await proxy.start(), "bypass": "<-loopback>"},
                accept_downloads=False,
                ignore_https_errors=not verify_certificates,
            )
            blank = await context.new_page()
            devtools = await context.new_cdp_session(blank)
            await _log_in(devtools, proxy)
            await context.add_init_script(WATCH)
            return cls(blank, devtools, proxy, session)
        except BaseException:
            proxy.close()
            if context:
                await _close_quietly(context.close())
            raise

    async def new_page(self) -> Page:
        return await self._context.new_page()

    async def render(self, page: Page, visit: Visit) -> Rendered:
        """After an error the context is fit only to be closed."""
        self._pages += 1
        self.last_origin = origin(visit.url)
        await self._set_cookies(visit.cookies)
        self._proxy.admit(visit.rules)
        tab = Tab(page, await self._context.new_cdp_session(page), visit, self._proxy.hang_up)
        rendered = await _unless_crashed(page, tab)
        self._proxy.shut()
        await asyncio.gather(*(page.close() for page in self._context.pages if page is not self._blank))
        cookies = [dict(cookie) for cookie in await self._context.cookies()]
        if cookies:
            await self._context.clear_cookies()
        self.is_worn = self._pages >= _PAGES or not await self._has_pulse()
        return replace(rendered, cookies=cookies)

    def shut(self) -> None:
        self._proxy.close()

    async def close(self) -> None:
        self.shut()
        await _close_quietly(self._context.close())

    async def _has_pulse(self) -> bool:
        """A page may have left the process in a loop on its way out."""
        if self._pages % _PAGES_PER_COLLECTION:
            call = self._devtools.send("Runtime.evaluate", {"expression": "0"})
        else:  # left to itself, the process keeps the memory of ten pages or so
            call = self._devtools.send("HeapProfiler.collectGarbage")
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


async def _log_in(devtools: CDPSession, proxy: LoopbackProxy) -> None:
    """Answers one challenge, after which the context sends the password by itself.

    Playwright's own proxy credentials would intercept every request, and turn the HTTP cache off.
    """
    credentials = {"response": "ProvideCredentials", "username": proxy.username, "password": proxy.password}

    async def answer(method: str, more: dict[str, Any], paused: dict[str, Any]) -> None:
        with suppress(Error):  # the context has closed meanwhile
            await devtools.send(method, {"requestId": paused["requestId"], **more})

    devtools.on("Fetch.requestPaused", partial(answer, "Fetch.continueRequest", {}))
    devtools.on("Fetch.authRequired", partial(answer, "Fetch.continueWithAuth", {"authChallengeResponse": credentials}))
    await devtools.send("Fetch.enable", {"handleAuthRequests": True})
    await devtools.send("Page.navigate", {"url": LOGIN_URL})
    await devtools.send("Fetch.disable")
    if not proxy.has_met_browser:
        raise RenderError("the browser did not reach its proxy")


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
    finally:
        # Playwright's objects wait for the cycle collector, and would keep the page's text with them.
        page.remove_listener("crash", end)
        tab.detach()

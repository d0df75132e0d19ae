"""A browser context that renders one page at a time, behind a proxy of its own.

Pages that are open at the same time thus share no process, connection or cookie, and cannot hold each other up,
while pages that follow one another share an HTTP cache and a warm renderer process.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from playwright.async_api import Browser, CDPSession, Error, Page

from scrapy_webextract.browser.chromium import GRACE
from scrapy_webextract.browser.proxy import LOGIN_URL, LoopbackProxy
from scrapy_webextract.browser.tab import PULSE, Tab
from scrapy_webextract.browser.visit import Cookie, Rendered, RenderError, StuckContextError, Visit
from scrapy_webextract.network import origin

VIEWPORT: Any = {"width": 1280, "height": 800}
_WATCH = Path(__file__).with_name("watch.js").read_text(encoding="utf-8")
_PAGES = 60  # after which a context is replaced, so that its process, cache and storage stay small
_PAGES_PER_COLLECTION = 4


class RenderContext:
    def __init__(self, blank: Page, devtools: CDPSession, proxy: LoopbackProxy, session: Hashable) -> None:
        self.session = session
        self.last_origin: Hashable = None
        self.is_worn = False
        self.time_to_open_tab = 0.0  # seconds
        self._devtools = devtools  # of the blank page, which keeps the renderer process alive between tabs
        self._context = blank.context
        self._proxy = proxy
        self._pages = 0
        self._tab: Tab | None = None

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
            await context.add_init_script(_WATCH)
            return cls(blank, devtools, proxy, session)
        except BaseException:
            proxy.close()
            if context:
                await _close_quietly(context.close())
            raise

    async def open_tab(self, visit: Visit) -> Tab:
        if self._tab and self._tab.suits(visit):
            return self._tab
        if self._tab:
            await self._tab.close()
            if not await self._has_pulse():
                raise StuckContextError
        began = time.monotonic()
        self._tab = await Tab.open(self._context, visit)
        self.time_to_open_tab = time.monotonic() - began
        return self._tab

    async def render(self, tab: Tab, visit: Visit, is_crowded: Callable[[], bool]) -> Rendered:
        """After an error the context is fit only to be closed."""
        self._pages += 1
        self.last_origin = origin(visit.url)
        await self._set_cookies(visit.cookies)
        self._proxy.admit(visit.rules)
        rendered = await tab.render(visit, self._proxy.hang_up)
        self._proxy.shut()
        if not (rendered.was_quiet and await tab.retire_page()):
            self._tab = None
            await tab.close()
        cookies = [dict(cookie) for cookie in await self._context.cookies()]
        if cookies:
            await self._context.clear_cookies()
        has_popups = len(self._context.pages) > (2 if self._tab else 1)
        self.is_worn = self._pages >= _PAGES or has_popups or not await self._has_pulse(is_crowded())
        return replace(rendered, cookies=cookies)

    def shut(self) -> None:
        self._proxy.close()

    async def close(self) -> None:
        self.shut()
        await _close_quietly(self._context.close())

    async def _has_pulse(self, must_collect: bool = False) -> bool:
        """A page may have left the process in a loop on its way out."""
        if self._pages % _PAGES_PER_COLLECTION and not must_collect:
            call = self._devtools.send("Runtime.evaluate", {"expression": "0"})
        else:  # left to itself, the process keeps the memory of ten pages or so
            call = self._devtools.send("HeapProfiler.collectGarbage")
        try:
            await asyncio.wait_for(call, PULSE)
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

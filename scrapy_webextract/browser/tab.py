"""A tab that takes one page after another from one origin, which costs a seventh less than a tab for each."""

import asyncio
from collections.abc import Callable, Hashable
from typing import Self

from playwright.async_api import BrowserContext, CDPSession, Error, Page

from scrapy_webextract.browser.loading import PageLoad, prepare_tab
from scrapy_webextract.browser.traffic import Traffic
from scrapy_webextract.browser.visit import Rendered, RenderError, StuckContextError, Visit
from scrapy_webextract.network import origin

PULSE = 3  # seconds for an idle renderer to answer
_PAGES = 20  # after which a tab is replaced: Playwright remembers each of its requests


class Tab:
    def __init__(self, page: Page, session: CDPSession, terms: Hashable) -> None:
        self._page = page
        self._session = session
        self._terms = terms
        self._traffic = Traffic(page)
        self._pages = 0

    @classmethod
    async def open(cls, context: BrowserContext, visit: Visit) -> Self:
        page = await context.new_page()
        session = await context.new_cdp_session(page)
        await prepare_tab(session, visit)
        return cls(page, session, _terms(visit))

    async def close(self) -> None:
        await self._page.close()

    def suits(self, visit: Visit) -> bool:
        # A URL with a fragment might only scroll the last page.
        return self._terms == _terms(visit) and "#" not in visit.url

    async def render(self, visit: Visit, hang_up: Callable[[], None]) -> Rendered:
        """Calls to a crashed page get no answer, so the crash has to end them."""
        load = PageLoad(self._page, self._session, self._traffic, visit, hang_up)
        rendering = asyncio.create_task(self._render(load))
        crashed = asyncio.Event()

        def end(_: Page) -> None:
            crashed.set()
            rendering.cancel()

        self._session.on("Fetch.requestPaused", load.decide)
        self._page.on("crash", end)
        try:
            return await rendering
        except (asyncio.CancelledError, Error):
            if crashed.is_set():
                raise RenderError("it crashed the browser's renderer") from None
            raise
        finally:
            self._page.remove_listener("crash", end)
            self._session.remove_listener("Fetch.requestPaused", load.decide)

    async def retire_page(self) -> bool:
        """Whether the tab can take another."""
        if self._pages >= _PAGES:
            return False
        try:
            call = self._session.send("Runtime.evaluate", {"expression": "__webextractRetire()"})
            return (await asyncio.wait_for(call, PULSE))["result"].get("value") is True
        except (TimeoutError, Error):
            return False

    async def _render(self, load: PageLoad) -> Rendered:
        self._pages += 1
        if self._pages == 1:
            return await load.render()
        takeover = asyncio.timeout(PULSE)  # the last page has to let go

        def has_let_go(_: object) -> None:
            if not takeover.expired():
                takeover.reschedule(None)

        self._page.on("framenavigated", has_let_go)
        try:
            async with takeover:
                return await load.render()
        except (TimeoutError, Error):
            if takeover.when() is not None:
                raise StuckContextError from None
            raise
        finally:
            self._page.remove_listener("framenavigated", has_let_go)


def _terms(visit: Visit) -> Hashable:
    return origin(visit.url), visit.user_agent, visit.language, bool(visit.own_headers)

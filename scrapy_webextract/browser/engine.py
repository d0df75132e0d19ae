"""The running browser: its contexts, each page's deadline, and starting anew when it dies."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

from playwright.async_api import Browser, CDPSession
from scrapy.settings import BaseSettings

from scrapy_webextract.browser.chromium import GRACE, launch, launch_failure
from scrapy_webextract.browser.context import RenderContext
from scrapy_webextract.browser.turns import Turns
from scrapy_webextract.browser.visit import Rendered, RenderError, StuckContextError, Visit
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.network import origin
from scrapy_webextract.workers import usable_cores

logger = logging.getLogger(__name__)

# How long a page may last before it is suspected of waiting, in times what a tab has taken to open: a loaded machine
# slows both.
_BUSY_TIME = 12


class Engine:
    def __init__(self, settings: BaseSettings, pages: int, on_launch: Callable[[], object] = object) -> None:
        self._settings = settings
        self._on_launch = on_launch
        self._verify_certificates = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._places = asyncio.Semaphore(pages)
        self._busy_pages = min(pages, max(usable_cores(), 2))
        self._turns = Turns(self._busy_pages)
        self._changing = asyncio.Lock()
        self._running = AsyncExitStack()
        self._browser: Browser | None = None
        self._devtools: CDPSession | None = None
        self._idle: list[RenderContext] = []

    async def start(self) -> Browser:
        """Raises BrowserError if there is no browser to be had."""
        async with self._changing:
            if self._browser is None:
                try:
                    browser = await self._running.enter_async_context(launch(self._settings))
                    self._browser, self._devtools = browser, await browser.new_browser_cdp_session()
                except Exception as error:
                    raise launch_failure(error) from error
                self._on_launch()
            return self._browser

    async def close(self) -> None:
        await self._stop(self._browser)

    async def render(self, visit: Visit) -> Rendered:
        """Raises RenderError for a fault of the page, and BrowserError if no browser starts."""
        if len(visit.body) > MAX_BYTES:
            raise RenderError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
        async with self._places:
            for _ in range(2):  # the browser's death need not be this page's doing
                browser = await self.start()
                try:
                    with suppress(StuckContextError):
                        return await self._render_in(browser, visit)
                    return await self._render_in(browser, visit, reuse=False)
                except Exception as error:  # Playwright raises a bare Exception when its driver is gone
                    if browser is self._browser and await _answers(browser):
                        raise _explained(error, visit) from None
                    await self._stop(browser)
        raise RenderError("the browser died on it, twice")

    async def _render_in(self, browser: Browser, visit: Visit, reuse: bool = True) -> Rendered:
        assert self._devtools
        context, reusable = None, False
        try:
            async with self._turns.take(self._devtools) as end_turn_after, asyncio.timeout(visit.timeouts.total):
                context = await self._take_context(browser, visit, reuse)
                tab = await context.open_tab(visit)
                end_turn_after(_BUSY_TIME * context.time_to_open_tab)
                rendered = await context.render(tab, visit, self._turns.is_crowded)
            reusable = not context.is_worn and browser is self._browser
            return rendered
        finally:
            if context and reusable:
                self._idle.append(context)
                context = self._idle.pop(0) if len(self._idle) > self._busy_pages else None
            if context:
                await context.close()

    async def _take_context(self, browser: Browser, visit: Visit, reuse: bool) -> RenderContext:
        # What a context has cached from private addresses is not for a public page to read.
        session = (visit.session, visit.rules.allow_private, visit.rules.offline)
        if fitting := [context for context in reversed(self._idle) if reuse and context.session == session]:
            # One that comes from the same site has its scripts and styles, and a tab for it.
            context = max(fitting, key=lambda context: context.last_origin == origin(visit.url))
            self._idle.remove(context)
            return context
        return await RenderContext.open(browser, session, self._verify_certificates)

    async def _stop(self, browser: Browser | None) -> None:
        async with self._changing:
            if browser is None or browser is not self._browser:
                return
            self._browser = None
            while self._idle:
                self._idle.pop().shut()
            try:
                await self._running.aclose()
            except Exception as error:
                logger.debug("The browser did not close cleanly: %r", error)


async def _answers(browser: Browser) -> bool:
    try:
        async with asyncio.timeout(GRACE):
            session = await browser.new_browser_cdp_session()
            await session.detach()
    except Exception:
        return False
    return True


def _explained(error: Exception, visit: Visit) -> RenderError:
    if isinstance(error, RenderError):
        return error
    if isinstance(error, TimeoutError):
        return RenderError(f"it was not ready within {visit.timeouts.total:g} seconds")
    return RenderError(f"the browser said: {str(error).partition(chr(10))[0] or type(error).__name__}")

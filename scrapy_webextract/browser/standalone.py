"""Rendering without Scrapy, for the command line and for training."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Self

from playwright.async_api import Browser, async_playwright

from scrapy_webextract.browser.chromium import BrowserError, Chromium
from scrapy_webextract.browser.engine import Engine, close_browser
from scrapy_webextract.browser.network import Rules, reaches
from scrapy_webextract.browser.visit import Patience, Rendered, RenderError, Visit
from scrapy_webextract.core.page import Document

__all__ = ["BrowserError", "RenderError", "Rendered", "Renderer"]

_NOWHERE = "http://document.invalid/"  # the address of a document that has none


class Renderer:
    """`async with Renderer() as renderer`, which raises BrowserError if there is no browser.

    Any number of `render` calls may be awaited together; `pages` of them run at a time.
    """

    def __init__(self, *, pages: int = 4, wait: float = Patience.wait, timeout: float = Patience.timeout) -> None:
        self._engine = Engine(_launch, pages)
        self._patience = Patience(wait, timeout)

    async def __aenter__(self) -> Self:
        await self._engine.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._engine.close()

    async def render(
        self, document: Document, *, screenshot: bool = False, offline: bool = False, scripts: bool = True
    ) -> Rendered:
        """Renders `document.html` as if it came from `document.url`. Raises RenderError if the page defeats that.

        With `offline`, the page can request nothing at all.
        """
        url = document.url if document.url and document.url.startswith(("http://", "https://")) else _NOWHERE
        is_private = not offline and url != _NOWHERE and await reaches(url) == {"private"}
        visit = Visit(
            url,
            document.html.encode("utf-8", "replace"),
            rules=Rules(offline=offline, allow_private=is_private),
            patience=self._patience,
            scripts=scripts,
            screenshot=screenshot,
        )
        rendered = await self._engine.render(visit)
        return replace(rendered, document=replace(rendered.document, url=document.url))


@asynccontextmanager
async def _launch() -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**Chromium.configured({}).launch_options({}))
        try:
            yield browser
        finally:
            await close_browser(browser)

"""From a source to its document, through the browser if that was asked for."""

import asyncio
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack
from threading import Thread
from typing import TYPE_CHECKING, Self

from scrapy_webextract.cli.sources import Source
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document

if TYPE_CHECKING:
    from scrapy_webextract.browser.standalone import Renderer


class Reader(AsyncExitStack):
    """Entering it raises ValueError if a browser is needed and none starts."""

    screenshot: bytes | None = None  # of the last page, if one was asked for

    def __init__(self, arguments: Namespace, tabs: int = 1) -> None:
        super().__init__()
        self._tabs = tabs
        self._arguments = arguments
        self._renderer: Renderer | None = None
        self._hosts: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def __aenter__(self) -> Self:
        if self._arguments.render:
            from scrapy_webextract.browser.standalone import BrowserError, Renderer

            try:
                self._renderer = await self.enter_async_context(Renderer(pages=self._tabs))
            except BrowserError as error:
                advice = "use --no-render" if self._arguments.command == "inspect" else "leave out --render"
                raise ValueError(str(error).replace('set WEBEXTRACT_RENDER = "never"', advice)) from None
        return self

    async def read(self, source: Source, screenshot: bool = False) -> tuple[Document | Article, str | None]:
        """The document or the verdict, and a note if the page could not be rendered."""
        if source.is_remote:
            async with self._hosts[source.name.split("/")[2]]:  # one download at a time from each site
                page = await _in_background(source.load)
        else:
            page = source.load()
        # A page that a crawl saved with its layout is shown as the crawl saw it.
        if self._renderer is None or isinstance(page, Article) or page.capture:
            return page, None
        from scrapy_webextract.browser.standalone import RenderError

        offline = not (source.is_remote or self._arguments.online)
        try:
            rendered = await self._renderer.render(page, screenshot=screenshot, offline=offline)
        except RenderError as error:
            return page, f"The page could not be rendered ({error}), so its plain HTML was read."
        self.screenshot = rendered.screenshot
        return rendered.document, None


async def _in_background(load: Callable[[], Document | Article]) -> Document | Article:
    """Not `asyncio.to_thread`: after Ctrl-C, the process would wait for its downloads to time out."""
    future: Future[Document | Article] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(load())
        except Exception as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(future)

"""From a source to its document, through the browser if that was asked for."""

from argparse import Namespace
from asyncio import Task, create_task, shield
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.sources.pages import Source
from scrapy_webextract.workers.task import not_rendered

# Scrapy and Playwright are slow to import, and most runs need neither.
if TYPE_CHECKING:
    from scrapy_webextract.browser.standalone import Renderer
    from scrapy_webextract.cli.web import Download, Downloader


class Reader(AsyncExitStack):
    """Entering it raises ValueError if a browser is needed and none starts."""

    screenshot: bytes | None = None  # of the last page, if one was asked for

    def __init__(self, arguments: Namespace, cores: int = 1) -> None:
        super().__init__()
        self._cores = cores
        self._arguments = arguments
        self._renderer: Renderer | None = None
        self._downloader: Task[Downloader] | None = None

    async def __aenter__(self) -> Self:
        if self._arguments.render:
            from scrapy_webextract.browser.standalone import BrowserError, Renderer
            from scrapy_webextract.settings import render_pages_for

            try:
                self._renderer = await self.enter_async_context(Renderer(pages=render_pages_for(self._cores)))
            except BrowserError as error:
                advice = "use --no-render" if self._arguments.command == "inspect" else "leave out --render"
                raise ValueError(str(error).replace('set WEBEXTRACT_RENDER = "never"', advice)) from None
        return self

    async def read(self, source: Source, screenshot: bool = False) -> tuple[Document | Article, tuple[str, ...]]:
        """The document or the verdict, and notes on what befell the page."""
        page, notes, is_public = await self._download(source.name) if source.is_remote else (source.load(), (), False)
        # A page that a crawl saved with its layout is shown as the crawl saw it.
        if self._renderer is None or isinstance(page, Article) or page.capture:
            return page, notes
        from scrapy_webextract.browser.standalone import RenderError

        offline = not (source.is_remote or self._arguments.online)
        try:
            rendered = await self._renderer.render(page, screenshot=screenshot, offline=offline, is_public=is_public)
        except RenderError as error:
            return page, (*notes, not_rendered(error))
        self.screenshot = rendered.screenshot
        return rendered.document, notes

    async def _download(self, url: str) -> "Download":
        from scrapy_webextract.cli.web import Downloader

        if self._downloader is None:
            self._downloader = create_task(self.enter_async_context(Downloader(self._arguments.timeout)))
        return await (await shield(self._downloader)).download(url)

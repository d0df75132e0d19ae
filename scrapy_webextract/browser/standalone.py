"""Rendering outside a crawl, for the command line and for training."""

from dataclasses import replace
from typing import Self

from scrapy.settings import Settings

from scrapy_webextract.browser.engine import Engine
from scrapy_webextract.browser.visit import BrowserError, NetworkRules, Rendered, RenderError, Visit
from scrapy_webextract.core.page import Document
from scrapy_webextract.network import reaches
from scrapy_webextract.settings import RenderTimeouts, allows_private_addresses

__all__ = ["BrowserError", "RenderError", "Rendered", "Renderer"]

_NOWHERE = "http://document.invalid/"  # the address of a document that has none


class Renderer:
    """`async with Renderer() as renderer`, which raises BrowserError if there is no browser.

    Any number of `render` calls may be awaited together; `pages` of them run at a time.
    """

    def __init__(
        self, *, pages: int = 4, wait: float = RenderTimeouts.quiet, timeout: float = RenderTimeouts.total
    ) -> None:
        self._settings = Settings()
        self._engine = Engine(self._settings, pages)
        self._timeouts = RenderTimeouts(wait, timeout)

    async def __aenter__(self) -> Self:
        await self._engine.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._engine.close()

    async def render(
        self,
        document: Document,
        *,
        screenshot: bool = False,
        offline: bool = False,
        scripts: bool = True,
        is_public: bool = False,
    ) -> Rendered:
        """Renders `document.html` as if it came from `document.url`. Raises RenderError if the page defeats that.

        With `offline`, the page can request nothing at all. With `is_public`, it is known to have come from a
        public address, whatever its host resolves to now.
        """
        url = document.url if document.url and document.url.startswith(("http://", "https://")) else _NOWHERE
        is_private = not (offline or is_public) and url != _NOWHERE and await reaches(url) == {"private"}
        visit = Visit(
            url,
            document.html.encode("utf-8", "replace"),
            rules=NetworkRules(offline=offline, allow_private=is_private or allows_private_addresses(self._settings)),
            timeouts=self._timeouts,
            scripts=scripts,
            screenshot=screenshot,
        )
        rendered = await self._engine.render(visit)
        return replace(rendered, document=replace(rendered.document, url=document.url))

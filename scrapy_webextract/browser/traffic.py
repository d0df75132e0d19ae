"""The requests of a tab's page that may bring it content."""

import asyncio

from playwright.async_api import Page, Request

_BRINGS_CONTENT = frozenset(("fetch", "xhr", "script", "stylesheet"))


class Traffic:
    def __init__(self, page: Page) -> None:
        self.count = 0  # of those that have begun
        self._pending: set[Request] = set()
        self._no_pending = asyncio.Event()
        page.on("request", self._began)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)

    def forget(self) -> None:
        """What the last page left open is not the next one's to wait for."""
        self._pending.clear()
        self._no_pending.set()

    async def lull(self) -> None:
        await self._no_pending.wait()

    def _began(self, request: Request) -> None:
        if request.resource_type in _BRINGS_CONTENT:
            self.count += 1
            self._pending.add(request)
            self._no_pending.clear()

    def _ended(self, request: Request) -> None:
        self._pending.discard(request)
        if not self._pending:
            self._no_pending.set()

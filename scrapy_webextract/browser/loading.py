"""One page in the browser: hand it its document, wait until it is quiet, and capture it."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from scrapy_webextract.browser.capture import capture_with_html
from scrapy_webextract.browser.traffic import Traffic
from scrapy_webextract.browser.visit import Rendered, Visit
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.network import origin

# None of these is captured, and a service worker would outlast its page.
_POLICY = "frame-src 'none'; object-src 'none'; media-src 'none'; worker-src blob: data:"
_TALLEST_SCREENSHOT = 16_000  # pixels


async def prepare_tab(session: CDPSession, visit: Visit) -> None:
    """For this visit, and for all on the same terms."""
    patterns = [{"resourceType": "Document"}]
    if visit.own_headers:
        patterns.append({"urlPattern": "*"})
    await session.send("Fetch.enable", {"patterns": patterns})
    if visit.user_agent:
        language = {"acceptLanguage": visit.language} if visit.language else {}
        await session.send("Emulation.setUserAgentOverride", {"userAgent": visit.user_agent, **language})


class PageLoad:
    def __init__(
        self, page: Page, session: CDPSession, traffic: Traffic, visit: Visit, hang_up: Callable[[], None]
    ) -> None:
        self._hang_up = hang_up
        self._page = page
        self._session = session
        self._traffic = traffic
        self._visit = visit
        self._served = False
        self._destination: str | None = None

    async def render(self) -> Rendered:
        await self._parse()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._visit.timeouts.quiet) as wait:
                await self._settle()
        if wait.expired():
            await self._interrupt()
        limit = min(self._visit.rules.max_bytes or MAX_BYTES, MAX_BYTES)
        capture, html = await capture_with_html(self._session.send, limit)
        screenshot = await self._screenshot() if self._visit.screenshot else None
        return Rendered(
            Document(self._visit.url, html, capture), screenshot, self._destination, was_quiet=not wait.expired()
        )

    async def _parse(self) -> None:
        # A script or stylesheet that never arrives holds up the parser. Halfway to the deadline it is given up.
        giving_up = asyncio.get_running_loop().call_later(self._visit.timeouts.total / 2, self._hang_up)
        try:
            await self._page.goto(self._visit.url, wait_until="domcontentloaded", timeout=0)
        finally:
            giving_up.cancel()

    async def decide(self, paused: dict[str, Any]) -> None:
        """Answers the first document request with the document. The browser fetches no other."""
        visit, request = self._visit, paused["request"]
        answer: dict[str, Any] = {}
        if paused["resourceType"] != "Document":
            method = "Fetch.continueRequest"
            if origin(request["url"]) == origin(visit.url):
                own = {name.lower() for name in request["headers"]}
                added = {name: value for name, value in visit.own_headers.items() if name.lower() not in own}
                answer["headers"] = _entries(request["headers"] | added)
        elif self._served:
            method, answer = "Fetch.failRequest", {"errorReason": "Aborted"}
        else:
            self._served = True
            self._traffic.forget()
            policy = _POLICY if visit.scripts else f"{_POLICY}; script-src 'none'"
            headers = _entries({"Content-Type": visit.content_type, "Content-Security-Policy": policy})
            method = "Fetch.fulfillRequest"
            answer = {"responseCode": 200, "responseHeaders": headers, "body": b64encode(visit.body).decode()}
        with suppress(Error):  # the page has closed meanwhile
            await self._session.send(method, {"requestId": paused["requestId"], **answer})

    async def _settle(self) -> None:
        await self._page.wait_for_load_state("load", timeout=0)
        while self._visit.scripts and not self._destination:
            await self._traffic.lull()
            before = self._traffic.count
            await self._wait_for_timers(self._visit.timeouts.quiet)
            if self._traffic.count == before:
                return

    async def _wait_for_timers(self, seconds: float) -> None:
        call = {"expression": f"__webextractQuiet({seconds * 1000})", "awaitPromise": True}
        value = (await self._session.send("Runtime.evaluate", call))["result"].get("value")
        if isinstance(value, str) and value.startswith(("http:", "https:")):
            self._destination = value

    async def _interrupt(self) -> None:
        """Ends the wait for a page that is not quiet, and stops its script if that is stuck in a loop."""
        try:
            async with asyncio.timeout(self._visit.timeouts.quiet):
                await self._wait_for_timers(0)
        except TimeoutError:
            # The first call waits its turn in the page; the second gets through at once, and so lets it in.
            await asyncio.gather(
                self._session.send("Emulation.setScriptExecutionDisabled", {"value": True}),
                self._session.send("Runtime.terminateExecution"),
            )

    async def _screenshot(self) -> bytes:
        viewport = self._page.viewport_size
        assert viewport
        whole = {"x": 0, "y": 0, "width": viewport["width"], "height": _TALLEST_SCREENSHOT}
        return await self._page.screenshot(full_page=True, clip=whole, timeout=0)  # type: ignore[arg-type]


def _entries(headers: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in headers.items()]

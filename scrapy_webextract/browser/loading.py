"""One page in the browser: hand it its document, wait until it is quiet, and capture it."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page, Request

from scrapy_webextract.browser.capture import capture_with_html
from scrapy_webextract.browser.visit import Rendered, Visit
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.network import origin

# None of these is captured, and a service worker would outlast its page.
_POLICY = "frame-src 'none'; object-src 'none'; media-src 'none'; worker-src blob: data:"
_BRINGS_CONTENT = frozenset(("fetch", "xhr", "script", "stylesheet"))
_TALLEST_SCREENSHOT = 16_000  # pixels


class PageLoad:
    def __init__(self, page: Page, session: CDPSession, visit: Visit, hang_up: Callable[[], None]) -> None:
        self._hang_up = hang_up
        self._page = page
        self._session = session
        self._visit = visit
        self._listening = ExitStack()
        self._served = False
        self._destination: str | None = None
        self._pending: set[Request] = set()
        self._no_pending = asyncio.Event()
        self._no_pending.set()
        self._request_count = 0

    def detach(self) -> None:
        self._listening.close()

    async def render(self) -> Rendered:
        await self._prepare()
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

    def _listen(self, source: Any, event: str, listener: Callable[[Any], object]) -> None:
        source.on(event, listener)
        self._listening.callback(source.remove_listener, event, listener)

    async def _prepare(self) -> None:
        visit, send = self._visit, self._session.send
        patterns = [{"resourceType": "Document"}]
        if visit.own_headers:
            patterns.append({"urlPattern": "*"})
        self._listen(self._session, "Fetch.requestPaused", self._decide)
        steps: list[Any] = [send("Fetch.enable", {"patterns": patterns})]
        if visit.user_agent:
            language = {"acceptLanguage": visit.language} if visit.language else {}
            steps.append(send("Emulation.setUserAgentOverride", {"userAgent": visit.user_agent, **language}))
        if visit.scripts:
            self._listen(self._page, "request", self._request_began)
            self._listen(self._page, "requestfinished", self._request_ended)
            self._listen(self._page, "requestfailed", self._request_ended)
        await asyncio.gather(*steps)

    async def _parse(self) -> None:
        # A script or stylesheet that never arrives holds up the parser. Halfway to the deadline it is given up.
        giving_up = asyncio.get_running_loop().call_later(self._visit.timeouts.total / 2, self._hang_up)
        try:
            await self._page.goto(self._visit.url, wait_until="domcontentloaded", timeout=0)
        finally:
            giving_up.cancel()

    async def _decide(self, paused: dict[str, Any]) -> None:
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
            policy = _POLICY if visit.scripts else f"{_POLICY}; script-src 'none'"
            headers = _entries({"Content-Type": visit.content_type, "Content-Security-Policy": policy})
            method = "Fetch.fulfillRequest"
            answer = {"responseCode": 200, "responseHeaders": headers, "body": b64encode(visit.body).decode()}
        with suppress(Error):  # the page has closed meanwhile
            await self._session.send(method, {"requestId": paused["requestId"], **answer})

    def _request_began(self, request: Request) -> None:
        if request.resource_type in _BRINGS_CONTENT:
            self._request_count += 1
            self._pending.add(request)
            self._no_pending.clear()

    def _request_ended(self, request: Request) -> None:
        self._pending.discard(request)
        if not self._pending:
            self._no_pending.set()

    async def _settle(self) -> None:
        await self._page.wait_for_load_state("load", timeout=0)
        while self._visit.scripts and not self._destination:
            await self._no_pending.wait()
            before = self._request_count
            await self._wait_for_timers(self._visit.timeouts.quiet)
            if self._request_count == before:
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

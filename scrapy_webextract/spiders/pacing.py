"""Each host's own pace, and keeping a slow or paused host from holding up the others."""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from time import monotonic, time
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from scrapy_webextract.responses import header
from scrapy_webextract.spiders.resolver import RESOLVER_SLOT, resolver_of

logger = logging.getLogger(__name__)

CRAWL_DELAY = "webextract_crawl_delay"  # the meta key by which robots.txt sets a request's pace
# A request that waits takes up one of CONCURRENT_REQUESTS. After so many seconds it goes back to the scheduler.
LONGEST_HOLD = 1.0
_UNSTATED_PAUSE = 5.0  # seconds, after a 429 that names none
_MAX_PAUSE = 300.0


class NotNow(IgnoreRequest):
    """The site cannot be asked at present, though it may be later."""


@dataclass
class _Host:
    downloads: set[asyncio.Task[Any]] = field(default_factory=set)
    waiting: list[int] = field(default_factory=list)  # the priority of each request
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    last_start: float = float("-inf")
    paused_until: float = float("-inf")
    refusing_since: float | None = None
    asked_wait: float = 0.0  # seconds, over all its refusals in a row

    def wake(self) -> None:
        self.changed.set()
        self.changed.clear()

    def release(self, download: asyncio.Task[Any]) -> None:
        self.downloads.discard(download)
        self.wake()

    def pause(self, seconds: float, is_refusal: bool) -> None:
        now = monotonic()
        since = self.refusing_since or now
        self.refusing_since = since if is_refusal else None
        self.paused_until = max(self.paused_until, now + seconds)
        self.asked_wait = self.paused_until - (since if is_refusal else now)


class PacingMiddleware:
    """Lets a request on to its download slot only when the slot is ready, since nothing can call it back from there."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._doi_prefix = f"{resolver_of(crawler.settings)}10."
        self._max_pause = max_pause(crawler)
        self._slot_settings = crawler.settings.getdict("DOWNLOAD_SLOTS")
        self._concurrency = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._hosts: defaultdict[tuple[str, int | None], _Host] = defaultdict(_Host)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Request | None:
        if request.url.startswith(self._doi_prefix):
            # AutoThrottle never lowers a delay on a redirect, and a resolver gives nothing else.
            request.meta.update(download_slot=RESOLVER_SLOT, autothrottle_dont_adjust_delay=True)
        host = self._host(request)
        host.waiting.append(request.priority)
        try:
            async with asyncio.timeout(LONGEST_HOLD):
                await self._take_turn(host, request)
        except TimeoutError:
            return put_back(request)
        finally:
            host.waiting.remove(request.priority)
            if request.priority > max(host.waiting, default=request.priority):
                host.wake()
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        host = self._host(request)
        if "cached" in response.flags:
            host.last_start = float("-inf")
        else:
            asked = asked_pause(response)
            host.pause(max(asked, request.meta.get(CRAWL_DELAY, 0)), is_refusal=bool(asked))
            if asked:
                self._crawler.stats.inc_value("webextract/pauses")
                logger.info("%s asks for a pause of %.0f s.", urlparse_cached(request).hostname, asked)
        host.release(_this_download())  # rendering is no load on the host
        if request.meta.get("download_slot") == RESOLVER_SLOT:  # a redirect would inherit the resolver's pace
            del request.meta["download_slot"], request.meta["autothrottle_dont_adjust_delay"]
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if not isinstance(exception, IgnoreRequest) and (delay := request.meta.get(CRAWL_DELAY)):
            self._host(request).pause(delay, is_refusal=False)

    def _host(self, request: Request) -> _Host:
        return self._hosts[self._crawler.engine.downloader.get_slot_key(request), urlparse_cached(request).port]

    async def _take_turn(self, host: _Host, request: Request) -> None:
        downloader = self._crawler.engine.downloader
        key = downloader.get_slot_key(request)
        concurrency = self._slot_settings.get(key, {}).get("concurrency", self._concurrency)
        at_once = 1 if request.meta.get(CRAWL_DELAY) else concurrency
        while True:
            self._refuse_long_pause(host, request)
            slot = downloader.slots.get(key)
            ready = max(host.paused_until, max(slot.lastseen, host.last_start) + slot.delay if slot else 0)
            if ready > monotonic():
                with suppress(TimeoutError):
                    async with asyncio.timeout(ready - monotonic()):  # 3.11's wait_for can swallow the outer one
                        await host.changed.wait()
            elif len(host.downloads) >= at_once or request.priority < max(host.waiting):
                await host.changed.wait()
            else:
                break
        host.last_start = monotonic()
        host.downloads.add(download := _this_download())
        download.add_done_callback(host.release)  # however it ends

    def _refuse_long_pause(self, host: _Host, request: Request) -> None:
        if host.paused_until <= monotonic():
            return
        if host.asked_wait > self._max_pause:
            raise NotNow(f"the site asks to wait {host.asked_wait:.0f} s, which is longer than WEBEXTRACT_MAX_PAUSE")
        # A component's own request has no scheduler to go back to, and would keep a stopped crawl open.
        if request.callback is NO_CALLBACK and not self._crawler.engine.running:
            raise NotNow("the crawl was stopped while the site was paused")


def max_pause(crawler: Crawler) -> float:
    value = crawler.settings.get("WEBEXTRACT_MAX_PAUSE", _MAX_PAUSE)
    try:
        return float(value)
    except (TypeError, ValueError):
        raise ValueError(f"WEBEXTRACT_MAX_PAUSE must be a number of seconds, not {value!r}") from None


def put_back(request: Request) -> Request:
    """The request to schedule again, behind those that have not had a turn."""
    again = request.replace(priority=request.priority - (request.callback is not NO_CALLBACK))
    if not again.dont_filter:
        again.meta["skip_dupefilter_once"] = True
    return again


def _this_download() -> asyncio.Task[Any]:
    task = asyncio.current_task()
    assert task
    return task


def asked_pause(response: Response) -> float:
    """Retry-After in seconds. A date counts from the server's own clock."""
    if response.status < 400:
        return 0.0
    written, date = header(response, "Retry-After").strip(), header(response, "Date")
    if written.replace(".", "", 1).isdecimal():
        return float(written)
    if (until := _timestamp(written)) is not None:
        return max(0.0, until - (_timestamp(date) or time()))
    return _UNSTATED_PAUSE if response.status == 429 else 0.0


def _timestamp(http_date: str) -> float | None:
    with suppress(ValueError, OverflowError):
        if parts := parsedate_tz(http_date):
            return mktime_tz(parts)
    return None

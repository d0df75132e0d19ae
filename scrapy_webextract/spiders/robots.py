"""robots.txt as RFC 9309 has it. Scrapy's own middleware takes a server's error for leave to crawl."""

import asyncio
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object

from scrapy_webextract.errbacks import describe
from scrapy_webextract.middlewares.private_addresses import PUBLIC_ONLY
from scrapy_webextract.spiders.pacing import CRAWL_DELAY, LONGEST_HOLD, NotNow, put_back

_RULES_LAST = 24 * 3600  # seconds
_ERRORS_LAST = 60
_PARSED_BYTES = 512 * 1024  # the RFC asks for at least 500 KiB
_PRIORITY = 1000
_SHARED_META = (PUBLIC_ONLY, "download_handler")


@dataclass
class _RobotsFile:
    rules: RobotParser | None = None  # None if the site has none
    error: str | None = None  # why it is unreachable, which forbids the whole site
    expires: float = inf


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._parser = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        self._files: dict[str, asyncio.Task[_RobotsFile]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Request | None:
        if request.meta.get("dont_obey_robotstxt") or urlparse_cached(request).scheme not in ("http", "https"):
            return None
        download = self._download_for(request)
        if not download.done():
            await asyncio.wait([download], timeout=LONGEST_HOLD)
        is_stopping = not self._crawler.engine.running and request.callback is not NO_CALLBACK
        if not download.done() or (download.result().error and is_stopping):
            return put_back(request)
        self._obey(download.result(), request)
        return None

    def _obey(self, file: _RobotsFile, request: Request) -> None:
        settings = self._crawler.settings
        agent = settings["ROBOTSTXT_USER_AGENT"] or request.headers.get("User-Agent") or settings["USER_AGENT"] or ""
        if file.error or (file.rules and not file.rules.allowed(request.url, agent)):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise IgnoreRequest(
                f"robots.txt could not be read: {file.error}" if file.error else "Forbidden by robots.txt"
            )
        request.meta[CRAWL_DELAY] = (file.rules and file.rules.crawl_delay(agent)) or 0

    def _download_for(self, request: Request) -> asyncio.Task[_RobotsFile]:
        parts = urlparse_cached(request)
        url = f"{parts.scheme}://{parts.netloc}/robots.txt"
        known = self._files.get(url)
        if known is None or (known.done() and known.result().expires < monotonic()):
            self._files[url] = asyncio.create_task(self._download(url, request))
        return self._files[url]

    async def _download(self, url: str, cause: Request) -> _RobotsFile:
        meta = {name: cause.meta[name] for name in _SHARED_META if name in cause.meta}
        meta |= {"dont_obey_robotstxt": True, "is_robotstxt_request": True}
        request = Request(url, NO_CALLBACK, meta=meta, priority=_PRIORITY, dont_filter=True)
        self._crawler.stats.inc_value("robotstxt/request_count")
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            if isinstance(error, IgnoreRequest) and not isinstance(error, NotNow):  # such as endless redirects
                return _RobotsFile()
            return _RobotsFile(error=describe(error), expires=monotonic() + _ERRORS_LAST)
        self._crawler.stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        if response.status >= 500 or response.status == 429:
            return _RobotsFile(error=f"HTTP status {response.status}", expires=monotonic() + _ERRORS_LAST)
        body = response.body[:_PARSED_BYTES] if response.status < 300 else b""
        rules = build_from_crawler(self._parser, self._crawler, body)
        await self._crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=cause, response=response
        )
        return _RobotsFile(rules, expires=monotonic() + _RULES_LAST)

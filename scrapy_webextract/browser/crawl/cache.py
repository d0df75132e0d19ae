"""Renderings in Scrapy's HTTP cache, beside the documents that they were made from."""

import hashlib
import json
import logging
from dataclasses import asdict, dataclass
from functools import cached_property
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rendering:
    html: str = ""
    capture: str | None = None
    destination: str | None = None
    error: str | None = None  # failures are kept too, so that a cached crawl repeats the first
    was_skipped: bool = False  # by `auto`, which decides by what it has seen before and so might not again


class RenderCache:
    """The entry for one response. It is used only when the document itself came from the cache."""

    def __init__(self, crawler: Crawler, request: Request, response: Response) -> None:
        self._spider = crawler.spider
        self.is_replay = "cached" in response.flags
        self._storage = None
        cache = crawler.get_downloader_middleware(HttpCacheMiddleware)
        if cache is None or request.meta.get("dont_cache") or not cache.policy.should_cache_request(request):
            return
        if self.is_replay or cache.policy.should_cache_response(response, request):
            self._storage = cache.storage
            identity = crawler.request_fingerprinter.fingerprint(request) + urlparse_cached(request).fragment.encode()
            digest = hashlib.sha256(identity + response.body).hexdigest()
            # A key and no more: nothing requests it.
            self._key = Request(urljoin(request.url, f"/.webextract/{digest}"))

    @cached_property
    def rendering(self) -> Rendering | None:
        if self._storage is None or not self.is_replay:
            return None
        try:
            entry = self._storage.retrieve_response(self._spider, self._key)
            return None if entry is None else Rendering(**json.loads(entry.body))
        except Exception as error:  # a storage may raise anything for a damaged entry
            logger.warning("Rendering again, as the cache entry %s is unreadable: %r", self._key.url, error)
            return None

    def store(self, rendering: Rendering) -> None:
        if self._storage is not None:
            entry = Response(self._key.url, body=json.dumps(asdict(rendering)).encode())
            self._storage.store_response(self._spider, self._key, entry)

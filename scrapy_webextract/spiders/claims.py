"""Deciding who does a piece of work, when resumed crawls and other workers may come across it too."""

import hashlib

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter, RFPDupeFilter


class Claims:
    """Kept in the scheduler's duplicate filter, which is on disk with JOBDIR and shared with scrapy-redis."""

    def __init__(self, crawler: Crawler) -> None:
        shared = getattr(crawler.engine.scheduler, "df", None)
        is_usable = shared is not None and type(shared) is not BaseDupeFilter
        self._filter = shared if shared and is_usable else RFPDupeFilter()

    def take(self, *key: str) -> bool:
        """True for the first caller with this key, and for no other."""
        digest = hashlib.sha256(repr(key).encode()).hexdigest()
        return not self._filter.request_seen(Request(f"http://claims.invalid/{digest}"))

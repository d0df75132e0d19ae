"""Keeping an idle worker open, since another may yet add to their shared queue."""

from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider


class Linger:
    """Obeys scrapy-redis's MAX_IDLE_TIME_BEFORE_CLOSE, which otherwise only its own spiders do."""

    def __init__(self, crawler: Crawler) -> None:
        self._patience = crawler.settings.getfloat("MAX_IDLE_TIME_BEFORE_CLOSE")
        self._idle_since: float | None = None
        crawler.signals.connect(self._busy, signals.request_reached_downloader)
        crawler.signals.connect(self._idle, signals.spider_idle)

    def _busy(self) -> None:
        self._idle_since = None

    def _idle(self) -> None:
        self._idle_since = self._idle_since or monotonic()
        if monotonic() - self._idle_since < self._patience:
            raise DontCloseSpider

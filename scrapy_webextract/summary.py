"""The extension that counts a crawl's rows and logs a summary at its end."""

import logging
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler

from scrapy_webextract.tally import Tally

logger = logging.getLogger(__name__)


class CrawlSummary:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._tally = Tally()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        summary = cls(crawler)
        crawler.signals.connect(summary.item_scraped, signals.item_scraped)
        crawler.signals.connect(summary.spider_closed, signals.spider_closed)
        return summary

    def item_scraped(self, item: Any) -> None:
        self._tally.add(ItemAdapter(item))

    def spider_closed(self) -> None:
        tally, stats = self._tally, self._crawler.stats
        if not tally.statuses:
            return
        for status, count in tally.statuses.items():
            stats.set_value(f"webextract/rows/{status}", count)
        for name, rate in tally.fill_rates().items():
            stats.set_value(f"webextract/fill_rate/{name}", round(rate, 3))
        if worst := tally.worst_sites():
            stats.set_value("webextract/sites/worst", worst)
        logger.info("Summary of the crawl:\n%s", tally.report())

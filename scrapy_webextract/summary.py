"""The extension that counts a crawl's rows and logs a summary at its end."""

import logging
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from scrapy_webextract.service import filled_row
from scrapy_webextract.settings import is_enabled
from scrapy_webextract.tally import Tally

logger = logging.getLogger(__name__)


class CrawlSummary:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._tally = Tally()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not is_enabled(crawler.settings):
            raise NotConfigured
        summary = cls(crawler)
        crawler.signals.connect(summary.item_scraped, signals.item_scraped)
        crawler.signals.connect(summary.spider_closed, signals.spider_closed)
        return summary

    def item_scraped(self, item: Any) -> None:
        if (row := filled_row(item, self._crawler)) is not None:
            self._tally.add(row)

    def spider_closed(self) -> None:
        tally, stats = self._tally, self._crawler.stats
        if not tally.statuses:
            return
        for status, count in tally.statuses.items():
            stats.set_value(f"webextract/rows/{status}", count)
        for name, rate in tally.fill_rates().items():
            stats.set_value(f"webextract/fill_rate/{name}", round(rate, 3))
        stats.set_value("webextract/doubtful", tally.doubtful)
        if worst := tally.worst_sites():
            stats.set_value("webextract/sites/worst", worst)
        lines = [tally.report()]
        if rendered := stats.get_value("webextract/auto/sites"):
            lines.append("Sites that needed the browser:")
            lines += [f"  {host}: {', '.join(fields)}" for host, fields in sorted(rendered.items())]
        logger.info("Summary of the crawl:\n%s", "\n".join(lines))

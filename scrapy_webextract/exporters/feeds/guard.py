"""Old exports outlive a crawl that could not start, and a feed that was not written makes the crawl fail."""

import asyncio
import io
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage

from scrapy_webextract.exporters.feeds.files import FeedFile, Target
from scrapy_webextract.per_crawler import per_crawler

if TYPE_CHECKING:
    from scrapy_webextract.exporters.feeds.journal import Journal

logger = logging.getLogger(__name__)

FINISH_REASON = "webextract_feed_failed"
_SELECTING_OPTIONS = ("item_classes", "item_filter", "item_processor", "batch_item_count")


class FeedGuard:
    """The extension."""

    journal: "Journal | None" = None  # of the journals spider
    failure: str | None = None

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._closing: asyncio.Future[None] | None = None
        crawler.signals.connect(self._check_files, signals.spider_opened)
        crawler.signals.connect(self._spare_old_exports, signals.spider_closed)
        crawler.signals.connect(self._report, signals.feed_exporter_closed)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        return per_crawler(crawler, "_webextract_feeds", cls)

    from_crawler = of

    @property
    def slots(self) -> list[FeedSlot]:
        exporter = self._crawler.get_extension(FeedExporter)
        return exporter.slots if exporter else []

    def failed(self, error: Exception | None = None) -> bool:
        """Whether anything could not be written. The first error stops the crawl, and all writing."""
        if error and not self.failure:
            self.failure = str(error)
            self._closing = asyncio.ensure_future(
                self._crawler.engine.close_spider_async(reason=FINISH_REASON, error=True)
            )
        return self.failure is not None

    async def _check_files(self) -> None:
        await asyncio.sleep(0)  # Scrapy makes its slots on the same signal
        for slot in self.slots:
            if (path := Target(slot.uri, slot.feed_options).path) is None:
                continue
            nearest = next(place for place in (path, *path.parents) if os.path.exists(place))  # noqa: PTH110
            if not os.access(nearest, os.W_OK) or nearest.is_dir() == (nearest == path):
                self.failure = f"{path} cannot be written"
                raise CloseSpider(FINISH_REASON, error=True)

    def _spare_old_exports(self, reason: str, error: bool = False) -> None:
        if error or reason == "shutdown":
            for slot in self.slots:
                slot.store_empty = False

    def _report(self) -> None:
        stats = self._crawler.stats
        if any(name.startswith(("feedexport/failed_count/", "feedexport/conflicts/")) for name in stats.get_stats()):
            self.failure = self.failure or "see the errors above"
        for slot in self.slots:
            takes_all = not any(map(slot.feed_options.get, _SELECTING_OPTIONS))
            if takes_all and slot.itemcount < stats.get_value("item_scraped_count", 0):
                self.failure = self.failure or f"a {slot.format} feed lacks items, as the errors above say"
        if self.failure:
            stats.set_value("finish_reason", FINISH_REASON)
            stats.set_value("finish_reason_error", True)
            advice = " When that is put right, run the same command again." if self.journal else ""
            logger.error("The feeds are incomplete: %s.%s", self.failure, advice)


class FileStorage(FileFeedStorage):
    def __init__(self, uri: str, *, feed_options: Mapping[str, Any], guard: FeedGuard) -> None:
        super().__init__(uri, feed_options=dict(feed_options))
        self._target, self._guard = Target(uri, feed_options), guard

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: Mapping[str, Any]) -> Self:
        return cls(uri, feed_options=feed_options, guard=FeedGuard.of(crawler))

    def open(self, spider: Spider) -> IO[bytes]:
        target, guard = self._target, self._guard
        if target.mode == "create" and target.path and target.path.exists():
            raise FileExistsError(target.path)
        try:
            return io.BytesIO() if guard.failure else self._open()
        except (OSError, ValueError) as error:
            guard.failed(ValueError(f"{self.path}: {getattr(error, 'strerror', None) or error}"))
            return io.BytesIO()

    def _open(self) -> FeedFile:
        target, journal, failed = self._target, self._guard.journal, self._guard.failed
        if (path := target.path) is None:
            return FeedFile(Path(self.path), "a", failed)
        try:
            file = target.open(journal.start_of(path) if journal else None, failed)
        except ValueError:
            if journal or target.options["format"] == "xlsx":
                raise
            return FeedFile(path, "a", failed)  # another spider's file is appended to as Scrapy would
        if journal:
            journal.note_start(path, file.start)
        return file

    def store(self, file: IO[bytes]) -> None:
        if isinstance(file, FeedFile):
            file.store()

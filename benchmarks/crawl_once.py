"""One measured crawl, for crawl.py and load.py: `crawl_once.py SIDE FOLDER [SETTINGS_JSON]`.

SIDE is a value of WEBEXTRACT_RENDER, or a peer: `playwright` or `plain`. It reads FOLDER/urls.txt, and leaves
items.jsonl and stats.json beside it.
"""

import json
import sys
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, ClassVar

from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from twisted.python.failure import Failure

SETTINGS = {
    "LOG_LEVEL": "WARNING",
    "CONCURRENT_REQUESTS": 8,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    "DOWNLOAD_DELAY": 0,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}


class Listed(Spider):
    name = "listed"
    folder: Path
    meta: ClassVar[dict[str, Any]] = {}

    async def start(self) -> AsyncIterator[Request]:
        with (self.folder / "urls.txt").open() as urls:
            for url in urls:
                if self.crawler.engine.needs_backout():
                    await self.crawler.signals.wait_for(signals.scheduler_empty)
                yield Request(url.strip(), errback=self.failed, meta=self.meta, dont_filter=True)

    def failed(self, failure: Failure) -> Iterator[Any]:
        from scrapy_webextract.errbacks import failure_item

        yield failure_item(failure)


class Ours(Listed):
    def parse(self, response: Response) -> Iterator[Any]:
        yield {}


class Plain(Listed):
    def parse(self, response: Response) -> Iterator[Any]:
        import trafilatura  # here, so that only the peers pay for it

        found = trafilatura.bare_extraction(response.text, url=response.url, with_metadata=True)
        fields = {name: getattr(found, name, None) for name in ("title", "author", "date", "description")}
        yield {"url": response.url, **fields, "body": getattr(found, "text", None)}


class Playwright(Plain):
    meta: ClassVar[dict[str, Any]] = {"playwright": True}


def plan(side: str) -> tuple[type[Spider], dict[str, Any]]:
    if side == "plain":
        return Plain, {}
    if side != "playwright":
        return Ours, {"ADDONS": {"scrapy_webextract.Addon": 500}, "WEBEXTRACT_RENDER": side}
    return Playwright, {"DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"}}


def main(side: str, folder_name: str, more_settings: str = "{}") -> None:
    folder = Path(folder_name)
    spider, settings = plan(side)
    feeds = {str(folder / "items.jsonl"): {"format": "jsonlines", "mode": "overwrite"}}
    process = AsyncCrawlerProcess({**SETTINGS, "FEEDS": feeds, **settings, **json.loads(more_settings)})
    crawler = process.create_crawler(spider)
    process.crawl(crawler, folder=folder)
    process.start()
    (folder / "stats.json").write_text(json.dumps(crawler.stats.get_stats(), default=str))


if __name__ == "__main__":
    main(*sys.argv[1:])

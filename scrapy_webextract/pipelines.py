"""The item pipeline that fills items from their pages."""

from typing import Any, Self

from itemadapter import is_item
from scrapy.crawler import Crawler

from scrapy_webextract.items import fill, wanted_fields
from scrapy_webextract.service import Service


class ExtractionPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.service = Service.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        response = self.service.unpair(item)
        if response is None or not is_item(item) or not wanted_fields(item):
            return item
        return fill(item, await self.service.article(response))

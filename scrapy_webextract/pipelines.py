"""The item pipeline that fills items from their pages."""

from typing import Any

from scrapy_webextract.service import Component


class ExtractionPipeline(Component):
    async def process_item(self, item: Any) -> Any:
        return await self.service.fill(item)

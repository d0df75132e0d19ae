"""The one line of `ADDONS` that enables the plugin."""

from scrapy.settings import BaseSettings

from scrapy_webextract.exporters import FEED_EXPORTERS
from scrapy_webextract.middlewares import PairingMiddleware, RenderMiddleware
from scrapy_webextract.pipelines import ExtractionPipeline
from scrapy_webextract.summary import CrawlSummary

_COMPONENTS = (
    # Below retries (550), so that only the final response is rendered.
    ("DOWNLOADER_MIDDLEWARES", RenderMiddleware, 540),
    # The last to see an item on its way out and the first to see it arrive, so nothing swaps it in between.
    ("SPIDER_MIDDLEWARES", PairingMiddleware, 10),
    ("ITEM_PIPELINES", ExtractionPipeline, 0),
    ("EXTENSIONS", CrawlSummary, 0),
)


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        for setting, component, priority in _COMPONENTS:
            settings.setdefault_in_component_priority_dict(setting, component, priority)
        settings.set("FEED_EXPORT_ENCODING", "utf-8", "addon")
        exporters = {**FEED_EXPORTERS, **settings.getdict("FEED_EXPORTERS")}
        settings.set("FEED_EXPORTERS", exporters, settings.getpriority("FEED_EXPORTERS") or 0)

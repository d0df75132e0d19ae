"""The one line of `ADDONS` that enables the plugin."""

from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings

from scrapy_webextract import middlewares
from scrapy_webextract.exporters.setup import enable_feeds
from scrapy_webextract.pipelines import ExtractionPipeline
from scrapy_webextract.settings import is_enabled
from scrapy_webextract.summary import CrawlSummary

# On either side of decompression (590), and before Scrapy follows a refresh (580). The command has them too.
DOWNLOAD_CHECKS: dict[type, int] = {middlewares.RefreshMiddleware: 585, middlewares.TruncationMiddleware: 595}
_COMPONENTS: dict[str, dict[type, int]] = {
    "DOWNLOADER_MIDDLEWARES": {
        middlewares.RenderMiddleware: 540,  # below retries (550), so that only the final response is rendered
        **DOWNLOAD_CHECKS,
        middlewares.PlaywrightLayoutMiddleware: 990,  # between the HTTP cache (900) and the download handler
    },
    # The last to see an item on its way out and the first to see it arrive, so nothing swaps it in between.
    "SPIDER_MIDDLEWARES": {middlewares.PairingMiddleware: 10},
    "ITEM_PIPELINES": {ExtractionPipeline: 0},
    "EXTENSIONS": {CrawlSummary: 0},
}


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        if not is_enabled(settings):
            raise NotConfigured
        settings.set("HTTPCACHE_POLICY", "scrapy_webextract.httpcache.CachePolicy", "addon")
        for setting, components in _COMPONENTS.items():
            for component, priority in components.items():
                settings.setdefault_in_component_priority_dict(setting, component, priority)
        enable_feeds(settings)

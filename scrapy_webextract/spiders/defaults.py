"""The journals spider's settings. They rank above Scrapy's defaults, and below whatever a user sets."""

from urllib.parse import urlsplit

from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.settings import BaseSettings
from scrapy.utils.conf import build_component_list
from scrapy.utils.misc import load_object

from scrapy_webextract.middlewares import private_addresses
from scrapy_webextract.spiders.pacing import PacingMiddleware
from scrapy_webextract.spiders.resolver import RESOLVER_SLOT, resolver_of
from scrapy_webextract.spiders.robots import RobotsMiddleware

_DEFAULTS = {
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1,
    "DOWNLOAD_DELAY": 1,
    "DOWNLOAD_DELAY_JITTER": 0,
    "CONCURRENT_REQUESTS": 32,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "PDFPIPELINE_MEDIA_ALLOW_REDIRECTS": True,
    "SCHEDULER_PERSIST": True,  # or the first scrapy-redis worker to finish would empty the others' queue
}
_RESOLVER_PACE = {"concurrency": 4, "delay": 0.2}
_ROBOTS_PRIORITY = 100
_PACING_PRIORITY = 840  # it must see a response before redirects (600), and a request before the stats (850)


def set_defaults(settings: BaseSettings) -> None:
    settings.setdict(_DEFAULTS, "addon")
    is_paced = settings.getfloat("DOWNLOAD_DELAY") or settings.getbool("AUTOTHROTTLE_ENABLED")
    if is_paced:
        settings.set("CONCURRENT_REQUESTS_PER_DOMAIN", 1, "addon")
    slots = settings.getdict("DOWNLOAD_SLOTS")
    own_pace = slots.get(urlsplit(resolver_of(settings)).hostname, {})
    slots.setdefault(RESOLVER_SLOT, (_RESOLVER_PACE if is_paced else {}) | own_pace)
    settings.set("DOWNLOAD_SLOTS", slots, settings.getpriority("DOWNLOAD_SLOTS") or 0)
    _add_middlewares(settings)


def _add_middlewares(settings: BaseSettings) -> None:
    name = "DOWNLOADER_MIDDLEWARES"
    added: dict[type, int | None] = {**private_addresses.MIDDLEWARES, PacingMiddleware: _PACING_PRIORITY}
    enabled = build_component_list(settings.get_component_priority_dict_with_base(name))
    if RobotsTxtMiddleware in map(load_object, enabled):  # or else the project has its own
        added |= {RobotsTxtMiddleware: None, RobotsMiddleware: _ROBOTS_PRIORITY}
    for middleware, priority in added.items():
        settings.setdefault_in_component_priority_dict(name, middleware, priority)

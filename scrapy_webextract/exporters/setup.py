"""The settings by which the add-on takes part in a crawl's feeds."""

from scrapy.settings import BaseSettings

from scrapy_webextract.exporters import FEED_EXPORTERS, format_of

_GUARD = "scrapy_webextract.exporters.feeds.guard"


def enable_feeds(settings: BaseSettings) -> None:
    """The project's own exporters and storages win."""
    settings.set("FEED_EXPORT_ENCODING", "utf-8", "addon")
    _add(settings, "FEED_EXPORTERS", FEED_EXPORTERS)
    _add(settings, "FEED_STORAGES", dict.fromkeys(("", "file"), f"{_GUARD}.FileStorage"))
    _add(settings, "EXTENSIONS", {f"{_GUARD}.FeedGuard": 0})
    for uri, options in settings.getdict("FEEDS").items():
        if "format" not in options and format_of(str(uri)) == "csl":
            _set(settings, "FEEDS", settings.getdict("FEEDS") | {uri: {**options, "format": "csl"}})


def _add(settings: BaseSettings, name: str, defaults: dict[str, str] | dict[str, int]) -> None:
    _set(settings, name, {**defaults, **settings.getdict(name)})


def _set(settings: BaseSettings, name: str, value: object) -> None:
    settings.set(name, value, settings.getpriority(name) or 0)

"""Journal landing pages and web articles as items, with no per-site selectors."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scrapy_webextract.addon import Addon
    from scrapy_webextract.core.article import Article
    from scrapy_webextract.core.extraction import extract
    from scrapy_webextract.items import ArticleItem

__all__ = ["Addon", "Article", "ArticleItem", "extract"]

# Imported on first use, so that `extract` needs neither Scrapy nor Playwright, and `scrapy` commands no numpy.
_MODULES = {"Addon": "addon", "Article": "core.article", "ArticleItem": "items", "extract": "core.extraction"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

"""Journal landing pages and web articles as items, with no per-site selectors."""

from scrapy_webextract.article import Article
from scrapy_webextract.extraction import extract

__all__ = ["Article", "extract"]

"""The downloader and spider middlewares. addon.py gives their order."""

from scrapy_webextract.middlewares.layout import PlaywrightLayoutMiddleware
from scrapy_webextract.middlewares.pairing import PairingMiddleware
from scrapy_webextract.middlewares.refresh import RefreshMiddleware
from scrapy_webextract.middlewares.render import RenderMiddleware
from scrapy_webextract.middlewares.truncation import TruncationMiddleware

__all__ = [
    "PairingMiddleware",
    "PlaywrightLayoutMiddleware",
    "RefreshMiddleware",
    "RenderMiddleware",
    "TruncationMiddleware",
]

"""An object of which each crawler has one, whichever component asks for it first."""

from collections.abc import Callable
from typing import TypeVar

from scrapy.crawler import Crawler

Shared = TypeVar("Shared")


def per_crawler(crawler: Crawler, name: str, make: Callable[[Crawler], Shared]) -> Shared:
    if name not in vars(crawler):
        vars(crawler)[name] = make(crawler)
    shared: Shared = vars(crawler)[name]
    return shared

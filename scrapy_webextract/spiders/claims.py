"""Deciding who does a piece of work, when other workers may come across it too."""

import hashlib

from scrapy import Request, Spider
from scrapy.utils.misc import load_object


class Claims:
    """Kept in memory, and shared through a duplicate filter that is built from the spider, as scrapy-redis's is."""

    def __init__(self, spider: Spider) -> None:
        filter_class = load_object(spider.settings["DUPEFILTER_CLASS"])
        self._shared = filter_class.from_spider(spider) if hasattr(filter_class, "from_spider") else None
        self._asked: set[bytes] = set()

    def take(self, *key: object) -> bool:
        """True for the first caller with this key, and for no other."""
        digest = hashlib.sha256(repr(key).encode()).digest()
        if digest in self._asked:
            return False
        self._asked.add(digest)
        return not (self._shared and self._shared.request_seen(Request(f"http://claims.invalid/{digest.hex()}")))

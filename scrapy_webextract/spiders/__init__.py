"""The journals spider, with the reading of its inputs and the search for article links."""

from scrapy_webextract.spiders.journals import JournalsSpider

__all__ = ["JournalsSpider"]

"""The spider of most test crawls."""

from scrapy import Field, Request, Spider
from scrapy.http import HtmlResponse

from scrapy_webextract import ArticleItem
from scrapy_webextract.errbacks import failure_item


class ProbeItem(ArticleItem):
    probe = Field()
    flags = Field()
    latency = Field()


class Pages(Spider):
    """One item for each request, with what the callback saw in the element `#probe`."""

    name = "pages"
    requests = ()

    async def start(self):
        for request in self.requests:
            keywords = {"url": request} if isinstance(request, str) else request
            yield Request(**keywords, errback=self.failed)

    def parse(self, response):
        probe = response.css("#probe::text").get() if isinstance(response, HtmlResponse) else None
        yield ProbeItem(probe=probe, flags=response.flags, latency=response.meta.get("download_latency"))

    def failed(self, failure):
        yield failure_item(failure)

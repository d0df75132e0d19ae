from demo import start_demo_site

from scrapy_webextract import spiders


class Journals(spiders.JournalsSpider):
    """`-a urls=FILE_OR_URL` says what to crawl. Without it, this crawls the demo site."""

    name = "journals"

    def __init__(self, urls=None, **arguments):
        super().__init__(urls=start_demo_site() if urls is None else urls, **arguments)

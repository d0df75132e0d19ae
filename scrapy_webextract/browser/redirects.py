"""Where a page's script wanted to go, as a Scrapy request. The browser itself never leaves a page."""

from html import escape

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import HtmlResponse


def follow(crawler: Crawler, request: Request, response: HtmlResponse, url: str) -> Request | None:
    """Treats it as a meta refresh, so Scrapy's limits apply and credentials stay behind. None if it is not followed."""
    middleware = crawler.get_downloader_middleware(MetaRefreshMiddleware)
    if middleware is None:
        return None
    refresh = response.replace(body=f'<meta http-equiv="refresh" content="0; url={escape(url)}">', encoding="utf-8")
    redirected = middleware.process_response(request, refresh)
    if not isinstance(redirected, Request):
        return None
    # Refused here, the request reaches its errback and gets a row. The scheduler would drop it without a word.
    if offsite := crawler.get_downloader_middleware(OffsiteMiddleware):
        offsite.process_request(redirected)
    crawler.stats.inc_value("webextract/render/redirected")
    return redirected

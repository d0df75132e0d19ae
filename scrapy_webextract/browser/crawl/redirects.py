"""Where a page's script wanted to go, as a Scrapy request. The browser itself never leaves a page."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse

from scrapy_webextract.browser.crawl.visits import own_headers, rules_for
from scrapy_webextract.network import PRIVATE_REFUSAL, origin, reaches
from scrapy_webextract.settings import Config


async def follow(
    crawler: Crawler, config: Config, request: Request, response: HtmlResponse, url: str
) -> Request | None:
    """Treats it as a meta refresh, so that Scrapy's limits apply. None if it is not followed."""
    middleware = crawler.get_downloader_middleware(MetaRefreshMiddleware)
    if middleware is None:
        return None
    response.meta_refresh = (0, url)
    redirected = middleware.process_response(request, response)
    if not isinstance(redirected, Request):
        return None
    # Refused here, the request reaches its errback and gets a row. The scheduler would drop it without a word.
    if offsite := crawler.get_downloader_middleware(OffsiteMiddleware):
        offsite.process_request(redirected)
    rules = rules_for(crawler, config, request, response)
    if not rules.allow_private and "private" in await reaches(redirected.url, rules.proxy_for):
        raise IgnoreRequest(PRIVATE_REFUSAL)
    if origin(redirected.url) != origin(request.url):
        for name in own_headers(request):
            redirected.headers.pop(name, None)
    crawler.stats.inc_value("webextract/render/redirected")
    return redirected

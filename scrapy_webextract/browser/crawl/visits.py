"""What a Scrapy request's proxy, headers, cookies and limits mean for the browser."""

from dataclasses import replace

from frostwork import detect_encoding
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse
from scrapy.utils.httpobj import urlparse_cached

from scrapy_webextract.browser.crawl.cookies import cookies_for
from scrapy_webextract.browser.visit import NetworkRules, Visit
from scrapy_webextract.responses import header, is_from_private_address, proxy_choice
from scrapy_webextract.settings import Config

# Headers that describe one request, or that the browser is given in another way. Any other may be a credential.
_NOT_PASSED_ON = (
    "accept", "cache-control", "connection", "content-", "cookie", "host", "if-", "origin", "pragma", "proxy-",
    "range", "referer", "sec-", "transfer-encoding", "upgrade", "user-agent",
)  # fmt: skip
_XHTML = "application/xhtml+xml"


def visit_for(crawler: Crawler, config: Config, request: Request, response: HtmlResponse) -> Visit:
    headers, own = _headers(request), own_headers(request)
    # The fragment never reaches a server, but a page's scripts may route by it.
    fragment = urlparse_cached(request).fragment
    timeout = request.meta.get("download_timeout") or config.timeouts.total
    kind = _XHTML if header(response, "Content-Type").startswith(_XHTML) else "text/html"
    return Visit(
        f"{response.url}#{fragment}" if fragment and "#" not in response.url else response.url,
        response.body,
        # The page's own encoding, by the name that browsers know: its scripts and styles inherit it.
        content_type=f"{kind}; charset={detect_encoding(b'', response.encoding)}",
        rules=rules_for(crawler, config, request, response),
        timeouts=replace(config.timeouts, total=min(config.timeouts.total, timeout)),
        session=(request.meta.get("cookiejar"), request.meta.get("proxy"), *sorted(own.items())),
        cookies=cookies_for(crawler, request),
        user_agent=headers.get("user-agent"),
        language=headers.get("accept-language"),
        own_headers=own,
    )


def own_headers(request: Request) -> dict[str, str]:
    """The headers that are for the request's own origin alone."""
    return {name: value for name, value in _headers(request).items() if not name.startswith(_NOT_PASSED_ON)}


def rules_for(crawler: Crawler, config: Config, request: Request, response: HtmlResponse) -> NetworkRules:
    return NetworkRules(
        allow_private=config.allow_private or is_from_private_address(request, response),
        proxy_for=proxy_choice(request, crawler.settings),
        max_bytes=request.meta.get("download_maxsize", crawler.settings.getint("DOWNLOAD_MAXSIZE")),
    )


def _headers(request: Request) -> dict[str, str]:
    return {
        name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
        for name, values in request.headers.items()
        if values
    }

"""Downloader middlewares that keep a public page from leading to a private address.

The journals spider and the command use them. Redirects and refreshes inherit the meta key; whoever follows a page's
links copies it to them.
"""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from scrapy_webextract.network import PRIVATE_REFUSAL, reaches
from scrapy_webextract.responses import is_from_private_address, proxy_choice
from scrapy_webextract.settings import allows_private_addresses

PUBLIC_ONLY = "webextract_public_only"
_KNOWN_HOSTS = 10_000


class _Guard:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if allows_private_addresses(crawler.settings):
            raise NotConfigured
        return cls(crawler)


class PrivateRequestMiddleware(_Guard):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._public: set[tuple[str | None, ...]] = set()  # spares look-ups; each response is checked all the same

    async def process_request(self, request: Request) -> None:
        url = urlparse_cached(request)
        route = (url.scheme, url.hostname, request.meta.get("proxy"))
        if not request.meta.get(PUBLIC_ONLY) or route in self._public:
            return
        kinds = await reaches(request.url, proxy_choice(request, self.crawler.settings))
        if "private" in kinds or url.scheme not in ("http", "https"):
            raise IgnoreRequest(PRIVATE_REFUSAL)
        if len(self._public) >= _KNOWN_HOSTS:
            self._public.clear()
        if kinds:
            self._public.add(route)


class PrivateResponseMiddleware(_Guard):
    def process_response(self, request: Request, response: Response) -> Response:
        if not is_from_private_address(request, response):
            request.meta[PUBLIC_ONLY] = True
        elif request.meta.get(PUBLIC_ONLY):  # its name resolved to something else a moment ago
            raise IgnoreRequest(PRIVATE_REFUSAL)
        return response


# Before robots.txt is asked for (100), and before cookies are taken (700) or a redirect is followed (600).
MIDDLEWARES: dict[type, int] = {PrivateRequestMiddleware: 75, PrivateResponseMiddleware: 725}

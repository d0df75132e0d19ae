"""The default policy of Scrapy's HTTP cache, less the answers that must not be replayed."""

from scrapy import Request
from scrapy.extensions.httpcache import DummyPolicy
from scrapy.http import Response
from scrapy.settings import BaseSettings


class CachePolicy(DummyPolicy):
    """Asks again where a crawl expects another answer this time. The new answer replaces the old one."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._passing_statuses = {int(code) for code in settings.getlist("RETRY_HTTP_CODES")}
        self._is_offline = settings.getbool("HTTPCACHE_IGNORE_MISSING")

    def is_cached_response_fresh(self, cachedresponse: Response, request: Request) -> bool:
        is_back_from_a_check = request.url in request.meta.get("redirect_urls", ())  # for cookies, say
        is_retry = request.meta.get("retry_times", 0) > 0
        return self._is_offline or not (
            is_back_from_a_check or is_retry or cachedresponse.status in self._passing_statuses
        )

    def is_cached_response_valid(self, cachedresponse: Response, response: Response, request: Request) -> bool:
        return response.status in self._passing_statuses and cachedresponse.status == 200

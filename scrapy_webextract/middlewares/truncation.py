"""The downloader middleware that notices a page that was cut short although its transfer seemed to end well."""

import re

from scrapy import Request
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import Response

from scrapy_webextract.compression import decompress
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.responses import DATA_LOSS, header, is_for_us
from scrapy_webextract.service import Component

_PAGE_OR_LIST = re.compile(r"html|xml|text/plain|^$", re.IGNORECASE)  # of content types
_OPENING = re.compile(rb"<(?:html|body)[\s>]", re.IGNORECASE)
_CLOSING = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)
_ENDING = 4096  # bytes


class TruncationMiddleware(Component):
    """Sees bodies before Scrapy decompresses them, which it does as far as it can and without a word."""

    def process_response(self, request: Request, response: Response) -> Request | Response:
        is_page = response.status == 200 and _PAGE_OR_LIST.search(header(response, "Content-Type"))
        if not (is_page and response.body and is_for_us(request)) or DATA_LOSS in response.flags:
            return response
        encoding = header(response, "Content-Encoding")
        content, is_whole = decompress(response.body, encoding)
        # Scrapy has its own answers to a body that is unreadable or too large.
        if not 0 < len(content) <= MAX_BYTES:
            return response
        if not is_whole and not _CLOSING.search(content[-_ENDING:]):
            response.flags.append(DATA_LOSS)
            return self._retry(request) or response
        # Here the markup is all there is to go by, and end tags are optional: not enough to ask again.
        if not encoding and self._ended_by_hanging_up(response) and _is_left_open(content):
            response.flags.append(DATA_LOSS)
        return response

    def _retry(self, request: Request) -> Request | None:
        if request.meta.get("dont_retry") or not self.crawler.settings.getbool("RETRY_ENABLED"):
            return None
        assert self.crawler.spider
        return get_retry_request(request, spider=self.crawler.spider, reason="cut short")

    def _ended_by_hanging_up(self, response: Response) -> bool:
        if self.crawler.settings.getbool("TWISTED_REACTOR_ENABLED"):  # Twisted flags it, and hides Transfer-Encoding
            return "partial" in response.flags
        is_framed = "Content-Length" in response.headers or "Transfer-Encoding" in response.headers
        return not is_framed and (response.protocol or "").startswith("HTTP/1")


def _is_left_open(html: bytes) -> bool:
    return bool(_OPENING.search(html)) and not _CLOSING.search(html)

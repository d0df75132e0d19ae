"""Rows for requests that never reach their callback."""

import re

from scrapy.exceptions import IgnoreRequest
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from scrapy_webextract.core.article import Article
from scrapy_webextract.items import ArticleItem, fill
from scrapy_webextract.responses import http_error

# As OpenSSL and service_identity put it.
_BAD_CERTIFICATE = re.compile(r"certificate verify failed|VerificationError|(?:DNS|IPAddress)Mismatch|CertificateError")


def failure_item(failure: Failure) -> ArticleItem:
    """The `failed` or `blocked` item for an HTTP error, a refusal such as robots.txt's, or a download failure."""
    assert failure.value is not None
    return fill(ArticleItem(), failed_request(failure.request.url, failure.value))  # type: ignore[attr-defined]


def failed_request(url: str, error: BaseException) -> Article:
    if isinstance(error, HttpError):
        return http_error(error.response)
    what = "The request was not made" if isinstance(error, IgnoreRequest) else "The download failed"
    return Article(url, "failed", f"{what} ({describe(error)}).")


def describe(error: BaseException) -> str:
    """A clause on why a request failed."""
    # Twisted's own text for a broken connection is the repr of a list of failures.
    causes = [reason.getErrorMessage() for reason in getattr(error.__cause__, "reasons", ())]
    detail = " ".join((causes[0] if causes else str(error)).split()).rstrip(".")
    if isinstance(error, IgnoreRequest) and detail:
        return detail
    if _BAD_CERTIFICATE.search(detail):
        return f"the site's certificate is not valid: {detail}; DOWNLOAD_VERIFY_CERTIFICATES = False accepts it"
    return f"{type(error).__name__}: {detail}".removesuffix(": ")

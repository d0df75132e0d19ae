"""Rows for requests that never reach their callback."""

from scrapy.exceptions import IgnoreRequest
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from scrapy_webextract.core.article import Article
from scrapy_webextract.items import ArticleItem, fill
from scrapy_webextract.responses import http_error


def failure_item(failure: Failure) -> ArticleItem:
    """The `failed` or `blocked` item for an HTTP error, a refusal such as robots.txt's, or a download failure."""
    error = failure.value
    if isinstance(error, HttpError):
        article = http_error(error.response)
    else:
        what = "The request was not made" if isinstance(error, IgnoreRequest) else "The download failed"
        # Twisted's own text for a broken connection is the repr of a list of failures.
        causes = [reason.getErrorMessage() for reason in getattr(error and error.__cause__, "reasons", ())]
        detail = " ".join((causes[0] if causes else str(error)).split()).rstrip(".")
        if not isinstance(error, IgnoreRequest) or not detail:
            detail = f"{type(error).__name__}: {detail}".removesuffix(": ")
        article = Article(failure.request.url, "failed", f"{what} ({detail}).")  # type: ignore[attr-defined]
    return fill(ArticleItem(), article)

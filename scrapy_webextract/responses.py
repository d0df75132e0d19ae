"""Responses as the plugin sees them: rendered ones, and those with no page to read."""

from typing import Any

from scrapy.http import HtmlResponse, Response

from scrapy_webextract.core.article import Article

_CHALLENGES = (403, 503)


class RenderedResponse(HtmlResponse):
    """A page after the browser: its body is the rendered HTML, and `capture` holds its tree and layout.

    If the browser failed, the body is the plain HTML and `render_error` says why.
    """

    attributes = (*HtmlResponse.attributes, "capture", "render_error")

    def __init__(self, *args: Any, capture: str | None = None, render_error: str | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.capture = capture
        self.render_error = render_error


def http_error(response: Response) -> Article:
    if response.status in _CHALLENGES:
        return Article(response.url, "blocked", f"The site refused the request with HTTP status {response.status}.")
    return Article(response.url, "failed", f"The site answered with HTTP status {response.status}.")


def refusal(response: Response) -> Article | None:
    """The verdict on a response that holds no page to read; None if it holds one."""
    if not 200 <= response.status < 300:
        return http_error(response)
    if not response.body or response.body.isspace():
        return Article(response.url, "failed", "The response is empty.")
    if response.body.startswith(b"%PDF-"):  # whatever its headers say
        return Article(response.url, "failed", "The response is a PDF file, not HTML.")
    if not isinstance(response, HtmlResponse):
        kind = (response.headers.get("Content-Type") or b"").decode("latin-1").partition(";")[0].strip()
        return Article(response.url, "failed", f"The response is {kind or 'of an unknown type'}, not HTML.")
    return None

"""Requests and responses as the plugin sees them: which are its own, where they came from, and what they hold."""

import re
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.responsetypes import responsetypes
from scrapy.settings import BaseSettings
from scrapy.utils.httpobj import urlparse_cached

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.network import Proxy, ProxyChoice, environment_proxy, is_local_name, is_public
from scrapy_webextract.workers.task import CUT_SHORT, not_rendered

DATA_LOSS = "dataloss"  # Scrapy's flag for a body that was cut short
_CHALLENGES = (403, 503)
_JSON_START = re.compile(rb"\s*[{[]")


class RenderedResponse(HtmlResponse):
    """A page after the browser: its body is the rendered HTML, and `capture` holds its tree and layout.

    If the browser failed, the body is the plain HTML and `render_error` says why. `destination` is where the page
    tried to send the browser.
    """

    attributes = (*HtmlResponse.attributes, "capture", "render_error", "destination")

    def __init__(
        self,
        *args: Any,
        capture: str | None = None,
        render_error: str | None = None,
        destination: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.capture = capture
        self.render_error = render_error
        self.destination = destination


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
    if kind := _other_kind(response):
        return Article(response.url, "failed", f"The response is {kind}, not HTML.")
    return None


def is_html(response: Response) -> bool:
    return _other_kind(response) is None


def page_in(url: str, status: int, content_type: str | None, body: bytes) -> Document | Article:
    """An answer that did not come through Scrapy, judged as a crawl would judge it."""
    if len(body) > MAX_BYTES:
        return Article(url, "failed", f"The page is larger than {MAX_BYTES >> 20} MB.")
    headers = {b"Content-Type": content_type.encode()} if content_type else {}
    kind = responsetypes.from_args(headers=headers, url=url, body=body)
    response = kind(url, status=status, headers=headers, body=body)
    return refusal(response) or Document(url, response.text)


def notes_on(response: Response) -> tuple[str, ...]:
    """What befell a page on its way."""
    notes = [CUT_SHORT] if _is_cut_short(response) else []
    if isinstance(response, RenderedResponse) and response.render_error:
        notes.append(not_rendered(response.render_error))
    return tuple(notes)


def header(response: Response, name: str) -> str:
    return b", ".join(response.headers.getlist(name)).decode("latin-1")


def is_for_us(request: Request) -> bool:
    """False for what has opted out, and what components request for themselves: robots.txt, a pipeline's files."""
    meta = request.meta
    has_reader = request.callback is not NO_CALLBACK or "webextract_render" in meta
    return has_reader and bool(meta.get("webextract", True)) and request.url.startswith(("http:", "https:"))


def is_from_private_address(request: Request, response: Response) -> bool:
    # Behind a proxy, the address that answered is the proxy's.
    if request.meta.get("proxy") or response.ip_address is None:
        return is_local_name(urlparse_cached(response).hostname or "")
    return not is_public(str(response.ip_address))


def proxy_choice(request: Request, settings: BaseSettings) -> ProxyChoice:
    """The proxies for what a request leads to."""
    if "proxy" not in request.meta and settings.getbool("HTTPPROXY_ENABLED"):
        return environment_proxy
    proxy = Proxy.from_url(url) if (url := request.meta.get("proxy")) else None
    if proxy and (authorization := request.headers.get("Proxy-Authorization")):
        proxy = replace(proxy, authorization=authorization)
    return lambda *_: proxy


def _other_kind(response: Response) -> str | None:
    """What a response is, if it is not HTML. Its body overrules its headers."""
    if response.body.startswith(b"%PDF-"):
        return "a PDF file"
    if not isinstance(response, HtmlResponse):
        return header(response, "Content-Type").partition(";")[0].strip() or "of an unknown type"
    if _JSON_START.match(response.body):
        with suppress(ValueError, RecursionError):
            response.json()
            return "JSON"
    return None


def _is_cut_short(response: Response) -> bool:
    return response.status == HTTPStatus.PARTIAL_CONTENT or not {DATA_LOSS, "download_stopped"}.isdisjoint(
        response.flags
    )

"""Pages that come as HTTP responses: downloaded, or from a WARC archive. They are judged as a crawl judges them."""

import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from http.client import HTTPException
from io import BufferedIOBase
from typing import Any
from urllib import request
from urllib.error import HTTPError

from scrapy.http import Headers
from scrapy.responsetypes import responsetypes
from w3lib.url import safe_url_string
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.responses import refusal

_USER_AGENT = "webextract"
# Without the handlers for file: and ftp:, so that no redirect can lead there.
_HANDLERS = (
    request.ProxyHandler, request.UnknownHandler, request.HTTPHandler, request.HTTPSHandler,
    request.HTTPCookieProcessor, request.HTTPRedirectHandler, request.HTTPDefaultErrorHandler,
    request.HTTPErrorProcessor,
)  # fmt: skip


def download(url: str, timeout: float) -> Document | Article:
    opener = request.OpenerDirector()
    for handler in _HANDLERS:
        opener.add_handler(handler())
    deadline = time.monotonic() + timeout
    try:
        with opener.open(
            request.Request(safe_url_string(url), headers={"User-Agent": _USER_AGENT}), timeout=timeout
        ) as reply:
            body = bytearray()
            while len(body) <= MAX_BYTES and (chunk := reply.read1(65536)):
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
            if reply.length and len(body) <= MAX_BYTES:
                raise HTTPException("the connection closed early")
            if reply.headers.get("Content-Encoding") == "gzip":  # some servers send it unasked
                body = bytearray(zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES + 1))
            return _page(reply.url, reply.status, reply.headers.get("Content-Type"), bytes(body))
    except HTTPError as error:
        error.close()
        return _page(error.url, error.code, None, b"")
    except (OSError, HTTPException, ValueError, zlib.error) as error:
        return Article(url, "failed", f"The download failed ({getattr(error, 'reason', error)}).")


def archived_pages(archive: AbstractContextManager[BufferedIOBase]) -> Iterator[Document | Article]:
    """The HTML responses of an archive, redirects aside. If it is damaged, a last `failed` verdict says so."""
    has_pages = False
    try:
        with archive as file:
            for record in ArchiveIterator(_Strict(file)):
                if record.rec_type in ("response", "resource") and (page := _archived_page(record)):
                    has_pages = True
                    yield page
                while record.raw_stream.read(65536):
                    pass
                if getattr(record.raw_stream, "limit", 0):
                    raise EOFError("it ends in the middle of a record")
    except (OSError, EOFError, ArchiveLoadFailed, zlib.error) as error:
        yield Article(None, "failed", f"The archive cannot be read to its end ({' '.join(str(error).split())[:200]}).")
    else:
        if not has_pages:
            yield Article(None, "failed", "The archive holds no HTML page.")


class _Strict:
    """warcio takes the EOFError of a gzip file that is cut short for the archive's proper end."""

    def __init__(self, file: BufferedIOBase) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        try:
            return self._file.read1(size)
        except EOFError:
            raise OSError("it ends in the middle of a record") from None


def _archived_page(record: Any) -> Document | Article | None:
    url, http = record.rec_headers.get_header("WARC-Target-URI", ""), record.http_headers
    content_type = (http or record.rec_headers).get_header("Content-Type", "")
    status = int(code) if http and (code := http.get_statuscode()).isdecimal() else 200
    if (
        (content_type and "html" not in content_type.lower())
        or 300 <= status < 400
        or "://" not in url
        or url.endswith("/robots.txt")
    ):
        return None
    body = record.content_stream().read(MAX_BYTES + 1)
    if not content_type and not body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return None
    if record.rec_headers.get_header("WARC-Truncated"):
        return Article(url, "failed", "The archive holds only the start of the page.")
    return (
        None
        if len(body) <= MAX_BYTES and _is_cut_off(record)
        else _page(url, status, content_type or "text/html", body)
    )


def _is_cut_off(record: Any) -> bool:
    return not record.raw_stream.read(1) and bool(getattr(record.raw_stream, "limit", 0))


def _page(url: str, status: int, content_type: str | None, body: bytes) -> Document | Article:
    if len(body) > MAX_BYTES:
        return Article(url, "failed", f"The page is larger than {MAX_BYTES >> 20} MB.")
    headers = Headers({"Content-Type": content_type} if content_type else {})
    response = responsetypes.from_args(headers=headers, url=url, body=body)(
        url, status=status, headers=headers, body=body
    )
    return refusal(response) or Document(url, response.text)

"""A page as a browser saves it: plain HTML, a single-file MHTML or a Safari web archive."""

import re
from html import unescape
from io import BufferedIOBase
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.sources.packing import DAMAGE, unpacked

_MARKUP = re.compile(r"\A[\s\ufeff]*+<|<(?:html|body|div|p)[\s>]", re.IGNORECASE)
_MHTML = re.compile(rb"[\w-]+: .*?^Content-Type: *multipart/related", re.IGNORECASE | re.DOTALL | re.MULTILINE)
_SAVED_FROM = re.compile(r"(?:<!-- saved from url=\([0-9]{4}\)|with SingleFile\s++url: )(https?://\S+)")
_CANONICAL = re.compile(r"""<link\s(?=[^<>]*?\brel=["']?canonical\b)[^<>]*?\bhref=["']?\s*+([^\s"'>]++)""", re.I)
_START = 4096
_PIECE = 1 << 20


def read_saved(file: Path | IO[bytes], url: str | None = None, charset: str | None = None) -> Document | Article:
    """The page, or the verdict on a file that holds none. `url` and `charset` overrule what it says of itself."""
    try:
        if not isinstance(file, Path):
            return _page(_content(file), url, charset)
        if file.name.endswith(SUFFIX):
            return Document.load(file)
        with unpacked(file) as opened:
            return _page(_content(opened), url, charset)
    except (*DAMAGE, ValueError, RecursionError) as error:
        return Article(url, "failed", f"The file cannot be read ({error}).")


def _content(file: IO[bytes] | BufferedIOBase) -> bytes:
    """Up to just past the limit."""
    pieces: list[bytes] = []
    while len(pieces) * _PIECE <= MAX_BYTES and (piece := file.read(_PIECE)):
        pieces.append(piece)
    return b"".join(pieces)


def _page(content: bytes, url: str | None, charset: str | None) -> Document | Article:
    if len(content) > MAX_BYTES:
        return Article(url, "failed", f"The page is larger than {MAX_BYTES >> 20} MB.")
    if content.startswith(b"WARC/"):
        return Article(url, "failed", "A WARC archive has to be named as a file, not piped in.")
    own_url = own_charset = None
    if _MHTML.match(content, 0, _START):
        content, own_url, own_charset = _from_mhtml(content)
    elif content.startswith(b"bplist"):
        content, own_url, own_charset = _from_web_archive(content)
    charset = charset or own_charset
    url = url or (own_url if _is_web_address(own_url or "") else None)
    html = Document.from_html(content, url, charset and f"text/html; charset={charset}").html
    if content.startswith((b"%PDF-", b"PK\3\4")) or not _MARKUP.search(html, 0, 65536):
        return Article(url, "failed", "The file is not HTML." if content.strip() else "The file is empty.")
    return Document(url or _own_address(html), html)


def _own_address(html: str) -> str | None:
    """Where the browser says that it was saved from, or else its canonical link."""
    if (mark := _SAVED_FROM.search(html, 0, _START)) and _is_web_address(mark[1]):
        return mark[1]
    head_end = html.find("</head>")
    link = _CANONICAL.search(html, 0, head_end if head_end > 0 else len(html))
    address = re.sub(r"&#?\w+;", lambda found: unescape(found[0]), link[1]) if link else ""
    # Some sites name their home page as the canonical form of every page.
    return address if _is_web_address(address) and address.partition("//")[2].partition("/")[2] else None


def _is_web_address(text: str) -> bool:
    try:
        return (parts := urlsplit(text)).scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        return False


def _from_mhtml(content: bytes) -> tuple[bytes, str | None, str | None]:
    import email.errors
    import email.policy

    message = email.message_from_bytes(content)
    is_cut = any(isinstance(defect, email.errors.CloseBoundaryNotFoundDefect) for defect in message.defects)
    parts = list(message.walk())
    for part in parts:
        if part.get_content_type() == "text/html" and isinstance(html := part.get_payload(decode=True), bytes):
            if is_cut and part is parts[-1]:  # a later part holds only a picture or a style
                raise ValueError("it ends in the middle of the page")
            written = next((value for name, value in part.raw_items() if name.lower() == "content-location"), "")
            location = str(email.policy.default.header_fetch_parse("Content-Location", written))
            return html, "".join(location.split()), part.get_content_charset()
    raise ValueError("it holds no HTML")


def _from_web_archive(content: bytes) -> tuple[bytes, str | None, str | None]:
    import plistlib

    match plistlib.loads(content):
        case {"WebMainResource": {"WebResourceData": bytes(html)} as page}:
            return html, str(page.get("WebResourceURL", "")), str(page.get("WebResourceTextEncodingName", ""))
    raise ValueError("it holds no HTML")

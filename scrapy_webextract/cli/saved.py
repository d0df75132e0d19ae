"""A page as a browser saves it: plain HTML, a single-file MHTML or a Safari web archive."""

import re

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.limits import MAX_BYTES

_MARKUP = re.compile(r"\A[\s\ufeff]*+<|<(?:html|body|div|p)[\s>]", re.IGNORECASE)
_MHTML = re.compile(rb"[\w-]+: .*?^Content-Type: *multipart/related", re.IGNORECASE | re.DOTALL | re.MULTILINE)
_SAVED_FROM = re.compile(r"<!-- saved from url=\([0-9]{4}\)(https?://\S+) -->")
_START = 4096


def saved_page(content: bytes, url: str | None, charset: str | None) -> Document | Article:
    """`url` and `charset` overrule what the file says of itself."""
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
    document = Document.from_html(content, url or own_url, charset and f"text/html; charset={charset}")
    if content.startswith((b"%PDF-", b"PK\3\4")) or not _MARKUP.search(document.html, 0, 65536):
        return Article(url, "failed", "The file is not HTML." if content.strip() else "The file is empty.")
    if not document.url and (mark := _SAVED_FROM.search(document.html, 0, _START)):
        return Document(mark[1], document.html)
    return document


def _from_mhtml(content: bytes) -> tuple[bytes, str | None, str | None]:
    import email

    for part in email.message_from_bytes(content).walk():
        if part.get_content_type() == "text/html" and isinstance(html := part.get_payload(decode=True), bytes):
            return html, part.get("Content-Location"), part.get_content_charset()
    raise ValueError("it holds no HTML")


def _from_web_archive(content: bytes) -> tuple[bytes, str | None, str | None]:
    import plistlib

    try:
        page = plistlib.loads(content)["WebMainResource"]
        return page["WebResourceData"], page.get("WebResourceURL"), page.get("WebResourceTextEncodingName")
    except (LookupError, TypeError):
        raise ValueError("it holds no HTML") from None

"""The entries of RSS and Atom feeds and of sitemaps."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlsplit

from lxml import etree
from scrapy.http import Response

from scrapy_webextract.core.page.limits import MAX_BYTES, LimitError
from scrapy_webextract.network import is_local_name
from scrapy_webextract.responses import RenderedResponse
from scrapy_webextract.sources.addresses import Address, parse_address, web_url
from scrapy_webextract.spiders.links import Links, distinct, is_skipped, linked_address, same_site, shape

_ROOTS = ("rss", "feed", "RDF", "urlset", "sitemapindex")
_ROOT_TAG = rf"<(?:\w+:)?(?:{'|'.join(_ROOTS)})[\s>]"
_OPENING = re.compile(rf"[^<]*+(?:<[?!](?:--.*?--|[^>\[]*+(?:\[.*?\]\s*+)?)>\s*+)*+{_ROOT_TAG}".encode(), re.DOTALL)
_IN_EMPTY_PAGE = re.compile(rf"<body>\s*{_ROOT_TAG}".encode(), re.IGNORECASE)
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!#?\w{1,32};)", re.DOTALL)
_START = 4096  # bytes


def _is_feed(body: bytes) -> bool:
    """Goes by content, since feeds are served under every type, text/html among them."""
    return bool(_OPENING.match(body[:_START].replace(b"\0", b"")))


def is_rendered_feed(response: Response) -> bool:
    """A feed that claims to be HTML comes out of the browser with its links in pieces."""
    is_rendered = isinstance(response, RenderedResponse) and response.capture
    return bool(is_rendered and _IN_EMPTY_PAGE.search(response.body, 0, _START))


def links_in_feed(body: bytes, url: str, resolver: str) -> Links | None:
    """The entries of a feed or sitemap; None if the document is neither."""
    root = _parsed(body)
    if root is None:
        return None

    def addresses(hrefs: Iterable[str | None], anywhere: bool = False) -> list[Address]:
        found = (linked_address(href, url, resolver) for href in hrefs if href)
        return distinct(
            a
            for a in found
            if a
            and (not a.url or same_site(a.url, url) or (anywhere and not is_local_name(urlsplit(a.url).hostname or "")))
        )

    # A feed is often served from another host than its articles; a sitemap speaks for its own site alone.
    entries = addresses(map(_entry_link, root.iter("{*}item", "{*}entry")), anywhere=True)
    pages = addresses(entry.findtext("{*}loc") for entry in root.iterfind("{*}url"))
    shapes = Counter(map(shape, pages))
    pages.sort(key=lambda page: -shapes[shape(page)])
    return Links(
        [address for address in (*entries, *pages) if not is_skipped(address)],
        addresses(entry.findtext("{*}loc") for entry in root.iterfind("{*}sitemap")),
        addresses(link.get("href") for link in root.iter("{*}link") if link.get("rel") == "next"),
    )


def _parsed(body: bytes) -> etree._Element | None:
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES + 1)
        except zlib.error:
            return None
    if not _is_feed(body):
        return None
    if len(body) > MAX_BYTES:
        raise LimitError(f"The feed or sitemap is larger than {MAX_BYTES >> 20} MB.")
    # A bare ampersand, common in hand-made feeds, would cost a link its query.
    body = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", body) if b"\0" not in body[:4] else body
    try:
        return etree.fromstring(body.lstrip(), etree.XMLParser(recover=True, resolve_entities=False))
    except etree.XMLSyntaxError:
        return None


def _entry_link(entry: etree._Element) -> str | None:
    links = (
        link.get("href") or link.text
        for link in entry.iterfind("{*}link")
        if link.get("rel", "alternate") == "alternate"
    )
    names = (entry.findtext(f"{{*}}{name}") for name in ("doi", "identifier", "guid", "id"))
    usable = (link for link in links if link and not is_skipped(Address(url=web_url(link.strip()))))
    return next(usable, None) or next((name for name in names if name and parse_address(name)), None)

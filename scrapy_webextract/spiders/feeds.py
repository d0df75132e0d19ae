"""The entries of RSS and Atom feeds, sitemaps and OAI-PMH answers."""

import re
from collections import Counter
from collections.abc import Iterable
from html import escape, unescape

from lxml import etree
from scrapy.http import Response, XmlResponse

from scrapy_webextract.compression import decompress
from scrapy_webextract.core.page.limits import MAX_BYTES, LimitError
from scrapy_webextract.responses import RenderedResponse
from scrapy_webextract.sources.addresses import Address, parse_address, web_url
from scrapy_webextract.spiders.links import Links, distinct, is_download, is_skipped, linked_address, same_site, shape
from scrapy_webextract.spiders.oai import links_in_oai

_ROOTS = ("rss", "feed", "RDF", "urlset", "sitemapindex", "OAI-PMH")
_ROOT_TAG = rf"<(?:\w+:)?(?:{'|'.join(_ROOTS)})[\s>]"
_PROLOG = r"[^<]*+(?:<[?!](?:--.*?--|[^>\[]*+(?:\[.*?\]\s*+)?)>\s*+)*+"
_XML_OPENING = re.compile(f"{_PROLOG}{_ROOT_TAG}".encode(), re.DOTALL)
_TEXT_OPENING = re.compile(rb"[\xef\xbb\xbf\xfe\xff\s]*+https?://[^\s<>]++[ \t]*+(?:[\r\n]|\Z)")
_IN_EMPTY_PAGE = re.compile(rf"<body>\s*(?:{_ROOT_TAG}|https?://[^\s<>]+\s+https?://)".encode(), re.IGNORECASE)
_START = 4096  # bytes

_READ_TAGS = (
    *_ROOTS, "item", "entry", "source", "link", "doi", "identifier", "guid", "id", "url", "sitemap", "loc",
    "record", "header", "metadata", "relation", "error", "resumptionToken",
)  # fmt: skip
_MARKUP = re.compile(
    rf"<(?P<slash>/?)(?:[\w-]++:)?(?P<tag>{'|'.join(_READ_TAGS)})(?=[\s/>])"
    r"|<!\[CDATA\[(?P<cdata>.*?)(?:]]>|\Z)|<!--.*?(?:-->|\Z)|]]>|[<\x00-\x08\x0b\x0c\x0e-\x1f]",
    re.DOTALL,
)
_AMPERSAND = "\ue000"  # a private character, which stands in for it while the document is parsed


def is_rendered_feed(response: Response) -> bool:
    """A feed that claims to be HTML comes out of the browser with its links in pieces."""
    is_rendered = isinstance(response, RenderedResponse) and response.capture
    return bool(is_rendered and _IN_EMPTY_PAGE.search(response.body, 0, _START))


def is_oai(body: bytes) -> bool:
    return bool((found := _XML_OPENING.match(body, 0, _START)) and found[0][:-1].endswith(b"OAI-PMH"))


def links_in_feed(body: bytes, url: str, resolver: str) -> Links | None:
    """None if the document is no such list. It is known by its content, since feeds are served under every type."""
    if body.startswith(b"\x1f\x8b"):
        body, _ = decompress(body, "gzip")
    start = body[:_START].replace(b"\0", b"")
    is_xml = _XML_OPENING.match(start)
    if not (is_xml or _TEXT_OPENING.match(start)):
        return None
    if len(body) > MAX_BYTES:
        raise LimitError(f"The feed or sitemap is larger than {MAX_BYTES >> 20} MB.")
    text = XmlResponse(url, body=body).text

    def addresses(hrefs: Iterable[str | None]) -> list[Address]:
        return distinct(filter(None, (linked_address(href, url, resolver) for href in hrefs if href)))

    def on_site(hrefs: Iterable[str | None]) -> list[Address]:
        return [address for address in addresses(hrefs) if not address.url or same_site(address.url, url)]

    if not is_xml:
        return Links(_sitemap_pages(on_site(line for line in text.splitlines() if web_url(line.strip())), url))
    if (root := _parsed(text)) is None:
        return None
    if root.tag.endswith("OAI-PMH"):
        return links_in_oai(root, url)
    # A feed is often served from another host than its articles; a sitemap speaks for its own site alone.
    entries = [one for one in addresses(map(_entry_link, root.iter("{*}item", "{*}entry"))) if not is_download(one)]
    next_pages = on_site(link.get("href") for link in root.iter("{*}link") if link.get("rel") == "next")
    return Links(
        entries + _sitemap_pages(on_site(entry.findtext("{*}loc") for entry in root.iter("{*}url")), url),
        on_site(entry.findtext("{*}loc") for entry in root.iter("{*}sitemap")),
        {address: address.identity for address in next_pages},
    )


def _sitemap_pages(pages: list[Address], url: str) -> list[Address]:
    """Those of the commonest shape come first, as the likeliest articles."""
    shapes = Counter(map(shape, pages))
    return sorted((page for page in pages if not is_skipped(page, url)), key=lambda page: -shapes[shape(page)])


def _parsed(text: str) -> etree._Element | None:
    """One error costs libxml2 every later "&amp;", and an unclosed tag the later entries.

    So it gets no entities, and only the tags that are read. All other markup is left as text.
    """
    mended = _MARKUP.sub(_mended, text).replace("&", _AMPERSAND)
    try:
        root = etree.fromstring(mended[mended.find("<") :].encode(errors="replace"), etree.XMLParser(recover=True))
    except etree.XMLSyntaxError:
        return None
    for element in () if root is None else root.iter(etree.Element):
        if _AMPERSAND in (content := element.text or ""):
            element.text = _restored(content)
        if _AMPERSAND in (href := element.get("href", "")):
            element.set("href", _restored(href))
    return root


def _mended(found: re.Match[str]) -> str:
    return f"<{found['slash']}{found['tag']}" if found["tag"] else escape(found["cdata"] or "")


def _restored(text: str) -> str:
    """Only a whole entity counts: "&section=2" is a parameter."""
    return re.sub(r"&#?\w{1,32};", lambda found: unescape(found[0]), text.replace(_AMPERSAND, "&"))


def _entry_link(entry: etree._Element) -> str | None:
    links = (
        link.get("href") or link.text
        for link in entry.iterfind("{*}link")
        if link.get("rel", "alternate") == "alternate"
    )
    names = (entry.findtext(f"{{*}}{name}") for name in ("doi", "identifier", "guid", "id"))
    usable = (link for link in links if link and not is_download(Address(url=web_url(link.strip()))))
    return next(usable, None) or next((name for name in names if name and parse_address(name)), None)

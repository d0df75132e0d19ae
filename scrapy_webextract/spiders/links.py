"""The links that a page leads on by, and what their addresses alone tell."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.words import table
from scrapy_webextract.sources.addresses import Address, parse_address, web_url

LINK_WORDS = {name: frozenset(map(squeezed, phrases)) for name, phrases in table("links").items()}


@dataclass
class Links:
    articles: list[Address] = field(default_factory=list)
    listings: list[Address] = field(default_factory=list)  # issues, archives, further sitemaps
    next_pages: list[Address] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.articles or self.listings or self.next_pages)


def is_skipped(address: Address) -> bool:
    parts = urlsplit(address.url or "")
    steps = parts.path.lower().split("/")
    stem, _, extension = steps[-1].rpartition(".")
    actions = [
        value for name, value in parse_qsl(parts.query) if name.lower() in ("action", "op", "type", "format", "page")
    ]
    return (bool(stem) and extension in LINK_WORDS["files"]) or not LINK_WORDS["skip"].isdisjoint(
        map(squeezed, (*steps, stem, *actions))
    )


def linked_address(href: str, base: str, resolver: str) -> Address | None:
    url = absolute(base, href)
    written = href.strip() if url is None or re.match(r"\s*10\.[0-9]{4,9}/", href) else url
    address = parse_address(written.removeprefix(resolver.rstrip("/") + "/"))
    if address and address.doi:
        return address
    if url is None:
        return None
    return Address(url=url if urlsplit(url).fragment.startswith(("/", "!")) else urldefrag(url).url)


def absolute(base: str, href: str) -> str | None:
    try:
        return web_url(urljoin(base, href.strip()))
    except ValueError:
        return None


def same_site(one: str, other: str) -> bool:
    shorter, longer = sorted(((urlsplit(url).hostname or "").removeprefix("www.") for url in (one, other)), key=len)
    return longer == shorter or ("." in shorter and longer.endswith(f".{shorter}"))


def shape(address: Address) -> tuple[str, ...]:
    """An address without what differs from article to article."""
    parts = urlsplit(address.url or "")
    steps = parts.path.rstrip("/").split("/")
    folders = steps if parts.query else steps[:-1]
    return (*(re.sub(r".*[0-9].*", "0", step[:100]) for step in folders), *(name for name, _ in parse_qsl(parts.query)))


def distinct(addresses: Iterable[Address]) -> list[Address]:
    return list({address.identity: address for address in addresses}.values())

"""The links that a page leads on by, and what their addresses alone tell."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.identifiers import DOI_PATTERN
from scrapy_webextract.core.text.words import table
from scrapy_webextract.hosts import split_host
from scrapy_webextract.sources.addresses import Address, parse_address, web_url

LINK_WORDS = {name: frozenset(map(squeezed, phrases)) for name, phrases in table("links").items()}
_YEAR = re.compile("(?:1[89]|20)[0-9]{2}")


@dataclass
class Links:
    articles: list[Address] = field(default_factory=list)
    listings: list[Address] = field(default_factory=list)  # issues, archives, further sitemaps
    next_pages: dict[Address, str] = field(default_factory=dict)  # each with what is the same in all links to it
    passed_over: list[str] = field(default_factory=list)  # what identifies each entry that is not to be followed
    hidden_by: str | None = None  # the text of a button that alone shows further entries

    def __bool__(self) -> bool:
        return bool(self.articles or self.listings or self.next_pages)


def is_skipped(address: Address, page_url: str, is_titled: bool = False) -> bool:
    """Whether a link on that page leads to a file, a login, a search or the like.

    A journal may be called "Profile" or "Information". So a folder's name says nothing if the link's text is plainly a
    title, if the page's own address has it too, or if it holds articles, issues or volumes.
    """
    steps, own_steps = _steps(address.url or ""), _steps(page_url)
    folders = [
        step
        for place, step in enumerate(steps[:-1])
        if not (is_titled or step in own_steps or _are_holdings(steps[place + 1 : place + 3]))
    ]
    query = parse_qsl(urlsplit(address.url or "").query)
    actions = [value for name, value in query if name.lower() in ("action", "op", "type", "format", "page")]
    words = map(squeezed, (*folders, steps[-1], steps[-1].rpartition(".")[0], *actions))
    return is_download(address) or not LINK_WORDS["skip"].isdisjoint(words)


def is_download(address: Address) -> bool:
    steps = _steps(address.url or "")
    stem, _, extension = steps[-1].rpartition(".")
    return (bool(stem) and extension in LINK_WORDS["files"]) or not LINK_WORDS["downloads"].isdisjoint(steps)


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def _steps(url: str) -> list[str]:
    return urlsplit(url).path.lower().rstrip("/").split("/")


def _are_holdings(steps: list[str]) -> bool:
    is_volume_and_issue = len(steps) > 1 and all(step[-1:].isdecimal() for step in steps)
    return steps[0] in LINK_WORDS["holdings"] or is_year(steps[0]) or is_volume_and_issue


def linked_address(href: str, base: str, resolver: str) -> Address | None:
    url = absolute(base, href)
    written = href.strip() if url is None or re.match(DOI_PATTERN, href.strip()) else url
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
    return _site(urlsplit(one).hostname or "") == _site(urlsplit(other).hostname or "")


@lru_cache(maxsize=1024)
def _site(host: str) -> str:
    """The name that its owner registered. Under a suffix that is not listed, that is the last two labels."""
    parts = split_host(host)
    return parts.top_domain_under_public_suffix or parts.ipv4 or ".".join(host.split(".")[-2:])


def shape(address: Address) -> tuple[str, ...]:
    """An address without what differs from article to article."""
    parts = urlsplit(address.url or "")
    steps = parts.path.rstrip("/").split("/")
    folders = steps if parts.query else steps[:-1]
    return (*(re.sub(r".*[0-9].*", "0", step[:100]) for step in folders), *(name for name, _ in parse_qsl(parts.query)))


def distinct(addresses: Iterable[Address]) -> list[Address]:
    return list({address.identity: address for address in addresses}.values())

"""Finding the articles that a home page, archive or contents page leads to."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from lxml import etree
from lxml.html import HtmlElement

from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.page_titles import NUMBERED_ISSUE
from scrapy_webextract.core.text.words import Phrases
from scrapy_webextract.sources.addresses import Address, addresses_within, parse_address, url_identity
from scrapy_webextract.spiders.links import (
    LINK_WORDS,
    Links,
    absolute,
    distinct,
    is_skipped,
    linked_address,
    same_site,
    shape,
)

_STATUS = Phrases("status")
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary", "doc-bibliography", "dialog")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ENTRY_TAGS = ("li", "article")
_ENTRY_LINES = 5
_FORWARD_ARROWS = ("›", "»", ">", "→", ">>")
_TITLE_WORDS = 4
_LONGEST_TEXT = 500


@dataclass(frozen=True)
class _Link:
    element: HtmlElement
    address: Address
    text: str
    in_furniture: bool  # a menu, sidebar, footer or reference list

    @property
    def words(self) -> list[str]:
        return tokens(self.text)

    def says(self, name: str) -> bool:
        return squeezed(self.text) in LINK_WORDS[name]


_Holders = dict[HtmlElement, dict[Address, _Link]]  # the chosen links within each element


def links_in_html(root: HtmlElement, url: str, resolver: str, is_input: bool) -> Links | None:
    """None for a page that stands in an article's place, and so is due a row.

    `is_input` lets menus count: they lead from a home page to its issues, and from there only back.
    """
    headings = [_text(element) for element in root.xpath("(//title)[1] | (//h1)[position() < 3]")]
    # What an error page or a misjudged article links to is not what the input stands for.
    if root.xpath("count(//meta[@name='citation_title']) = 1") or any(
        _STATUS.within(tokens(text)) & _STATUS["missing"] for text in headings if not NUMBERED_ISSUE.search(text)
    ):
        return None
    links = list(_usable_links(root, url, resolver))
    next_pages = [link for link in links if _leads_to_next_page(link, url)]
    listings = [link for link in links if link.address.url and _leads_to_listing(link)]
    taken = {link.address for link in (*next_pages, *listings)}
    articles = _article_links([link for link in links if not link.in_furniture and link.address not in taken])
    # Whoever names one issue wants that issue, not the archive in its menu.
    if articles and any(NUMBERED_ISSUE.search(text) or _opens_with(tokens(text), "contents") for text in headings):
        listings = []
    listings = [link for link in listings if is_input or not link.in_furniture]
    found = Links(*(distinct(link.address for link in kind) for kind in (articles, listings, next_pages)))
    if is_input and not (found.articles or found.listings):
        feeds = root.xpath("//link[@rel='alternate'][contains(@type, 'rss') or contains(@type, 'atom')]/@href")
        found.listings = [
            Address(url=feed) for href in feeds[:1] if (feed := absolute(url, href)) and same_site(feed, url)
        ]
    return found


def _usable_links(root: HtmlElement, url: str, resolver: str) -> Iterator[_Link]:
    """Links to other pages of the site, and DOIs whether linked or not."""
    base = absolute(url, "".join(root.xpath("(//base/@href)[1]"))) or url
    here = url_identity(url)
    furniture: set[HtmlElement] = set()
    for element in root.iter(etree.Element):
        if element.getparent() in furniture or _is_furniture(element):
            furniture.add(element)
        if element.tag == "a" or (element.tag == "link" and element.get("rel") == "next"):
            address = linked_address(element.get("href", ""), base, resolver)
            if address and (address.doi or (same_site(address.url or "", url) and address.identity != here)):
                link = _Link(
                    element,
                    address,
                    _text(element) or element.get("aria-label") or element.get("title", ""),
                    element in furniture,
                )
                if address.doi or not (is_skipped(address) or link.says("skip")):
                    yield link
        elif element.tag not in ("script", "style", "title"):
            for text in (element.text, *(child.tail for child in element)):
                for written in addresses_within(text) if text and "10." in text else ():
                    if (address := parse_address(written)) and address.doi:
                        yield _Link(element, address, written, element in furniture)


def _article_links(links: list[_Link]) -> list[_Link]:
    """One link for each entry of a list: its title, or else its "Abstract" link, or else its DOI."""
    on_site = [link for link in links if link.address.url]
    shapes = Counter(shape(link.address) for link in on_site if _reads_as_title(link))
    del shapes[("",)]  # at the top of a site, every page has the same
    # A title as short as "Editorial" is known by its address, which is built like those of the others.
    chosen = [
        link for link in on_site if not link.says("views") and (_reads_as_title(link) or shapes[shape(link.address)])
    ]
    for rank in ([link for link in on_site if link.says("views")], [link for link in links if link.address.doi]):
        holders: _Holders = {}
        for link in chosen:
            _enter(link, holders)
        for link in rank:
            if not _repeats_entry(link, holders):
                chosen.append(link)
                _enter(link, holders)
    return chosen


def _enter(link: _Link, holders: _Holders) -> None:
    """Notes the link at each element around it. Two are as good as many."""
    for element in (link.element, *link.element.iterancestors()):
        held = holders.setdefault(element, {})
        if len(held) > 1 or link.address in held:
            break
        held[link.address] = link


def _repeats_entry(link: _Link, holders: _Holders) -> bool:
    """Whether the link belongs to an entry that has a chosen link already."""
    branch = link.element
    for holder in (link.element, *link.element.iterancestors()):
        if held := holders.get(holder):
            if len(held) > 1:  # a list, whose entries may be runs of lines with no element around them
                held = _held_by_heading(branch, holders)
            elif holder is not branch:
                other = next((child for child in holder if child in holders), branch)
                if _kind(other) == _kind(branch) and (branch.tag in _ENTRY_TAGS or branch.get("class")):
                    return False
            # No entry has two DOIs, or two links that say the same.
            return len(held) == 1 and not any(
                (one.address.doi and link.address.doi) or one.text == link.text for one in held.values()
            )
        branch = holder
    return False


def _held_by_heading(line: HtmlElement, holders: _Holders) -> dict[Address, _Link]:
    """The chosen links of the line that opens this line's entry."""
    passed = {_kind(line)}
    for earlier in islice(line.itersiblings(etree.Element, preceding=True), _ENTRY_LINES):
        if earlier in holders:
            return {} if _kind(earlier) in passed else holders[earlier]
        passed.add(_kind(earlier))
    return {}


def _kind(element: HtmlElement) -> tuple[str, str | None]:
    return element.tag, element.get("class")


def _reads_as_title(link: _Link) -> bool:
    words = link.words
    if not words or _opens_with(words, "commands") or parse_address(link.text):
        return False
    parent = link.element.getparent()
    marked = [link.element, *link.element[:2], *([] if parent is None else [parent])]
    return len(words) >= _TITLE_WORDS or any(
        e.tag in _HEADINGS or "title" in e.get("class", "").lower() for e in marked
    )


def _leads_to_listing(link: _Link) -> bool:
    if link.says("issues") or re.fullmatch(r"(?:1[89]|20)[0-9]{2}", link.text):
        return True
    numbered = NUMBERED_ISSUE.search(link.text)
    return numbered is not None and len(tokens(link.text[: numbered.start()])) < 3


def _leads_to_next_page(link: _Link, url: str) -> bool:
    if link.address.doi:
        return False
    if link.says("next") or link.text in _FORWARD_ARROWS:
        return True
    if "next" in link.element.get("rel", "").lower().split():
        return len(link.words) < 2 or "page" in link.words  # not "Next issue"
    if not re.fullmatch("[0-9]{1,3}", link.text):
        return False
    around = [element for element, _ in zip(link.element.iterancestors(), range(3), strict=False)]
    return urlsplit(link.address.url or "").path == urlsplit(url).path or any(_is_marked(e, "pager") for e in around)


def _is_furniture(element: HtmlElement) -> bool:
    if element.tag in ("header", "footer"):  # an entry may have its own
        return next(element.iterancestors("main", "article", "section", "li"), None) is None
    if element.tag in ("nav", "aside") or element.get("role") in _FURNITURE_ROLES:
        return True
    # A page's wrapper is often called "has-sidebar" or "menu-closed".
    return (
        _is_marked(element, "furniture")
        and element.tag not in ("html", "body", "main")
        and not element.xpath("(.//h1 | .//main)[1]")
    )


def _is_marked(element: HtmlElement, name: str) -> bool:
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    words = (tokens(written) for written in names if not written.startswith(("has", "with", "no-")))
    return any(not LINK_WORDS[name].isdisjoint([*parts, "".join(parts)]) for parts in words)


def _opens_with(words: list[str], name: str) -> bool:
    return any("".join(words[:length]) in LINK_WORDS[name] for length in (1, 2, 3))


def _text(element: HtmlElement) -> str:
    return " ".join(" ".join(element.itertext())[: _LONGEST_TEXT * 4].split())[:_LONGEST_TEXT]

"""Finding the articles that a home page, archive or contents page leads to."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from time import thread_time
from typing import TypeVar
from urllib.parse import urlsplit

from lxml import etree
from lxml.html import HtmlElement

from scrapy_webextract.core.page import LimitError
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
    is_year,
    linked_address,
    same_site,
    shape,
)
from scrapy_webextract.spiders.pagers import page_identities

_T = TypeVar("_T")
TIME_LIMIT = 30  # seconds of processor time for one page

_STATUS = Phrases("status")
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary", "doc-bibliography", "dialog")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ENTRY_TAGS = ("li", "article")
_ENTRY_LINES = 5
_PAGER_LEVELS = 3  # from a page number up to its pager
_FORWARD_ARROWS = ("›", "»", ">", "→", ">>")
_HIDDEN = re.compile(r"display: ?none")
_TITLE_WORDS = 4
_NAME_WORDS = 5  # a longer text is no person's name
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
    deadline = thread_time() + TIME_LIMIT
    links = list(_usable_links(root, url, resolver, deadline))
    next_pages = [link for link in _until(deadline, links) if _leads_to_next_page(link, url)]
    listings = [link for link in _until(deadline, links) if link.address.url and _leads_to_listing(link)]
    taken = {link.address for link in (*next_pages, *listings)}
    articles = _article_links([link for link in links if not link.in_furniture and link.address not in taken], deadline)
    # Whoever names one issue wants that issue, not the archive in its menu.
    if articles and any(NUMBERED_ISSUE.search(text) or _opens_with(tokens(text), "contents") for text in headings):
        listings = []
    listings = [link for link in listings if is_input or not link.in_furniture]
    found = Links(
        distinct(link.address for link in articles),
        distinct(link.address for link in listings),
        page_identities((link.address, link.text) for link in next_pages),
    )
    if found and not next_pages:
        found.hidden_by = _load_more_button(root, deadline)
    if is_input and not (found.articles or found.listings):
        feeds = root.xpath("//link[@rel='alternate'][contains(@type, 'rss') or contains(@type, 'atom')]/@href")
        found.listings = [
            Address(url=feed) for href in feeds[:1] if (feed := absolute(url, href)) and same_site(feed, url)
        ]
    return found


def _until(deadline: float, things: Iterable[_T]) -> Iterator[_T]:
    for thing in things:
        if thread_time() > deadline:
            raise LimitError(f"The search for the page's links took longer than {TIME_LIMIT} s.")
        yield thing


def _load_more_button(root: HtmlElement, deadline: float) -> str | None:
    """The text of a control that has a script fetch further entries."""
    for control in _until(deadline, root.iter("a", "button", "input", "div", "span")):
        href = control.get("href", "").strip().lower()
        is_button = control.tag in ("a", "button", "input") or control.get("role") == "button" or control.get("onclick")
        if not is_button or (href and not href.startswith(("#", "javascript:"))):
            continue
        text = control.get("value", "") if control.tag == "input" else _text(control)
        words = "".join(word for word in tokens(text) if not word.isdecimal())  # "Load 20 more"
        if words in LINK_WORDS["load_more"] and not any(map(_hides_no_entries, (control, *control.iterancestors()))):
            return text
    return None


def _hides_no_entries(element: HtmlElement) -> bool:
    """A button within one entry unfolds its abstract or authors, and a spent one is often left in the page."""
    is_spent = "hidden" in element.attrib or "disabled" in element.attrib or _HIDDEN.search(element.get("style", ""))
    is_entry = element.tag in _ENTRY_TAGS and any(one.tag == element.tag for one in _neighbours(element))
    return bool(is_spent or (is_entry and element.find(".//a[@href]") is not None) or _is_furniture(element))


def _neighbours(element: HtmlElement) -> Iterator[HtmlElement]:
    return (one for one in (element.getprevious(), element.getnext()) if one is not None)


def _usable_links(root: HtmlElement, url: str, resolver: str, deadline: float) -> Iterator[_Link]:
    """Links to other pages of the site, and DOIs whether linked or not."""
    base = absolute(url, "".join(root.xpath("(//base/@href)[1]"))) or url
    here = url_identity(url)
    furniture: set[HtmlElement] = set()
    for element in _until(deadline, root.iter(etree.Element)):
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
                if address.doi or not (is_skipped(address, url, len(link.words) > _NAME_WORDS) or link.says("skip")):
                    yield link
        elif element.tag not in ("script", "style", "title"):
            for text in (element.text, *(child.tail for child in element)):
                for written in _until(deadline, addresses_within(text)) if text and "10." in text else ():
                    if (address := parse_address(written)) and address.doi:
                        yield _Link(element, address, written, element in furniture)


def _article_links(links: list[_Link], deadline: float) -> list[_Link]:
    """One link for each entry of a list: its title, or else its "Abstract" link, or else its DOI."""
    on_site = [link for link in links if link.address.url]
    shapes = Counter(shape(link.address) for link in _until(deadline, on_site) if _reads_as_title(link))
    del shapes[("",)]  # at the top of a site, every page has the same
    # A title as short as "Editorial" is known by its address, which is built like those of the others.
    chosen = [
        link
        for link in _until(deadline, on_site)
        if not link.says("views") and (_reads_as_title(link) or shapes[shape(link.address)])
    ]
    for rank in ([link for link in on_site if link.says("views")], [link for link in links if link.address.doi]):
        holders: _Holders = {}
        for link in _until(deadline, chosen):
            _enter(link, holders)
        for link in _until(deadline, rank):
            if not _repeats_entry(link, holders):
                chosen.append(link)
                _enter(link, holders)
    return chosen


def _enter(link: _Link, holders: _Holders) -> None:
    """Notes the link at each element around it. Two are as good as many."""
    for element in chain([link.element], link.element.iterancestors()):
        held = holders.setdefault(element, {})
        if len(held) > 1 or link.address in held:
            break
        held[link.address] = link


def _repeats_entry(link: _Link, holders: _Holders) -> bool:
    """Whether the link belongs to an entry that has a chosen link already."""
    branch = link.element
    for holder in chain([link.element], link.element.iterancestors()):
        if held := holders.get(holder):
            if len(held) > 1:  # a list, whose entries may be runs of lines with no element around them
                held = _held_by_heading(branch, holders)
            elif holder is not branch:
                other = _branch_to(next(iter(held.values())).element, holder)
                if _kind(other) == _kind(branch) and (branch.tag in _ENTRY_TAGS or branch.get("class")):
                    return False
            # No entry has two DOIs, or two links that say the same.
            return len(held) == 1 and not any(
                (one.address.doi and link.address.doi) or one.text == link.text for one in held.values()
            )
        branch = holder
    return False


def _branch_to(element: HtmlElement, holder: HtmlElement) -> HtmlElement:
    """The holder's child that the element is in."""
    return next((one for one in chain([element], element.iterancestors()) if one.getparent() is holder), element)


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
    if link.says("issues") or is_year(link.text):
        return True
    numbered = NUMBERED_ISSUE.search(link.text)
    return numbered is not None and len(tokens(link.text[: numbered.start()])) < 3


def _leads_to_next_page(link: _Link, url: str) -> bool:
    if link.address.doi:
        return False
    if link.says("next") or link.says("load_more") or link.text in _FORWARD_ARROWS:
        return True
    if "next" in link.element.get("rel", "").lower().split():
        return len(link.words) < 2 or "page" in link.words  # not "Next issue"
    if not re.fullmatch("[0-9]{1,3}", link.text):
        return False
    around = islice(link.element.iterancestors(), _PAGER_LEVELS)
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
    return " ".join(" ".join(islice(element.itertext(), _LONGEST_TEXT))[: _LONGEST_TEXT * 4].split())[:_LONGEST_TEXT]

"""Which of a page's links are requested: each once for an input, and within `depth` and `pages`."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from scrapy.statscollectors import StatsCollector

from scrapy_webextract.sources.addresses import Address, url_identity
from scrapy_webextract.spiders.claims import Claims
from scrapy_webextract.spiders.links import Links
from scrapy_webextract.spiders.pagers import FIRST_PAGE
from scrapy_webextract.spiders.trail import Step, Trail

logger = logging.getLogger(__name__)


@dataclass
class Frontier:
    claims: Claims
    stats: StatsCollector
    resolver: str
    depth: int
    pages: int
    is_wanted: Callable[[Address], bool]

    def steps(self, links: Links, trail: Trail) -> list[Step]:
        if trail.step["depth"] >= self.depth:
            self._count("past_limit", len(links.articles) + len(links.next_pages) + len(links.listings))
            return []
        steps = [
            *self._deeper(links.articles, trail),
            *self._next_pages(links, trail),
            *self._deeper(links.listings, trail),
        ]
        self._count("followed", len(steps))
        for step in steps:
            step["public_only"] = trail.step.get("public_only", False)
        return steps

    def claim(self, url: str, input_name: str, attempt: str) -> bool:
        return self.claims.take("link", attempt, input_name, url_identity(url))

    def _deeper(self, addresses: list[Address], trail: Trail) -> Iterator[Step]:
        for address in filter(self.is_wanted, addresses):
            if self.claim(url := address.location(self.resolver), trail.input, trail.attempt):
                yield Step(url=url, kind="doi" if address.doi else "url", depth=trail.step["depth"] + 1, page=0)

    def _next_pages(self, links: Links, trail: Trail) -> Iterator[Step]:
        listing, page = trail.step.get("listing", trail.step["url"]), trail.step["page"]

        def take(*key: object) -> bool:
            return self.claims.take(*key, trail.attempt, trail.input, listing)

        entries = [*(address.identity for address in (*links.articles, *links.listings)), *links.passed_over]
        new_entries = [entry for entry in entries if take("entry", entry)] if links.next_pages else []
        if page and not new_entries:
            return
        # Each page takes a number of its own, so that `pages` holds however the pager branches.
        numbers = (number for number in range(page + 1, self.pages) if take("page number", number))
        for address, identity in sorted(links.next_pages.items(), key=lambda link: link[1].startswith(FIRST_PAGE)):
            url = address.location(self.resolver)
            leads_back = page and identity.startswith(FIRST_PAGE)
            if leads_back or not self.is_wanted(address) or not take("page", identity):
                continue
            if self.claim(url, trail.input, trail.attempt):
                if number := next(numbers, None):
                    yield Step(url=url, kind="url", depth=trail.step["depth"], page=number, listing=listing)
                else:
                    self._count("past_limit", 1)
                    if take("cut off"):
                        logger.warning("%s has more than %d pages. Raise -a pages to read them.", listing, self.pages)

    def _count(self, outcome: str, count: int) -> None:
        if count:
            self.stats.inc_value(f"webextract/links/{outcome}", count)

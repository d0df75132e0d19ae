"""Accounting for every input: which row a page is due, and which requests follow from it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.sources.addresses import url_identity
from scrapy_webextract.sources.job import Job
from scrapy_webextract.sources.statuses import DUPLICATE
from scrapy_webextract.spiders.frontier import Frontier
from scrapy_webextract.spiders.links import Links
from scrapy_webextract.spiders.trail import CARRIED_LINKS, Row, Trail


class Outcome(NamedTuple):
    trails: list[Trail]  # of the requests to make
    row: Row | None


@dataclass
class Ledger:
    job: Job
    frontier: Frontier
    asks_for_records: bool

    def note_exported(self) -> None:
        for row in self.job.exported:
            if row["status"] != "not_article":  # which may list something by now, and is read again
                self.frontier.claim(row["url"], row["input"], self.job.attempt)
            if row["status"] == "ok":
                self._claim_article(row, self.job.attempt)
            else:
                self._claim_verdict(row, row["input"], self.job.attempt)

    def article(self, trail: Trail, row: Row) -> Outcome:
        if self._is_held(row["doi"], row["url"]):
            return self.go_on(replace(trail, is_scout=False))
        if self._claim_article(row, trail.attempt, by_doi=not trail.is_input):
            return self.go_on(trail, row)
        duplicate = row | {"status": DUPLICATE, "reason": "The article has a row already, under another input."}
        return self.go_on(replace(trail, last_resort=duplicate))

    def listing(self, trail: Trail, links: Links, url: str, title: str | None) -> Outcome:
        held = {address for address in links.articles if self._is_held(address.doi, address.url)}
        unheld = [address for address in links.articles if address not in held]
        passed_over = [*links.passed_over, *(address.identity for address in held)]
        steps = self.frontier.steps(replace(links, articles=unheld, passed_over=passed_over), trail)
        # An input that the library answers for needs no row.
        trail = replace(trail, untried=steps + trail.untried, is_scout=trail.is_scout and not held)
        if links.hidden_by:
            reason = f'The listing hides further entries behind "{links.hidden_by}", and they were not read.'
            return self.go_on(trail, asdict(Article(url, "not_article", reason, title, partial=True)))
        if trail.is_input:
            reason = "The page is not an article, and no article was found through it."
            trail.last_resort = asdict(Article(url, "not_article", reason, title))
        return self.go_on(trail)

    def go_on(self, trail: Trail, row: Row | None = None) -> Outcome:
        """The first row sets the scout's links free. Without one, it goes on to the next of them."""
        steps, trails = trail.untried, []
        if row is None and trail.is_scout and steps:
            trails.append(replace(trail, step=steps[0], untried=steps[1:CARRIED_LINKS]))
            steps = steps[CARRIED_LINKS:]
        elif row is None and trail.is_scout:
            row = trail.last_resort
        elif row and row["status"] != "ok" and trail.step["kind"] == "doi" and self.asks_for_records:
            trails.append(replace(trail.branch(trail.step), last_resort=row, is_for_record=True))
            row = None
        is_read_by_every_run = row and (row["status"] == "not_article" or (trail.is_input and row["status"] != "ok"))
        if row and is_read_by_every_run and not self._claim_verdict(row, trail.input, trail.attempt):
            row = None
        return Outcome([*trails, *map(trail.branch, steps)], row)

    def _is_held(self, doi: str | None, url: str | None) -> bool:
        if is_held := self.job.holds(doi, url):
            self.frontier.stats.inc_value("webextract/links/held")
        return is_held

    def _claim_article(self, row: Mapping[str, Any], attempt: str, by_doi: bool = False) -> bool:
        """Whether no other row has this article. The title guards against a DOI that is the whole issue's."""
        take, title = self.frontier.claims.take, squeezed(row["title"] or "")
        is_new_page = take("article", attempt, url_identity(row["url"]), title)
        is_new_work = not row["doi"] or take("article", attempt, row["doi"].lower(), title)
        return is_new_page and (is_new_work or not by_doi)

    def _claim_verdict(self, row: Mapping[str, Any], input_name: str, attempt: str) -> bool:
        return self.frontier.claims.take("verdict", row["status"], attempt, input_name, url_identity(row["url"]))

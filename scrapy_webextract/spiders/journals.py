"""The spider that turns URLs and DOIs into rows. docs/spider.md describes it."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from scrapy import Field, Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, UsageError
from scrapy.http import HtmlResponse, Response
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.url import url_is_from_any_domain
from twisted.python.failure import Failure

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import LimitError
from scrapy_webextract.errbacks import failed_request
from scrapy_webextract.exporters.feeds.resuming import begin_job
from scrapy_webextract.items import ArticleItem
from scrapy_webextract.middlewares.private_addresses import PUBLIC_ONLY
from scrapy_webextract.service import article_of
from scrapy_webextract.sources.addresses import Address, web_url
from scrapy_webextract.sources.job import Argument, Input, Job
from scrapy_webextract.spiders.arguments import check_names, pdf_folder, whole_number
from scrapy_webextract.spiders.claims import Claims
from scrapy_webextract.spiders.defaults import set_defaults
from scrapy_webextract.spiders.feeds import is_oai, is_rendered_feed
from scrapy_webextract.spiders.frontier import Frontier
from scrapy_webextract.spiders.ledger import Ledger, Outcome
from scrapy_webextract.spiders.linger import Linger
from scrapy_webextract.spiders.listings import links_to_follow
from scrapy_webextract.spiders.oai import OaiError
from scrapy_webextract.spiders.pacing import max_pause
from scrapy_webextract.spiders.pdfs import PdfPipeline, is_pdf
from scrapy_webextract.spiders.resolver import RECORD_FRAGMENT, record_request, resolver_of, with_record
from scrapy_webextract.spiders.trail import Row, Step, Trail

_NEXT_PAGE_PRIORITY = 100  # a cursor or resumption token may expire while the page's articles are read


class JournalItem(ArticleItem):
    input = Field()
    pdf_file = Field()


class JournalsSpider(Spider):
    """One row for each article that `urls` names or leads to, and a status row for an input that yields none."""

    name = "journals"
    urls: Argument = ()
    skip: Argument = ()
    depth: int = 3
    pages: int = 200
    pdfs: str | Path | None = None
    item_class: type[Any] = JournalItem

    _job: Job
    _resolver: str
    _linger: Linger

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        try:
            check_names(kwargs, cls)
            spider._prepare()
        except ValueError as error:
            raise UsageError(str(error), print_help=False) from None
        spider._linger = Linger(crawler)
        return spider

    def make_item(self, row: Row, response: Response | None) -> Any:
        """The item for a row. `response` is the article's page, and None for a status row."""
        return self.item_class(**row)

    def should_follow(self, url: str) -> bool:
        """Whether to request a link that was found on a page."""
        domains = getattr(self, "allowed_domains", None)
        return not domains or url.startswith(self._resolver) or url_is_from_any_domain(url, domains)

    async def start(self) -> AsyncIterator[Any]:
        job, stats, claims = self._job, self.crawler.stats, self._ledger.frontier.claims
        self._ledger.note_exported()
        for entry in job.inputs:
            if claims.take("input", job.attempt, entry.address.identity if entry.address else entry.name):
                stats.inc_value("webextract/inputs/taken")
                yield self._begin(entry)
            else:
                stats.inc_value("webextract/inputs/repeated")
        if job.inputs and not stats.get_value("webextract/inputs/taken"):
            self.logger.info("Every input was taken by another worker or an earlier run of this job.")

    async def parse(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        assert response.request
        trail = Trail.of(response.request)
        if is_rendered_feed(response):
            yield self._request(trail, webextract_render="never")
            return
        if trail.is_for_record:
            outcome = Outcome([], with_record(trail, self._resolver, response))
        else:
            outcome = await self._read(trail, await article_of(response, self.crawler), response)
        response.meta["webextract"] = False  # rows are complete here, and a status row is not about this page
        async for output in self._outputs(trail, outcome, response):
            yield output

    async def failed(self, failure: Failure) -> AsyncIterator[Any]:
        request: Request = failure.request  # type: ignore[attr-defined]
        request.meta["webextract"] = False
        if isinstance(failure.value, DownloadCancelledError):  # by a second Ctrl-C: the next run asks again
            return
        assert failure.value
        trail, article = Trail.of(request), failed_request(request.url, failure.value)
        response = failure.value.response if isinstance(failure.value, HttpError) else None
        if trail.is_for_record:
            outcome = Outcome([], with_record(trail, self._resolver, response or failure))
        elif response and is_oai(response.body):  # some endpoints send the protocol's errors with an HTTP one
            outcome = await self._read(trail, article, response)
        else:
            outcome = self._ledger.go_on(trail, asdict(article))
        async for output in self._outputs(trail, outcome):
            yield output

    def _prepare(self) -> None:
        """Raises ValueError for a wrong argument or setting, before any feed is touched."""
        self.depth, self.pages = whole_number("depth", self.depth), whole_number("pages", self.pages)
        self._resolver = resolver_of(self.settings)
        if not web_url(self._resolver):
            raise ValueError(f"WEBEXTRACT_DOI_RESOLVER must be an http(s) URL, not {self._resolver!r}")
        max_pause(self.crawler)
        set_defaults(self.settings)
        self.pdfs = pdf_folder(self.pdfs) if self.pdfs else None
        self._job = begin_job(self, self.urls or self.start_urls, self.skip)
        if not (self.urls or self.start_urls):
            self.logger.warning("No input was given (-a urls=FILE_OR_URL), so only queued requests will be crawled.")

    @cached_property
    def _ledger(self) -> Ledger:
        frontier = Frontier(Claims(self), self.crawler.stats, self._resolver, self.depth, self.pages, self._is_wanted)
        return Ledger(self._job, frontier, self.settings.getbool("WEBEXTRACT_DOI_RECORDS", True))

    @cached_property
    def _pdf_pipeline(self) -> PdfPipeline | None:
        return PdfPipeline(Path(self.pdfs), self.crawler) if self.pdfs else None

    def _begin(self, entry: Input) -> Any:
        """An input's first request, or its row if it cannot have one."""
        url = entry.address.location(self._resolver) if entry.address else None
        if entry.address and url and self._fits(url):
            self._ledger.frontier.claim(url, entry.name, self._job.attempt)
            step = Step(url=url, kind="doi" if entry.address.doi else "url", depth=0, page=0)
            return self._request(Trail(entry.name, self._job.attempt, step, is_scout=not entry.has_row))
        reason = "The URL is longer than URLLENGTH_LIMIT." if url else "The input is neither an http(s) URL nor a DOI."
        return self.make_item({"input": entry.name, **asdict(Article(url, "failed", reason))}, None)

    async def _read(self, trail: Trail, article: Article, response: Response) -> Outcome:
        """A page is an article, a list of them, an obstacle, or none of these."""
        trail.step["public_only"] = bool(response.meta.get(PUBLIC_ONLY))
        if trail.step["kind"] == "url":  # a DOI names one work: what its page links to is other work
            assumes_article = self.settings.getbool("WEBEXTRACT_ASSUME_ARTICLE")
            try:
                links = await asyncio.to_thread(
                    links_to_follow, response, article, self._resolver, trail.is_input, assumes_article
                )
            except (LimitError, OaiError) as error:
                return self._ledger.go_on(trail, asdict(Article(response.url, "failed", str(error))))
            if links is not None:
                return self._ledger.listing(trail, links, response.url, article.title)
            # A link that turns out to be a download is skipped like one that says so.
            if response.body and not (isinstance(response, HtmlResponse) or trail.is_input):
                return self._ledger.go_on(trail)
        if article.status == "ok":
            return self._ledger.article(trail, asdict(article))
        return self._ledger.go_on(
            trail, asdict(replace(article, pdf_url=response.url if is_pdf(response.body) else None))
        )

    async def _outputs(self, trail: Trail, outcome: Outcome, response: Response | None = None) -> AsyncIterator[Any]:
        for following in outcome.trails:
            yield self._request(following)
        if not (row := outcome.row):
            return
        if self._pdf_pipeline:
            row = await self._pdf_pipeline.with_pdf(row, trail.step.get("public_only", False))
            if row["pdf_url"] and not row["pdf_file"] and not self.crawler.engine.running:
                return  # the stop may have cost it the file, so it is left to the next run
        yield self.make_item({"input": trail.input, **row}, response if row["status"] == "ok" else None)

    def _request(self, trail: Trail, **meta: Any) -> Request:
        request = Request(
            trail.step["url"],
            self.parse,
            errback=self.failed,
            meta=trail.meta() | meta,
            priority=_NEXT_PAGE_PRIORITY if trail.step["page"] else 0,
            dont_filter=True,  # the duplicate filter would drop a redirect to a known page without a word
        )
        return record_request(request) if trail.is_for_record else request

    def _is_wanted(self, address: Address) -> bool:
        return self._fits(url := address.location(self._resolver)) and self.should_follow(url)

    def _fits(self, url: str) -> bool:
        """Scrapy drops a longer URL without calling its errback."""
        limit = self.settings.getint("URLLENGTH_LIMIT")
        return not limit or len(url) + len(RECORD_FRAGMENT) <= limit

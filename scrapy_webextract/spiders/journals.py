"""The spider that turns URLs and DOIs into rows. docs/spider.md describes it."""

from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from scrapy import Field, Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.http import HtmlResponse, Response
from scrapy.utils.url import url_is_from_any_domain
from twisted.python.failure import Failure

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import LimitError
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.page_titles import is_issue
from scrapy_webextract.errbacks import failure_item
from scrapy_webextract.items import ArticleItem
from scrapy_webextract.service import article_of
from scrapy_webextract.sources.addresses import Address, url_identity, web_url
from scrapy_webextract.sources.job import Input, Job, read_job
from scrapy_webextract.spiders.claims import Claims
from scrapy_webextract.spiders.discovery import links_in_html
from scrapy_webextract.spiders.feeds import is_rendered_feed, links_in_feed
from scrapy_webextract.spiders.linger import Linger
from scrapy_webextract.spiders.links import Links
from scrapy_webextract.spiders.listings import may_be_front_page
from scrapy_webextract.spiders.trail import CARRIED_LINKS, Step, Trail
from scrapy_webextract.tally import DUPLICATE


class JournalItem(ArticleItem):
    input = Field()


class JournalsSpider(Spider):
    """One row for each article that `urls` names or leads to, and a status row for an input that yields none."""

    name = "journals"
    urls: str | Iterable[str] = ()
    skip: str | Iterable[str] = ()
    depth: int = 3
    pages: int = 200
    item_class: type[Any] = JournalItem

    _job: Job
    _linger: Linger

    @classmethod
    def update_settings(cls, settings: Any) -> None:
        super().update_settings(settings)
        # Without SCHEDULER_PERSIST, the first scrapy-redis worker to finish would empty the others' queue.
        for name in ("ROBOTSTXT_OBEY", "AUTOTHROTTLE_ENABLED", "SCHEDULER_PERSIST"):
            settings.set(name, True, "default")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        try:
            spider._read_arguments()
        except ValueError as error:
            raise UsageError(str(error), print_help=False) from None
        spider._linger = Linger(crawler)
        return spider

    def make_item(self, row: dict[str, Any], response: Response | None) -> Any:
        """The item for a row. `response` is the article's page, and None for a status row."""
        return self.item_class(**row)

    def should_follow(self, url: str) -> bool:
        """Whether to request a link that was found on a page."""
        domains = getattr(self, "allowed_domains", None)
        return not domains or url.startswith(self._resolver) or url_is_from_any_domain(url, domains)

    async def start(self) -> AsyncIterator[Any]:
        job, stats = self._job, self.crawler.stats
        for row in job.exported:
            self._claims.take("link", job.attempt, row["input"], url_identity(row["url"]))
            if row["status"] == "ok":
                self._claim_article(row, job.attempt)
        for entry in job.inputs:
            if self._claims.take("input", job.attempt, entry.address.identity if entry.address else entry.name):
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
        article = await article_of(response, self.crawler)
        response.meta["webextract"] = False  # rows are complete here, and a status row is not about this page
        for output in self._read(trail, article, response):
            yield output

    def failed(self, failure: Failure) -> Iterator[Any]:
        request: Request = failure.request  # type: ignore[attr-defined]
        request.meta["webextract"] = False
        return self._go_on(Trail.of(request), dict(failure_item(failure)))

    def _read_arguments(self) -> None:
        for name in ("depth", "pages"):
            if not str(value := getattr(self, name)).isdecimal():
                raise ValueError(f"{name} must be a whole number, not {value!r}")
            setattr(self, name, int(value))
        if not web_url(self._resolver):
            raise ValueError(f"WEBEXTRACT_DOI_RESOLVER must be an http(s) URL, not {self._resolver!r}")
        self._job = read_job(self.urls or self.start_urls, self.skip)
        for target, options in self.settings.getdict("FEEDS").items():
            overwrites = options.get("overwrite") or options.get("mode") == "overwrite"
            if overwrites and any(file.resolve() == Path(target).resolve() for file in self._job.files):
                raise ValueError(f"{target} is read by this crawl, and would be overwritten: append to it with -o")
        if not (self.urls or self.start_urls):
            self.logger.warning("No input was given (-a urls=FILE_OR_URL), so only queued requests will be crawled.")

    @cached_property
    def _resolver(self) -> str:
        return str(self.settings.get("WEBEXTRACT_DOI_RESOLVER", "https://doi.org")).rstrip("/") + "/"

    @cached_property
    def _claims(self) -> Claims:
        return Claims(self.crawler)

    def _begin(self, entry: Input) -> Any:
        """An input's first request, or its row if it cannot have one."""
        url = entry.address.location(self._resolver) if entry.address else None
        if entry.address and url and self._fits(url):
            self._claims.take("link", self._job.attempt, entry.name, url_identity(url))
            step = Step(url=url, kind="doi" if entry.address.doi else "url", depth=0, page=0)
            return self._request(Trail(entry.name, self._job.attempt, step, is_scout=not entry.has_row))
        reason = "The URL is longer than URLLENGTH_LIMIT." if url else "The input is neither an http(s) URL nor a DOI."
        return self.make_item({"input": entry.name, **asdict(Article(url, "failed", reason))}, None)

    def _article(self, trail: Trail, article: Article, response: Response) -> Iterator[Any]:
        row = asdict(article)
        if self._claim_article(row, trail.attempt, by_doi=not trail.is_input):
            return self._go_on(trail, row, response)
        row |= {"status": DUPLICATE, "reason": "The article has a row already, under another input."}
        return self._go_on(replace(trail, last_resort=row))

    def _read(self, trail: Trail, article: Article, response: Response) -> Iterator[Any]:
        """A page is an article, a list of them, an obstacle, or none of these."""
        try:
            links = self._links(response, article, trail)
        except LimitError as error:
            return self._go_on(trail, asdict(Article(response.url, "failed", str(error))))
        if links is None and article.status == "ok":
            return self._article(trail, article, response)
        # A link that turns out to be a download is skipped like one that says so.
        is_download = not isinstance(response, HtmlResponse) and trail.step["kind"] != "doi" and bool(response.body)
        if links is None and not is_download:
            return self._go_on(trail, asdict(article))
        if trail.is_input:
            reason = "The page is not an article, and no article was found through it."
            verdict = article if links is None else Article(response.url, "not_article", reason, article.title)
            trail = replace(trail, last_resort=asdict(verdict))
        return self._go_on(trail, links=links)

    def _go_on(
        self, trail: Trail, row: dict[str, Any] | None = None, page: Response | None = None, links: Links | None = None
    ) -> Iterator[Any]:
        """This page's row if it has one, and the requests that follow from it."""
        steps = [*self._new_steps(links or Links(), trail), *trail.untried]
        if row is None and trail.is_scout and not steps:
            row = trail.last_resort
        if row is not None:
            yield self.make_item({"input": trail.input, **row}, page)
        elif trail.is_scout:
            yield self._request(replace(trail, step=steps[0], untried=steps[1:CARRIED_LINKS]))
            steps = steps[CARRIED_LINKS:]
        for step in steps:
            yield self._request(Trail(trail.input, trail.attempt, step, is_scout=False))

    def _request(self, trail: Trail, **meta: Any) -> Request:
        # Claims stand in for the duplicate filter, which would drop a redirect to a known page without a word.
        return Request(trail.step["url"], self.parse, errback=self.failed, meta=trail.meta() | meta, dont_filter=True)

    def _links(self, response: Response, article: Article, trail: Trail) -> Links | None:
        """None unless the response is a page to pass through."""
        if trail.step["kind"] == "doi":  # it names one work: what its page links to is other work
            return None
        links = links_in_feed(response.body, response.url, self._resolver)
        if links is not None or not isinstance(response, HtmlResponse):
            return links

        def in_page() -> Links | None:
            return links_in_html(response.selector.root, response.url, self._resolver, trail.is_input)

        if article.status == "not_article":
            return in_page()
        if article.status != "ok" or self.settings.getbool("WEBEXTRACT_ASSUME_ARTICLE"):
            return None
        if is_issue(article.title or ""):
            return in_page() or None
        return links if may_be_front_page(article) and (links := in_page()) and links.listings else None

    def _new_steps(self, links: Links, trail: Trail) -> Iterator[Step]:
        depth, page = trail.step["depth"], trail.step["page"]
        kinds = ((links.articles, depth + 1, 0), (links.next_pages, depth, page + 1), (links.listings, depth + 1, 0))
        for addresses, new_depth, new_page in kinds:
            if addresses and (depth >= self.depth or new_page >= self.pages):
                self.crawler.stats.inc_value("webextract/links/past_limit", len(addresses))
                continue
            for address in addresses:
                if url := self._claim_link(address, trail):
                    yield Step(url=url, kind="doi" if address.doi else "url", depth=new_depth, page=new_page)

    def _claim_link(self, address: Address, trail: Trail) -> str | None:
        url = address.location(self._resolver)
        if (
            self._fits(url)
            and self.should_follow(url)
            and self._claims.take("link", trail.attempt, trail.input, url_identity(url))
        ):
            self.crawler.stats.inc_value("webextract/links/followed")
            return url
        return None

    def _claim_article(self, row: Mapping[str, Any], attempt: str, by_doi: bool = False) -> bool:
        """Whether no other row has this article. The title guards against a DOI that is the whole issue's."""
        title = squeezed(row["title"] or "")
        is_new_page = self._claims.take("article", attempt, url_identity(row["url"]), title)
        is_new_work = not row["doi"] or self._claims.take("article", attempt, row["doi"].lower(), title)
        return is_new_page and (is_new_work or not by_doi)

    def _fits(self, url: str) -> bool:
        """Scrapy drops a longer URL without calling its errback."""
        limit = self.settings.getint("URLLENGTH_LIMIT")
        return not limit or len(url) <= limit

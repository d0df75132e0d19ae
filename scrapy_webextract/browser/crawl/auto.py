"""`WEBEXTRACT_RENDER = "auto"`: rendering the pages of those sites and templates where it has proved to matter."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.utils.httpobj import urlparse_cached

from scrapy_webextract.browser.crawl.cache import RenderCache, Rendering
from scrapy_webextract.browser.crawl.comparison import changed_fields, has_gained_links
from scrapy_webextract.browser.crawl.renderer import ResponseRenderer
from scrapy_webextract.browser.crawl.templates import Template, Templates, signs_in
from scrapy_webextract.workers.task import Outcome

_STATE_KEY = "webextract_templates"
_SITES_STAT = "webextract/auto/sites"
_MOST_SITES_IN_STATS = 100


class AutoRenderer:
    def __init__(
        self, crawler: Crawler, renderer: ResponseRenderer, outcome_of: Callable[[Response, bool], Awaitable[Outcome]]
    ) -> None:
        self._stats = crawler.stats
        self._renderer = renderer
        self._outcome_of = outcome_of
        self._templates = Templates()
        self._news = asyncio.Condition()  # of a comparison that has ended
        self._lacks_browser = False
        crawler.signals.connect(self._load, signals.spider_state_loaded)
        crawler.signals.connect(self._save, signals.spider_state_saving)

    async def render(self, request: Request, response: HtmlResponse, cache: RenderCache) -> HtmlResponse:
        """The rendered response, or the plain one where rendering would change nothing."""
        plain = await self._outcome_of(response, True)
        site = urlparse_cached(response).netloc.rpartition("@")[2]
        template, signs = self._templates.find(site, plain.template), signs_in(plain)
        if cache.rendering:  # a cached crawl repeats the first
            reason = None if cache.rendering.was_skipped else "cached"
        elif cache.is_replay and not plain.render_need and await self._has_no_browser():
            reason = None  # a mere trial is no reason to stop a crawl that runs from its cache
        elif (reason := await self._reason(template, signs, plain)) is None:
            cache.store(Rendering(was_skipped=True))
        self._stats.inc_value(f"webextract/auto/{reason or 'not_needed'}")
        if reason is None:
            return response
        try:
            with template.comparing(signs):
                rendered = await self._renderer.render(request, response, cache)
                changes = changed_fields(plain.article, (await self._outcome_of(rendered, False)).article)
                if not plain.has_substance and rendered.destination:
                    changes.append("url")
                if plain.article.status != "ok" and has_gained_links(response, rendered):
                    changes.append("links")
                if rendered.render_error:
                    changes.clear()
                template.learn(signs, changes)
        finally:
            async with self._news:
                self._news.notify_all()
        self._report(site, changes)
        return rendered

    async def _reason(self, template: Template, signs: list[str], plain: Outcome) -> str | None:
        """A page waits for the comparisons that will decide about it."""
        is_article = plain.article.status == "ok"
        async with self._news:
            while not (reason := template.reason(signs, is_article)) and template.is_undecided(signs, is_article):
                await self._news.wait()
        return reason or ("sample" if template.takes_sample() else None)

    async def _has_no_browser(self) -> bool:
        self._lacks_browser = self._lacks_browser or await self._renderer.launch_error() is not None
        return self._lacks_browser

    def _report(self, site: str, changes: list[str]) -> None:
        sites = self._stats.get_value(_SITES_STAT, {})
        if changes and (site in sites or len(sites) < _MOST_SITES_IN_STATS):
            self._stats.set_value(_SITES_STAT, {**sites, site: list(dict.fromkeys([*sites.get(site, ()), *changes]))})

    def _load(self, state: dict[str, Any]) -> None:
        self._templates = Templates(state.get(_STATE_KEY))

    def _save(self, state: dict[str, Any]) -> None:
        if saved := self._templates.saved():
            state[_STATE_KEY] = saved

"""`WEBEXTRACT_RENDER = "auto"`: rendering the pages of those sites and templates where it has proved to matter."""

import asyncio
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse
from scrapy.utils.httpobj import urlparse_cached

from scrapy_webextract.browser.crawl.cache import RenderCache, Rendering
from scrapy_webextract.browser.crawl.decision import Decision
from scrapy_webextract.browser.crawl.renderer import ResponseRenderer
from scrapy_webextract.browser.crawl.templates import Memory
from scrapy_webextract.service import Service
from scrapy_webextract.workers.task import Effect

_STATE_KEY = "webextract_auto"
_SITES_STAT = "webextract/auto/sites"
_MOST_SITES_IN_STATS = 100


class AutoRenderer:
    def __init__(self, crawler: Crawler, renderer: ResponseRenderer) -> None:
        self._stats = crawler.stats
        self._renderer = renderer
        self._service = Service.of(crawler)
        self._memory = Memory()
        self._news = asyncio.Condition()  # of a comparison that has ended
        self._lacks_browser = False
        crawler.signals.connect(self._load, signals.spider_state_loaded)
        crawler.signals.connect(self._save, signals.spider_state_saving)

    async def render(self, request: Request, response: HtmlResponse, cache: RenderCache) -> HtmlResponse:
        """The rendered response, or the plain one where rendering would change nothing."""
        plain = await self._service.outcome(response, assess_rendering=True)
        site = urlparse_cached(response).netloc.rpartition("@")[2]
        decision = Decision(self._memory, site, plain)
        if cache.rendering:  # a cached crawl repeats the first
            reason = None if cache.rendering.was_skipped else "cached"
        elif cache.is_replay and not plain.render_need and await self._has_no_browser():
            reason = None  # a mere trial is no reason to stop a crawl that runs from its cache
        elif (reason := await self._reason(decision)) is None:
            cache.store(Rendering(was_skipped=True))
        self._stats.inc_value(f"webextract/auto/{reason or 'not_needed'}")
        if reason is None:
            return response
        try:
            with decision.comparing():
                rendered = await self._renderer.render(request, response, cache)
                effect = Effect() if rendered.render_error else await self._service.effect(response, rendered)
                if not plain.has_substance and rendered.destination:
                    effect.changes.append("url")
                decision.learn(effect)
        finally:
            async with self._news:
                self._news.notify_all()
        self._report(site, effect.changes or effect.settled)
        return rendered

    async def _reason(self, decision: Decision) -> str | None:
        async with self._news:
            await self._news.wait_for(lambda: not decision.must_wait())
        return decision.take()

    async def _has_no_browser(self) -> bool:
        self._lacks_browser = self._lacks_browser or await self._renderer.launch_error() is not None
        return self._lacks_browser

    def _report(self, site: str, changes: list[str]) -> None:
        sites = self._stats.get_value(_SITES_STAT, {})
        if changes and (site in sites or len(sites) < _MOST_SITES_IN_STATS):
            self._stats.set_value(_SITES_STAT, {**sites, site: list(dict.fromkeys([*sites.get(site, ()), *changes]))})

    def _load(self, state: dict[str, Any]) -> None:
        self._memory = Memory(**state.get(_STATE_KEY, {}))

    def _save(self, state: dict[str, Any]) -> None:
        if (saved := self._memory.saved())["sites"]:
            state[_STATE_KEY] = saved

"""The downloader middleware that tells Scrapy which refresh to follow: also a header's, and none off an article."""

from html import escape
from urllib.parse import urlsplit

from frostwork import navigation
from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.http.response.text import MetaRefresh
from w3lib.url import canonicalize_url

from scrapy_webextract.middlewares.render import RenderMiddleware
from scrapy_webextract.responses import header, is_for_us
from scrapy_webextract.service import Component
from scrapy_webextract.workers.task import Outcome

_TIME_TO_READ = 15  # seconds; a page that stays this long is not there only to pass its reader on


class RefreshMiddleware(Component):
    async def process_response(self, request: Request, response: Response) -> Response:
        if not is_for_us(request) or not self.crawler.settings.getbool("METAREFRESH_ENABLED"):
            return response
        if "Refresh" in response.headers and not response.body:
            response = response.replace(cls=HtmlResponse)
        if not isinstance(response, HtmlResponse):
            return response
        refresh = response.meta_refresh = _refresh_in_header(response) or response.meta_refresh
        if refresh is None or not self._would_be_followed(refresh, request, response):
            return response
        page, outcome = response, await self.service.outcome(response, assess_rendering=True)
        if not _is_article(outcome, refresh) and outcome.render_need and refresh.delay:
            rendering = self.crawler.get_downloader_middleware(RenderMiddleware)
            if rendering and (rendered := await rendering.preview(request, response)):
                page, outcome = rendered, await self.service.outcome(rendered)
        if not _is_article(outcome, refresh):
            return response
        self.crawler.stats.inc_value("webextract/refresh/ignored")
        page.meta_refresh = None
        return page

    def _would_be_followed(self, refresh: MetaRefresh, request: Request, response: Response) -> bool:
        return (
            not request.meta.get("dont_redirect")
            and refresh.delay < self.crawler.settings.getint("METAREFRESH_MAXDELAY")
            and canonicalize_url(refresh.url) != canonicalize_url(response.url)
        )


def _refresh_in_header(response: Response) -> MetaRefresh | None:
    if not (value := header(response, "Refresh")):
        return None
    # The HTML standard reads the header as it reads the tag.
    tag = f'<meta http-equiv="refresh" content="{escape(value)}">'
    found = navigation(tag.encode("latin-1"), response.url, "utf-8").meta_refresh
    return MetaRefresh(*found) if found else None


def _is_article(outcome: Outcome, refresh: MetaRefresh) -> bool:
    """A bare record counts unless it may be the stub of a page that has moved."""
    article = outcome.article
    is_record = article.status == "ok" and bool(article.title and (article.author or article.doi))
    leads_to_file = refresh.url == article.pdf_url or "pdf" in urlsplit(refresh.url).path.lower()
    return outcome.has_substance or (is_record and (leads_to_file or refresh.delay >= _TIME_TO_READ))

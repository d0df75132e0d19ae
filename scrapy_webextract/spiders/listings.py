"""Whether a response is a list of articles. A first entry or a journal's blurb can pass for an article itself."""

import re
from urllib.parse import urlsplit

from scrapy.http import HtmlResponse, Response

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.page_titles import is_issue
from scrapy_webextract.spiders.discovery import links_in_html
from scrapy_webextract.spiders.feeds import links_in_feed
from scrapy_webextract.spiders.links import Links

_LONGEST_BLURB = 3000  # characters
_FRONT_DOOR = re.compile(r"(?:/[a-z.]*+[-_]?[a-z.]*+){0,3}", re.IGNORECASE)  # no number, and no title in words


def links_to_follow(
    response: Response, article: Article, resolver: str, is_input: bool, assumes_article: bool
) -> Links | None:
    """None unless the response is a page to pass through."""
    links = links_in_feed(response.body, response.url, resolver)
    if links is not None or not isinstance(response, HtmlResponse):
        return links

    def in_page() -> Links | None:
        return links_in_html(response.selector.root, response.url, resolver, is_input)

    if article.status == "not_article":
        return in_page()
    if article.status != "ok" or assumes_article:
        return None
    if is_issue(article.title or ""):
        return in_page() or None
    return links if may_be_front_page(article) and (links := in_page()) and links.listings else None


def may_be_front_page(article: Article) -> bool:
    if article.doi or len(article.body or "") > _LONGEST_BLURB:
        return False
    if article.journal and squeezed(article.journal) == squeezed(article.title or ""):
        return not (article.author and article.abstract)
    parts = urlsplit(article.url or "")
    return not (article.author or article.date or parts.query) and bool(_FRONT_DOOR.fullmatch(parts.path))

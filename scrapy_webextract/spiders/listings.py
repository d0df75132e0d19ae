"""A second opinion on a page that was read as an article: a first entry or a journal's blurb can pass for one."""

import re
from urllib.parse import urlsplit

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.text import squeezed

_LONGEST_BLURB = 3000  # characters
_FRONT_DOOR = re.compile(r"(?:/[a-z.]*+[-_]?[a-z.]*+){0,3}", re.IGNORECASE)  # no number, and no title in words


def may_be_front_page(article: Article) -> bool:
    if article.doi or len(article.body or "") > _LONGEST_BLURB:
        return False
    if article.journal and squeezed(article.journal) == squeezed(article.title or ""):
        return not (article.author and article.abstract)
    parts = urlsplit(article.url or "")
    return not (article.author or article.date or parts.query) and bool(_FRONT_DOOR.fullmatch(parts.path))

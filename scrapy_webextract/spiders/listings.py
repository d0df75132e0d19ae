"""A second opinion on a page that was read as an article: a first entry or a journal's blurb can pass for one."""

import re
from urllib.parse import urlsplit

from scrapy_webextract.article import Article
from scrapy_webextract.spiders.links import LINK_WORDS, NUMBERED_ISSUE
from scrapy_webextract.text import squeezed, tokens

_LONGEST_BLURB = 3000  # characters
_FRONT_DOOR = re.compile(r"(?:/[a-z.]*+[-_]?[a-z.]*+){0,3}", re.IGNORECASE)  # no number, and no title in words
_YEAR_IN_BRACKETS = re.compile(r"\s*\((?:1[89]|20)[0-9]{2}\)")
_LISTING_NAMES = LINK_WORDS["contents"] | LINK_WORDS["issues"]


def is_issue(article: Article) -> bool:
    """Titled like "Vol. 4 No. 1 (2017): Tides", but not "No. 10 and the press" or "Editorial for volume 4, issue 1"."""
    title = article.title or ""
    numbers = list(NUMBERED_ISSUE.finditer(title))
    lead = title[: numbers[0].start() + 1].strip() if numbers else title
    if squeezed(lead) in _LISTING_NAMES:
        return True
    is_within_sentence = numbers and numbers[0].start() and lead[-1].upper() != lead[-1].lower()
    if not numbers or is_within_sentence or numbers[0][0].endswith("号"):  # which numbers decrees as well
        return False
    rest = title[numbers[0].end() :]
    return len(numbers) > 1 or bool(_YEAR_IN_BRACKETS.match(rest)) or sum(map(str.isalpha, tokens(rest))) < 2


def may_be_front_page(article: Article) -> bool:
    if article.doi or len(article.body or "") > _LONGEST_BLURB:
        return False
    if article.journal and squeezed(article.journal) == squeezed(article.title or ""):
        return not (article.author and article.abstract)
    parts = urlsplit(article.url or "")
    return not (article.author or article.date or parts.query) and bool(_FRONT_DOOR.fullmatch(parts.path))

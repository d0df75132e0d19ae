"""The authors: single names on the page, then whole lists of them, then each one's details."""

from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.authors.affiliations import add_shown_details
from scrapy_webextract.core.fields.authors.details import describe_authors
from scrapy_webextract.core.fields.authors.lists import list_candidates
from scrapy_webextract.core.fields.reading import Reading

# Without a witness, and with one.
_LEAST: Final = (0.4, 0.15)
_LEAST_OF_A_PAPER: Final = (0.15, 0.04)  # which nearly always has authors


def read_authors(reading: Reading, article: Article) -> None:
    ranked = reading.ranked("author", list_candidates)
    # A stray name on a page without authors stands alone, and no metadata agrees with it.
    has_witness = bool(ranked) and bool(ranked[0].features.get("sources") or len(ranked[0].value) > 1)
    least = _LEAST_OF_A_PAPER if reading.is_paper else _LEAST
    article.author = reading.take("author", ranked, least[has_witness]) or []


def read_author_details(reading: Reading, article: Article) -> None:
    metadata = reading.evidence.metadata
    in_scripts = reading.sources.get("author") == "metadata (script)"
    article.author_details = describe_authors(article.author, metadata, article.language or "", in_scripts)
    if reading.is_paper and article.author:
        byline = [reading.seen[position].block.index for position in reading.positions("author")]
        add_shown_details(article.author_details, byline, reading.surroundings)

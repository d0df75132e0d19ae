"""Whether a page is an article."""

from typing import Final

from scrapy_webextract.core.article import Status
from scrapy_webextract.core.fields.abstract.candidates import abstract_candidates
from scrapy_webextract.core.fields.authors.lists import list_candidates
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.status.obstacles import obstacle
from scrapy_webextract.core.fields.status.whole_page import page_candidates

_LEAST: Final = 0.42
_LEAST_IN_A_JOURNAL: Final = 0.5
_SURE: Final = 0.6


def objection(reading: Reading) -> tuple[Status, str] | None:
    """None for an article."""
    authors, abstracts = reading.ranked("author", list_candidates), reading.ranked("abstract", abstract_candidates)
    is_signed = any(ranked[0].probability > _SURE for ranked in (authors, abstracts) if ranked)
    probability = reading.ranked("article", page_candidates)[0].probability
    if "article" in reading.taught and probability > _LEAST:
        return None
    is_cited = "citation" in reading.evidence.claimed.titles
    if verdict := obstacle(reading.evidence.page, is_cited or (is_signed and probability > _LEAST)):
        return verdict
    # A page that scripts have yet to fill may have its whole record in its metadata.
    is_in_metadata = all(
        ranked and not ranked[0].positions and ranked[0].probability > 0.3 for ranked in (authors, abstracts)
    )
    if probability > (_LEAST_IN_A_JOURNAL if reading.is_paper else _LEAST) or (
        is_in_metadata and "article" not in reading.taught
    ):
        return None
    return "not_article", "The page is not one article: it may be a listing, a search or a shop."

"""Whether a page is an article."""

from typing import Any, Final

from scrapy_webextract.core.article import Status
from scrapy_webextract.core.fields.abstract.candidates import abstract_candidates
from scrapy_webextract.core.fields.authors.lists import list_candidates
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.status.obstacles import obstacle
from scrapy_webextract.core.fields.status.whole_page import page_candidates

# The probability that the model must give it:
_LEAST: Final = 0.4
_LEAST_IF_WHOLE: Final = 0.05  # for a paper with authors and an abstract
_LEAST_IF_RECORDED: Final = 0.2  # for one whose title, authors and date are beyond doubt
_LEAST_IF_UNSIGNED: Final = 0.85  # on a journal's site, where nearly every article has one or the other
_LEAST_IF_NUMBERED: Final = 0.9  # for a page that is titled like an issue, a table or a figure
_ENTRIES: Final = 3
_ESSAY: Final = 2000  # characters
_CERTAIN: Final = 0.9
_SURE: Final = 0.6
_POSSIBLE: Final = 0.2


def objection(reading: Reading) -> tuple[Status, str] | None:
    """None for an article."""
    authors, abstracts = reading.ranked("author", list_candidates), reading.ranked("abstract", abstract_candidates)
    page = reading.ranked("article", page_candidates)[0]
    if "article" in reading.taught:
        is_article = page.probability > _LEAST
    else:
        is_article = _is_in_metadata(authors, abstracts) or page.probability > _least(reading, page, authors, abstracts)
    is_signed = "article" in reading.taught or max(_best(authors), _best(abstracts)) > _SURE
    is_vouched_for = "citation" in reading.evidence.claimed.titles or (is_article and is_signed)
    if verdict := obstacle(reading.evidence.page, is_vouched_for):
        return verdict
    return (
        None if is_article else ("not_article", "The page is not one article: it may be a listing, a search or a shop.")
    )


def _least(
    reading: Reading, page: Candidate[bool], authors: list[Candidate[Any]], abstracts: list[Candidate[str]]
) -> float:
    is_cited, is_signed = page.features["titled by: citation"], max(_best(authors), _best(abstracts)) > _SURE
    is_numbered = page.features["title of an issue"] or (reading.is_paper and page.features["title of an exhibit"])
    is_essay = page.features["body"] > _ESSAY and page.features["like titles"] < _ENTRIES
    if is_numbered and not is_cited and not (is_signed and (is_essay or not reading.is_paper)):
        return _LEAST_IF_NUMBERED
    if not reading.is_paper:
        return _LEAST
    if page.features["whole records"] > _ENTRIES and not is_cited:  # contents with their abstracts
        return _LEAST_IF_NUMBERED
    if min(_best(authors), _best(abstracts)) > _SURE:
        return _LEAST_IF_WHOLE
    if min(_best(authors), page.features["title"], page.features["date"]) > _CERTAIN:
        return _LEAST_IF_RECORDED
    is_all_entries = page.features["like titles"] >= _ENTRIES and not page.features["body"]
    if is_all_entries and _best(abstracts) < _POSSIBLE:  # the names may be an entry's
        is_signed = False
    return _LEAST if is_cited or is_signed else _LEAST_IF_UNSIGNED


def _is_in_metadata(authors: list[Candidate[Any]], abstracts: list[Candidate[str]]) -> bool:
    """A page that scripts have yet to fill may carry its whole record."""
    return min(_best(authors), _best(abstracts)) > _POSSIBLE and not (authors[0].positions or abstracts[0].positions)


def _best(ranked: list[Candidate[Any]]) -> float:
    return ranked[0].probability if ranked else 0.0

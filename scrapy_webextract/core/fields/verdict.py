"""Whether the page that a record was read from is an article."""

from scrapy_webextract.core.article import Article, Status
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.status import obstacle
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.page_titles import is_exhibit, is_issue, names_listing

# The probability that the model must give it:
_LEAST = 0.42
_LEAST_IF_UNSIGNED = 0.8  # on a journal's site, where nearly every article has authors or an abstract
_LEAST_IF_NUMBERED = 0.995  # for a page that is titled like an issue, a table or a figure
_LONG_BODY = 1500  # characters


def objection(reading: Reading, record: Article) -> tuple[Status, str] | None:
    """None for an article."""
    evidence, sure = reading.labelling.evidence, record.confidence
    is_signed = max(sure["author"], sure["abstract"]) > 0.6 and bool(record.date or record.abstract)
    if verdict := obstacle(evidence.page, is_signed or bool(evidence.claims.titles["citation"])):
        return verdict
    if reading.taught_as_article is False or not (_is_whole(reading, record) or _is_likely(reading, record)):
        return "not_article", "The page is not one article: it may be a listing, a search or a shop."
    return None


def _is_whole(reading: Reading, record: Article) -> bool:
    """Whether it is a paper's, with authors and an abstract; those may stand in its metadata alone."""
    sure = record.confidence
    if record.author and record.abstract and not reading.abstracts[0].positions:
        return sure["abstract"] > 0.3
    return reading.is_paper and min(sure["author"], sure["abstract"]) > 0.5


def _is_likely(reading: Reading, record: Article) -> bool:
    labelling, sure, title = reading.labelling, record.confidence, record.title or ""
    is_cited = bool(labelling.evidence.claims.titles["citation"])
    is_signed = sure["author"] > 0.6 or (reading.is_paper and sure["abstract"] > 0.3)
    is_of_a_journal = reading.is_paper or labelling.wording[0].academic > 0.5 or names_listing(tokens(title))
    is_numbered_post = is_signed and reading.page.features["body"] > _LONG_BODY and not is_of_a_journal
    if (is_exhibit(title) and is_of_a_journal) or (is_issue(title) and not (is_cited or is_numbered_post)):
        return reading.article_probability > _LEAST_IF_NUMBERED
    is_unsigned = is_of_a_journal and not (is_cited or is_signed)
    return reading.article_probability > (_LEAST_IF_UNSIGNED if is_unsigned else _LEAST)

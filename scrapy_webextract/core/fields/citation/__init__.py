"""The rest of an article's citation: from metadata first, then from what the page shows."""

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.citation.bibtex import own_entry
from scrapy_webextract.core.fields.citation.byline import add_shown_details
from scrapy_webextract.core.fields.citation.doi import shown_doi, stated_doi
from scrapy_webextract.core.fields.citation.keywords import loose_keywords, shown_keywords, stated_keywords
from scrapy_webextract.core.fields.citation.locator import own_pages, page_range, shown_locators
from scrapy_webextract.core.fields.citation.pdf import absolute, linked_pdf
from scrapy_webextract.core.fields.citation.people import describe_authors
from scrapy_webextract.core.fields.citation.stated import (
    PDF_TAGS,
    add_stated,
    declares_scholarly,
    scripted,
    scripted_journal,
    stated_publisher,
)
from scrapy_webextract.core.fields.citation.surroundings import Surroundings
from scrapy_webextract.core.fields.citation.venue import shown_issns, shown_journal, shown_publisher
from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.text.identifiers import doi_in_address, find_doi

__all__ = ["add_citation"]


def add_citation(
    article: Article, page: Page, metadata: Metadata, title_index: int | None, byline_indices: list[int]
) -> None:
    """Fills the citation fields of an article whose title, authors and abstract are known."""
    around = Surroundings(page, article.title, title_index, byline_indices)
    article.doi = stated_doi(metadata)
    article.publisher = stated_publisher(metadata)
    article.keywords = stated_keywords(metadata)
    article.pdf_url = absolute(page, metadata.first(*PDF_TAGS))
    # The DOIs, volumes and PDFs on any other page are those of the works that it tells of.
    is_declared = declares_scholarly(metadata)
    is_scholarly = bool(
        is_declared or article.doi or doi_in_address(page.url) or around.looks_scholarly(article.abstract)
    )
    is_scholarly = is_scholarly or (title_index is None and bool(scripted_journal(metadata)))
    in_scripts = is_scholarly and not is_declared
    language = (article.language or page.language)[:2].lower()
    article.author_details = describe_authors(article.author, metadata, language, in_scripts)
    if is_scholarly:
        add_stated(article, metadata)
        if article.publisher == article.journal:  # indexes that do not know the publisher repeat the journal
            article.publisher = None
        _add_shown(article, around, metadata)
    if in_scripts:
        _add_scripted(article, page, metadata)
    if not article.keywords:
        article.keywords = loose_keywords(metadata, article)


def _add_shown(article: Article, around: Surroundings, metadata: Metadata) -> None:
    if not (article.doi and article.journal and article.pages):
        _add_bibtex(article, own_entry(around))
    article.doi = article.doi or shown_doi(around)
    if not (article.journal and article.volume and article.pages):
        locators = shown_locators(around, article.doi, article.volume)
        article.volume = article.volume or next((one.volume for _, one in locators if one.volume), None)
        article.issue = article.issue or next((one.issue for _, one in locators if one.issue), None)
        article.pages = article.pages or own_pages([one for _, one in locators])
        article.journal = article.journal or shown_journal(around, locators, metadata.all("og:site_name"))
    article.issn = article.issn or shown_issns(around)
    article.publisher = article.publisher or shown_publisher(around)
    article.keywords = article.keywords or shown_keywords(around)
    article.pdf_url = article.pdf_url or linked_pdf(around, article.doi)
    add_shown_details(article.author_details, around)


def _add_bibtex(article: Article, entry: dict[str, str]) -> None:
    article.doi = article.doi or find_doi(entry.get("doi", ""))
    article.journal = article.journal or entry.get("journal") or entry.get("booktitle")
    article.volume = article.volume or entry.get("volume")
    article.issue = article.issue or entry.get("number")
    article.pages = article.pages or page_range(entry.get("pages"))
    article.publisher = article.publisher or entry.get("publisher")


def _add_scripted(article: Article, page: Page, metadata: Metadata) -> None:
    """A page that scripts build has its citation only in them. Bare `issue` is as often a database key."""
    article.doi = article.doi or find_doi(scripted(metadata, "doi", "DOI") or "")
    if article.doi:
        article.journal = article.journal or scripted_journal(metadata)
        article.volume = article.volume or scripted(metadata, "volumeNumber", "volume")
        article.pages = article.pages or page_range(scripted(metadata, "startPage"), scripted(metadata, "endPage"))
        article.publisher = article.publisher or scripted(metadata, "publisher")
        article.pdf_url = article.pdf_url or absolute(page, scripted(metadata, "pdfUrl"))

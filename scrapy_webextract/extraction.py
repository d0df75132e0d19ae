"""The way of a page through the core, which imports neither Scrapy nor Playwright."""

from dataclasses import dataclass, field
from typing import Any

from scrapy_webextract.article import Article
from scrapy_webextract.options import Options
from scrapy_webextract.page import Document, LimitError, Page, build_page
from scrapy_webextract.structure import Structure, find_structure


@dataclass
class Analysis:
    """An article together with everything that led to it."""

    article: Article
    page: Page
    structure: Structure
    labels: dict[int, tuple[str, float]] = field(default_factory=dict)  # block index -> label and its probability
    sources: dict[str, str] = field(default_factory=dict)  # field -> where its value was read


def extract(html: str | bytes, url: str | None = None, **options: Any) -> Article:
    """The article on a page. The keywords are those of `Options`."""
    return extract_document(Document.from_html(html, url), Options(**options))


def extract_document(document: Document, options: Options) -> Article:
    try:
        return analyse(document, options).article
    except LimitError as error:
        return Article(document.url, "failed", str(error))


def analyse(document: Document, options: Options) -> Analysis:
    """Raises LimitError for a page that is too large or too deep."""
    page = build_page(document)
    structure = find_structure(page, options)
    title = structure.titles[0][0] if structure.titles else None
    blocks = page.blocks[structure.root.start : structure.root.end] if structure.root else []
    body = "\n\n".join(block.text for block in blocks if block is not title)
    return Analysis(Article(page.url, title=title.text if title else None, body=body or None), page, structure)

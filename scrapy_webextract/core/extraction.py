"""The way of a page through the core, which imports neither Scrapy nor Playwright."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.fields.assembly import assemble
from scrapy_webextract.core.fields.body.writing import write_body
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.status.obstacles import obstacle
from scrapy_webextract.core.fields.title import read_around_title
from scrapy_webextract.core.fields.title_forms import title_text
from scrapy_webextract.core.garbage import paused_collection
from scrapy_webextract.core.model.files import Model, load_model
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document, LimitError, Page, build_page
from scrapy_webextract.core.page.model import HIDDEN
from scrapy_webextract.core.segment import Segmentation
from scrapy_webextract.core.structure import Structure, find_structure


@dataclass
class Analysis:
    """An article together with everything that led to it."""

    article: Article
    page: Page
    structure: Structure
    segmentation: Segmentation | None = None
    blocks: dict[str, list[int]] = field(default_factory=dict)  # field -> the indices of the blocks that show it
    sources: dict[str, str] = field(default_factory=dict)  # field -> where its value was read
    reading: Reading | None = None


def extract(html: str | bytes, url: str | None = None, **options: Any) -> Article:
    """The article on a page. The keywords are those of `Options`."""
    return extract_document(Document.from_html(html, url), Options(**options))


def extract_document(document: Document, options: Options) -> Article:
    try:
        with paused_collection():
            return analyse(document, options).article
    except LimitError as error:
        return Article(document.url, "failed", str(error))


def analyse(document: Document, options: Options) -> Analysis:
    """Raises LimitError for a page that is too large or too deep."""
    if options.method == "structure":
        return _by_structure(build_page(document), options)
    if not options.model:
        return analyse_evidence(Evidence(build_page(document), options), options, load_model())
    # Most runs have no lessons, and need not import their code.
    from scrapy_webextract.core.fields.taught import taught_reading
    from scrapy_webextract.core.model.lesson_files import load_lessons
    from scrapy_webextract.core.model.lessons import page_and_lessons

    page, lessons = page_and_lessons(document, load_lessons(options.model))
    return analyse_evidence(Evidence(page, options), options, load_model(), partial(taught_reading, lessons=lessons))


def analyse_evidence(
    evidence: Evidence, options: Options, model: Model, teach: Callable[[Reading], Reading] | None = None
) -> Analysis:
    page = evidence.page
    if not evidence.seen:
        return Analysis(_without_text(page, options), page, evidence.structure)
    untaught = read_around_title(evidence, model, options)
    article = assemble(reading := teach(untaught) if teach else untaught)
    blocks = {name: [evidence.seen[p].block.index for p in taken.positions] for name, taken in reading.taken.items()}
    return Analysis(article, page, evidence.structure, evidence.segmentation, blocks, reading.sources, reading)


def check_models(options: Options) -> None:
    """Raises ModelError for what would make every page fail."""
    analyse(Document(html="<p>A page</p>"), options)


def _without_text(page: Page, options: Options) -> Article:
    verdict = None if options.assume_article else obstacle(page, is_signed=False)
    return Article(page.url, *verdict or ())


def _by_structure(page: Page, options: Options) -> Analysis:
    structure = find_structure(page, options)
    if not options.assume_article and (verdict := obstacle(page, is_signed=False)):
        return Analysis(Article(page.url, *verdict), page, structure)
    analysis = Analysis(article := Article(page.url), page, structure)
    title = structure.titles[0][0] if structure.titles else None
    if title:
        article.title = title_text(title)
        analysis.blocks["title"], analysis.sources["title"] = [title.index], "page"
    in_root = page.blocks[structure.root.start : structure.root.end] if structure.root else []
    if body := [block for block in in_root if block is not title and not block.within & HIDDEN]:
        article.body = write_body(page, body, title, set(), options)
        analysis.blocks["body"], analysis.sources["body"] = [block.index for block in body], "page"
    return analysis

"""The fields that need the whole page: body, references, licence, retraction, and whether the text goes on."""

from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.reference_list import ReferenceList
from scrapy_webextract.core.fields.body.own_data import text_in_data
from scrapy_webextract.core.fields.body.running import before_next_story
from scrapy_webextract.core.fields.body.writing import write_body
from scrapy_webextract.core.fields.license import find_license
from scrapy_webextract.core.fields.partial import goes_on, is_wall
from scrapy_webextract.core.fields.references import read_references
from scrapy_webextract.core.fields.retraction import is_retracted
from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Block, Page
from scrapy_webextract.core.page.model import CAPTION, HIDDEN, NOTE
from scrapy_webextract.core.page.source_markup import without_source_markup
from scrapy_webextract.core.text import squeezed

_POP_UP: Final = NOTE | HIDDEN
_HEAD_BLOCKS: Final = 30
_A_TEXT: Final = 400  # characters; less may be a notice in its place
_OPENING: Final = 40  # letters
_CONFIDENCE_IN_DATA: Final = 0.8  # no model judges such a body


def complete_article(
    article: Article,
    page: Page,
    metadata: Metadata,
    reference_list: ReferenceList | None,
    title: Block | None,
    abstract: list[Block],
    body: list[Block],
    options: Options,
    is_taught: bool = False,
) -> list[Block]:
    """Call it last, since it reads the other fields. `body` is the running text; returns what stays of it."""
    cited = reference_list.blocks if reference_list else set()
    body = [block for block in body if block.index not in cited and block.within & _POP_UP != _POP_UP]
    body = before_next_story(page, body, title) if body else body
    is_article = article.status == "ok"
    article.partial = is_article and goes_on(page, metadata, body or abstract)
    if article.partial and len(body) > 1 and is_wall(body[-1]):
        body = body[:-1]
    if is_article and not is_taught and _add_text_in_data(article, page, metadata, body, options):
        body, article.partial = [], False
    elif body:
        article.body = (
            write_body(page, body, title, _taken(article, page, title, abstract, body) | cited, options) or None
        )
    else:
        article.body, article.confidence["body"] = None, 0.0
    if is_article:
        article.references = read_references(page, metadata, reference_list, article.doi)
        article.license = find_license(page, metadata, {block.index for block in body}, cited)
        article.retracted = is_retracted(page, metadata, article.title or "", title, body)
    article.title = article.title and without_source_markup(article.title)
    article.abstract = article.abstract and without_source_markup(article.abstract)
    return body


def _add_text_in_data(article: Article, page: Page, metadata: Metadata, body: list[Block], options: Options) -> bool:
    # The data of a paper's landing page repeat its abstract, which is no body.
    shown = sum([len(block.text) for block in body]) or len(article.abstract or "") // 2
    found = text_in_data(page, metadata, article.title or "", shown, search_scripts=not article.doi)
    if found is None or (shown > _A_TEXT and not _continues(found, body)):
        return False
    blocks = [block for block in found.blocks if block.text not in (article.title, article.abstract)]
    if blocks:
        article.body = write_body(found, blocks, None, set(), options)
        article.confidence["body"] = _CONFIDENCE_IN_DATA
    return bool(blocks)


def _continues(found: Page, body: list[Block]) -> bool:
    text = squeezed(" ".join([block.text for block in found.blocks]))
    return not body or any(squeezed(block.text)[:_OPENING] in text for block in body[:_HEAD_BLOCKS])


def _taken(article: Article, page: Page, title: Block | None, abstract: list[Block], body: list[Block]) -> set[int]:
    """The abstract, and the byline, which is no caption to the picture beside it."""
    head = page.blocks[title.index + 1 : body[0].index][:_HEAD_BLOCKS] if title and article.author else []
    bylines = [block for block in head if not block.within & CAPTION and article.author[0] in block.text]
    return {block.index for block in abstract + bylines}

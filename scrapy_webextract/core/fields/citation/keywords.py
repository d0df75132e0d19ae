"""The article's keywords."""

import re
from collections.abc import Iterable
from itertools import groupby

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.page import Block
from scrapy_webextract.core.page.model import BOLD, HEADING, ITALIC, SUB, SUP
from scrapy_webextract.core.page.source_markup import without_source_markup

_SOURCES = ("citation", "json_ld", "og", "meta", "dc")
_SLOGAN_SOURCES = ("meta", "dc")  # which sites also fill with their own slogans
_LONGEST_KEYWORD = 100
_MOST_KEYWORDS = 60
_LONGEST_LIST = 2000
_OPENING = 3000  # characters of the body that can bear out keywords
# Semicolons and bullets; then commas outside numbers and brackets; then full stops.
_STRONGEST, *_WEAKER = map(re.compile, (r"[;；·•|\n\t]| [/–—] ", r"[,，、،](?!\d)(?![^()]{0,60}\))", r"\. (?=[^\W\d])"))


def split_keywords(values: Iterable[str]) -> list[str]:
    """A single value is a list, parted by the strongest separator that it has."""
    terms = [term for value in values for term in _STRONGEST.split(value) if term.strip()]
    for separator in _WEAKER:
        if len(terms) == 1:
            terms = [term for term in separator.split(terms[0]) if term.strip()]
    stripped = (" ".join(term.split()).strip(" .,;。；，") for term in terms)
    return list({term.lower(): term for term in stripped if 1 < len(term) <= _LONGEST_KEYWORD}.values())


def read_keywords(reading: Reading, article: Article) -> None:
    claims = reading.evidence.metadata.claims("keywords")
    if "citation" not in claims and reading.is_paper:
        article.keywords = reading.from_page("keywords", _shown(reading))
    for source in [source for source in _SOURCES if source in claims]:
        if not article.keywords:
            terms = split_keywords(claims[source])[:_MOST_KEYWORDS]
            if source not in _SLOGAN_SOURCES or _are_borne_out(terms, article):
                article.keywords = reading.from_page("keywords", terms, f"metadata ({source})")
    article.keywords = [without_source_markup(keyword) for keyword in article.keywords]


def _are_borne_out(terms: list[str], article: Article) -> bool:
    text = f"{article.title or ''} {article.abstract or ''} {(article.body or '')[:_OPENING]}".lower()
    return len(terms) > 1 and 2 * sum([term.lower() in text for term in terms]) >= len(terms)


def _shown(reading: Reading) -> list[str]:
    around = reading.surroundings
    for pair in reading.evidence.pairs.under("keywords"):
        block, value = pair.block, pair.value
        if pair.number or block.index <= around.anchor or len(value) > _LONGEST_LIST or around.is_foreign(block.node):
            continue
        terms = split_keywords(_marked_up_terms(block, value) or [value])
        if value == block.text and len(terms) == 1:
            terms = split_keywords([item.text for item in _list_from(block, around.blocks)])
        mean_length = sum([len(term) for term in terms]) / (len(terms) or 1)
        if 1 < len(terms) <= _MOST_KEYWORDS and (3 if value.isascii() else 1) < mean_length < _LONGEST_KEYWORD / 2:
            return terms
    return []


def _marked_up_terms(block: Block, value: str) -> list[str]:
    """Keywords that are elements side by side, with nothing but space between them."""
    if re.search(r"[;；,，·•]", value):
        return []
    terms = []
    for node, runs in groupby(block.runs, lambda run: run[1]):
        if (text := " ".join("".join(text for text, _ in runs).split())) and text in value:
            if node is block.node or node.within & ~block.within & (ITALIC | SUB | SUP | BOLD):
                return []
            terms.append(text)
    return terms


def _list_from(first: Block, blocks: list[Block]) -> Iterable[Block]:
    """A run of short blocks that are built alike."""
    shape = (first.node.tag, first.node.depth, first.node.classes.split()[:1])
    top = first.node.parent
    for block in blocks[first.index : first.index + _MOST_KEYWORDS]:
        node = block.node
        is_alike = (node.tag, node.depth, node.classes.split()[:1]) == shape
        in_list = node.parent is top or (node.parent and top and node.parent.parent is top.parent and top.tag == "li")
        if not (is_alike and in_list) or len(block.text) > _LONGEST_KEYWORD or block.within & HEADING:
            return
        yield block

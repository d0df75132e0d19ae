"""The article's keywords."""

import re
from collections.abc import Iterable
from itertools import groupby

from scrapy_webextract.citation.surroundings import Surroundings
from scrapy_webextract.metadata import Metadata, texts
from scrapy_webextract.page import Block
from scrapy_webextract.page.model import BOLD, HEADING, ITALIC, SUB, SUP

_LONGEST_KEYWORD = 100
_MOST_KEYWORDS = 60
_SEPARATORS = (r"[;；·•|\n\t]| [/–—] ", r"[,，、،](?!\d)(?![^()]{0,60}\))", r"\. (?=[^\W\d])")
_LABEL_STEMS = ("key", "index terms", "schl", "mots", "palab", "palav", "parole", "ключ", "键", "鍵", "キー", "kata k")


def split_keywords(values: Iterable[str]) -> list[str]:
    """A single value is a list, parted by the strongest separator that it has."""
    terms = list(values)
    for separator in _SEPARATORS:
        if len(terms) == 1 or separator is _SEPARATORS[0]:
            terms = [term for value in terms for term in re.split(separator, value) if term.strip()]
    stripped = (" ".join(term.split()).strip(" .,;。；，") for term in terms)
    return list({term.lower(): term for term in stripped if 1 < len(term) <= _LONGEST_KEYWORD}.values())


def stated_keywords(metadata: Metadata) -> list[str]:
    values = metadata.all("citation_keywords", "citation_keyword", "prism.keyword", "eprints.keywords", "news_keywords")
    return split_keywords(values)


def loose_keywords(metadata: Metadata, text: str) -> list[str]:
    """From tags that sites also fill with their own slogans: kept if the article's text bears half of them out."""
    if terms := split_keywords(texts(metadata.work.get("keywords")) or metadata.all("article:tag")):
        return terms
    text = text.lower()
    for name in ("keywords", "dc.subject"):
        terms = split_keywords(metadata.all(name))[:_MOST_KEYWORDS]
        if len(terms) > 1 and 2 * sum(term.lower() in text for term in terms) >= len(terms):
            return terms
    return []


def shown_keywords(around: Surroundings) -> list[str]:
    lines = {*around.containing(*_LABEL_STEMS), *around.near}
    after_title = sorted((block for block in lines if block.index > around.anchor), key=lambda block: block.index)
    for block, value in around.labelled("keywords", after_title):
        terms = split_keywords(_marked_up_terms(block, value) or [value])
        if value == block.text and len(terms) == 1:
            terms = split_keywords(item.text for item in _list_from(block, around.blocks))
        if 1 < len(terms) <= _MOST_KEYWORDS and (3 if value.isascii() else 1) < sum(map(len, terms)) / len(terms) < 50:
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
    shape = (first.node.tag, first.node.depth, first.node.attrs.get("class", "").split()[:1])
    top = first.node.parent
    for block in blocks[first.index : first.index + _MOST_KEYWORDS]:
        node = block.node
        is_alike = (node.tag, node.depth, node.attrs.get("class", "").split()[:1]) == shape
        in_list = node.parent is top or (node.parent and top and node.parent.parent is top.parent and top.tag == "li")
        if not (is_alike and in_list) or len(block.text) > _LONGEST_KEYWORD or block.within & HEADING:
            return
        yield block

"""The paper's own DOI, and the ISSNs and ISBNs of what holds it."""

import re
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.surroundings import Surroundings, parted
from scrapy_webextract.core.text.identifiers import doi_in_address, find_doi, find_isbns, find_issns
from scrapy_webextract.core.text.words import CUES

_BESIDE_TITLE: Final = 12  # blocks
_MOST_NUMBERS: Final = 3  # more are a publisher's list
_SHORT_LINE: Final = 30  # characters
_LINE: Final = 200


def read_doi(reading: Reading, article: Article) -> None:
    article.doi = reading.take_claim("doi", find_doi)
    if not article.doi and (reading.is_paper or doi_in_address(article.url)):
        article.doi = reading.from_page("doi", _shown_doi(reading))
    if not article.doi and reading.is_paper and not reading.evidence.metadata.scholarly_tags:
        scripted = {find_doi(values[0]) for values in reading.evidence.metadata.scripted("doi")}
        article.doi = reading.from_page("doi", scripted.pop() if len(scripted) == 1 else None, "metadata (script)")


def read_standard_numbers(reading: Reading, article: Article) -> None:
    for name, find in (("issn", find_issns), ("isbn", find_isbns)):
        claims = reading.evidence.metadata.claims(name)
        found = reading.from_page(name, find([value for values in claims.values() for value in values]), "metadata")
        is_expected = name == "issn" or article.type != "journal-article"
        if not found and reading.is_paper and is_expected:
            shown = find(_after(name, reading.surroundings))
            found = reading.from_page(name, shown if len(shown) <= _MOST_NUMBERS else [])
        setattr(article, name, found)


def _after(label: str, around: Surroundings) -> list[str]:
    texts = []
    for block in around.containing(label, 12):
        if not around.is_foreign(block.node):
            lines = around.blocks[block.index : block.index + 1 + (len(block.text) < _SHORT_LINE)]
            texts += [after[:40] for after in " ".join([line.text for line in lines]).lower().split(label)[1:]]
    return texts


def _shown_doi(reading: Reading) -> str | None:
    """A figure's or a supplement's DOI extends the paper's, and so may the page's address: the shortest wins."""
    around = reading.surroundings
    found = _in_lines(around) + _in_links(around) + _further_off(reading)
    if in_address := doi_in_address(around.page.url):
        return max([doi for doi in found if in_address.lower().startswith(doi.lower())], key=len, default=in_address)
    stems = [doi for doi in found if re.match(rf"{re.escape(doi)}(?:$|[./-])", found[0], re.I)]
    return min(stems, key=len, default=None)


def _in_lines(around: Surroundings) -> list[str]:
    """Surest first. A DOI above the title that another extends is the book's or the issue's."""
    found = [
        (doi, bool(line.block and line.block.index < around.anchor))
        for line in around.lines()
        if (doi := find_doi(line.text)) and (line.kind != "near" or not line.block or around.is_own(line.block))
    ]
    below = [doi for doi, is_above in found if not is_above]
    return [doi for doi, is_above in found if not (is_above and below and below[0].startswith(doi) and doi != below[0])]


def _in_links(around: Surroundings) -> list[str]:
    found = []
    for node, index in around.links(around.anchor - _BESIDE_TITLE // 2, around.head_end + _BESIDE_TITLE):
        if "doi.org/" in (href := node.get("href")) and index < around.references_start:
            block = around.blocks[index]
            if len(block.text) < _SHORT_LINE and (doi := find_doi(href)) and around.is_own(block):
                found.append(doi)
    return found


def _further_off(reading: Reading) -> list[str]:
    """There a DOI is the paper's if no other stands under a label or beside the date of publication."""
    around = reading.surroundings
    lines = [pair.block for pair in reading.evidence.pairs.under("doi") if not pair.block.continues]
    lines += [seen.block for seen in reading.seen if seen.opening & CUES.bits["published"] and "doi" in seen.words]
    lone = {doi for line in lines if len(line.text) < _LINE and (doi := find_doi(parted(line))) and around.is_own(line)}
    return [doi for doi in lone if len(lone) == 1]

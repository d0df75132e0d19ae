"""The paper's own DOI, and the ISSNs and ISBNs of what holds it."""

import re
from collections.abc import Sequence
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.citation.locator import read_locator
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.surroundings import Line, Surroundings, parted, says
from scrapy_webextract.core.page import Block
from scrapy_webextract.core.text.identifiers import doi_in_address, find_doi, find_isbns, find_issns
from scrapy_webextract.core.text.words import CUES

_BESIDE_TITLE: Final = 12  # blocks
_MOST_NUMBERS: Final = 3  # more are a publisher's list
_SHORT_LINE: Final = 30  # characters
_LINE: Final = 200
_LABEL: Final = 70  # with the address of the resolver
_MOST_LINES: Final = 60


def read_doi(reading: Reading, article: Article) -> None:
    """Call it after the type is read."""
    article.doi = reading.take_claim("doi", find_doi)
    is_scholarly = article.type != "web-article"
    if not article.doi and (is_scholarly or doi_in_address(article.url)):
        article.doi = reading.from_page("doi", _shown_doi(reading, article))
    if not article.doi and is_scholarly and not reading.evidence.metadata.scholarly_tags:
        scripted = find_doi(reading.evidence.metadata.agreed("doi") or "")
        article.doi = reading.from_page("doi", scripted, "metadata (script)")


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


def _shown_doi(reading: Reading, article: Article) -> str | None:
    """A figure's or a supplement's DOI extends the paper's, and so may the page's address: the shortest wins."""
    around = reading.surroundings
    found = _in_lines(around) + _in_links(around) + _further_off(reading)
    if in_address := doi_in_address(around.page.url):
        return max([doi for doi in found if in_address.lower().startswith(doi.lower())], key=len, default=in_address)
    found = found or _alone_on_page(around, article)
    stems = [doi for doi in found if re.match(rf"{re.escape(doi)}(?:$|[./-])", found[0], re.I)]
    return min(stems, key=len, default=None)


def _in_lines(around: Surroundings) -> list[str]:
    """Surest first. A DOI above the title that another extends is the book's or the issue's."""
    lines = [line for line in around.lines() if "10." in line.text and _is_own(line, around)]
    found = [(doi, line) for line in lines if (doi := find_doi(line.text))]
    above = [doi for doi, line in found if line.block and line.block.index < around.anchor]
    below = [doi for doi, line in found if not line.block or line.block.index >= around.anchor]
    of_the_whole = [doi for doi in above if below and below[0] != doi and below[0].startswith(doi)]
    return [doi for doi, _ in found if doi not in of_the_whole]


def _is_own(line: Line, around: Surroundings) -> bool:
    if line.kind != "near" or line.block is None:
        return True
    # The name of a journal or a meeting may have as many small words as a sentence.
    signs = around.signs_of_another_work(line.block)
    return not signs or (signs == ["is sentence"] and read_locator(line.text) is not None)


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
    return _if_alone([find_doi(parted(line)) for line in lines if len(line.text) < _LINE and around.is_own(line)])


def _alone_on_page(around: Surroundings, article: Article) -> list[str]:
    """The one DOI that has a line or a button to itself."""
    shown = [(block, find_doi(parted(block))) for block in around.containing("10.", _MOST_LINES)]
    links = [(node.get("href"), index) for node, index in around.links(0, around.references_start)]
    shown += [(around.blocks[index], find_doi(href)) for href, index in links if "doi.org/" in href][:_MOST_LINES]
    return _if_alone([doi for block, doi in shown if doi and _is_own_line(block, doi, around, article)])


def _is_own_line(block: Block, doi: str, around: Surroundings, article: Article) -> bool:
    if len(block.text.replace(doi, "")) > _LABEL or block.index >= around.references_start:
        return False
    signs = set(around.signs_of_another_work(block))
    is_in_row_of_buttons = doi not in block.text and "DOI" in block.text
    # A preprint's or a dataset's own DOI may be called so.
    if is_in_row_of_buttons or (article.type in ("preprint", "dataset") and not says(block.text, "periodical")):
        signs.discard("says elsewhere")
    return not signs


def _if_alone(found: Sequence[str | None]) -> list[str]:
    dois = {doi.lower(): doi for doi in found if doi}
    return list(dois.values()) if len(dois) == 1 else []

"""The article's own DOI."""

import re
from collections.abc import Iterator

from scrapy_webextract.core.fields.citation.surroundings import Surroundings, parted
from scrapy_webextract.core.metadata import Metadata, texts
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.identifiers import doi_in_address, find_doi
from scrapy_webextract.core.text.words import CUES

_BESIDE_TITLE = 12  # blocks
_TAGS = (
    "citation_doi", "bepress_citation_doi", "prism.doi", "dc.identifier.doi", "doi", "publication_doi",
    "dc.identifier", "eprints.id_number", "eprints.doi",
)  # fmt: skip


def stated_doi(metadata: Metadata) -> str | None:
    values = [value for name in _TAGS for value in metadata.tags.get(name, ())]
    for key in ("doi", "identifier", "sameAs", "@id"):
        for value in metadata.resolved(metadata.work.get(key)):
            values += texts(value.get("value") if isinstance(value, dict) else value)
    return next(filter(None, map(find_doi, values)), None)


def shown_doi(around: Surroundings) -> str | None:
    """A figure's or a supplement's DOI extends the article's, and so may the page's address: the shortest wins."""
    found = list(_candidates(around))
    if in_address := doi_in_address(around.page.url):
        agreeing = [doi for doi in found if in_address.lower().startswith(doi.lower())]
        return max(agreeing, key=len, default=in_address)
    stems = [doi for doi in found if re.match(rf"{re.escape(doi)}(?:$|[./-])", found[0], re.I)]
    return min(stems, key=len, default=None)


def _candidates(around: Surroundings) -> Iterator[str]:
    """Surest first."""
    for _, rest in around.self_citations:
        if doi := find_doi(rest):
            yield doi
    for block in around.near:
        if "10." in block.text and (doi := find_doi(parted(block))) and around.is_own(block):
            yield doi
    for node, index in around.links(around.anchor - _BESIDE_TITLE // 2, around.head_end + _BESIDE_TITLE):
        if "doi.org/" in (href := node.attrs.get("href", "")) and index < around.references_start:
            block = around.blocks[index]
            if len(block.text) < 30 and (doi := find_doi(href)) and around.is_own(block):
                yield doi
    # Further off, a DOI is the article's if no other stands by itself or beside the date of publication.
    lines = [b for b, _ in around.labelled("doi") if b.index < around.references_start and not b.continues]
    lines += [b for b in around.containing("doi") if CUES.opening(tokens(b.text[:30]))[0] & CUES["published"]]
    lone = {doi for b in lines if len(b.text) < 200 and (doi := find_doi(parted(b))) and around.is_own(b)}
    if len(lone) == 1:
        yield from lone

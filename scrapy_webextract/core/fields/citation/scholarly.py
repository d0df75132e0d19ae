"""Whether a page's text is to be searched for a citation."""

from typing import Final

from scrapy_webextract.core.fields.citation.locator import PARTS, read_locator
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.surroundings import Line, Surroundings
from scrapy_webextract.core.text.identifiers import find_doi

_POSSIBLE: Final = 0.01  # the probability that the page is a paper
_HEAD: Final = 8  # blocks from the title and byline


def is_scholarly(reading: Reading) -> bool:
    """An essay in a journal may read like a blog's. A DOI or a volume of its own settles the doubt."""
    if reading.is_paper or reading.labelling.paper_probability < _POSSIBLE:
        return reading.is_paper
    if reading.evidence.metadata.claims("journal") or find_doi(reading.evidence.metadata.claimed("doi") or ""):
        return True
    return any(_cites_the_page(line, reading.surroundings) for line in reading.surroundings.lines())


def _cites_the_page(line: Line, around: Surroundings) -> bool:
    if line.block is None or not around.is_own(line.block):
        return False
    if line.kind != "self-citation" and around.distance(line.block) > _HEAD:
        return False
    locator = read_locator(line.text)
    is_located = locator is not None and ("volume" in locator.labelled or len(locator.parts) == len(PARTS))
    return is_located or bool(find_doi(line.text))

"""The blocks that are read for names."""

from heapq import nlargest
from typing import Final

from scrapy_webextract.core.features.hints import HINTS, hint_bits
from scrapy_webextract.core.features.observations import Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.features.prelabels import BODY, BYLINE, DATE
from scrapy_webextract.core.fields.authors import chinese
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.page.model import ARTICLE
from scrapy_webextract.core.text.words import CUES, words

_BY_CUES: Final = CUES["by author"]
_AUTHOR_HINT: Final = HINTS["author"]
_OTHER_PEOPLE: Final = hint_bits("reference comment related")
_AUTHOR_LABEL: Final = PAIR_LABELS["author"]
_BYLINE: Final = 0.05  # the marginal from which a block is read for names
PERSONAL: Final = 0.3
_PROMISING: Final = 0.6
_KIN_REACH: Final = 4  # blocks
_LINE: Final = 80  # characters
_MOST_DOUBTFUL_BLOCKS: Final = 4


def signs_a_review(reading: Reading, position: int) -> bool:
    """ "Reviewed by" names a referee, but after a book's particulars it names the author."""
    if " ".join(reading.seen[position].words[:2]) not in words("names", "reviewers"):
        return False
    return any(_describes_a_book(seen) for seen in reading.seen[max(position - 3, 0) : position + 3])


def _describes_a_book(seen: Observation) -> bool:
    return "isbn" in seen.words and seen.has_date and seen.commas > 1 and not seen.pair


def byline_positions(reading: Reading) -> list[int]:
    labelling = reading.labelling
    weights: list[float] = (labelling.marginals[:, BYLINE] + 0.1 * labelling.marginals[:, DATE]).tolist()
    sure = [position for position, weight in enumerate(weights) if weight > _BYLINE]
    # A list of authors goes on further than the CRF may think.
    paths = {reading.seen[position].place.path for position in sure if labelling.personal[position] > PERSONAL}
    if reading.evidence.language == "zh":
        sure += chinese.credited_positions(reading)
    # A paper has authors, and where no tags name them they must be found.
    care = 2 if reading.is_paper and "citation" not in reading.evidence.metadata.claims("author") else 1
    doubtful: list[tuple[float, int]] = []
    for position, seen in enumerate(reading.seen):
        weight, personal, hints = weights[position], labelling.personal[position], seen.hints | seen.place.near
        if weight > _BYLINE or not reading.evidence.allowed[position] >> BYLINE & 1:
            continue
        goes_on = seen.place.path in paths and seen.capitals > 0.5 and (hints & _AUTHOR_HINT or personal > PERSONAL)
        if goes_on or (seen.labels & _AUTHOR_LABEL and personal > PERSONAL / 3 and reading.is_paper):
            sure.append(position)
        elif not hints & _OTHER_PEOPLE or weight > 0.005:
            is_near = -2 <= position - labelling.title_position <= 5 and position != labelling.title_position
            signs = bool(seen.opening & _BY_CUES) + seen.names_author + bool(seen.hints & _AUTHOR_HINT) + 0.3 * is_near
            if (promise := 100 * weight + signs + personal * (0.4 + is_near)) > _PROMISING / care:
                doubtful.append((promise, position))
    chosen = {*sure, *[position for _, position in nlargest(care * _MOST_DOUBTFUL_BLOCKS, doubtful)]}
    if care > 1:
        chosen.update([kin for position in chosen for kin in _next_of_kin(reading, position)])
    end = _next_story(reading)
    chosen = {position for position in chosen if position < end}
    reviews = [position for position in chosen if signs_a_review(reading, position)]
    return sorted([p for p in chosen if not (reviews and _describes_a_book(reading.seen[p]))])


def _next_of_kin(reading: Reading, position: int) -> list[int]:
    """The short lines that are marked up like one and stand close to it, as each author's does in a list."""
    seen, nearby = reading.seen, range(max(position - _KIN_REACH, 0), position + _KIN_REACH + 1)
    if reading.labelling.marginals[position, BYLINE] < _BYLINE:
        return []
    kin = [p for p in nearby if p < len(seen) and seen[p].place.path == seen[position].place.path]
    return [p for p in kin if seen[p].length < _LINE and reading.evidence.allowed[p] >> BYLINE & 1]


def _next_story(reading: Reading) -> int:
    """The position at which another article begins on an endless page."""
    at = reading.labelling.title_position
    title = reading.seen[at]
    for position in range(at + 1, len(reading.seen)) if title.block.node.tag == "h1" and title.within & ARTICLE else ():
        if (
            reading.seen[position].place.path == title.place.path
            and reading.labelling.marginals[at:position, BODY].sum() > 1
        ):
            return position
    return len(reading.seen)

"""The labels, and which of them a block could carry at all."""

from typing import Final

from scrapy_webextract.core.features.hints import HINTS
from scrapy_webextract.core.features.observations import FULL_STOP, SHORT, Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.page.model import ASIDE, DIALOG, HEADING, NAV, TIME
from scrapy_webextract.core.text.words import CUES

# Boilerplate has three labels, by where it stands, so that the chain remembers how far the article has got.
LABELS: Final = ("before", "between", "after", "title", "byline", "date", "abstract", "body", "figure")
BEFORE: Final = 0
BETWEEN: Final = 1
AFTER: Final = 2
TITLE: Final = 3
BYLINE: Final = 4
DATE: Final = 5
ABSTRACT: Final = 6
BODY: Final = 7
FIGURE: Final = 8  # a caption, or a row or note of a table
ANY_LABEL: Final = (1 << len(LABELS)) - 1

_LONGEST_TITLE: Final = 500
_SECTION_CUES: Final = CUES["abstract keywords references back comments related"]
_BYLINE_CUES: Final = CUES["by author"]
_RELATED: Final = CUES["related"]
_DATE_HINT: Final = HINTS["date"]
_AUTHOR_HINT: Final = HINTS["author"]
_AUTHOR_LABEL: Final = PAIR_LABELS["author"]


def prelabels(seen: Observation) -> int:
    """One bit for each label that is allowed."""
    allowed = 1 << BEFORE | 1 << BETWEEN | 1 << AFTER | 1 << FIGURE
    if not seen.words and seen.length < 4:
        return allowed | 1 << BODY
    if not _is_teaser(seen):
        allowed |= _may_name_authors(seen) << BYLINE
        allowed |= bool(seen.has_date or seen.within & TIME or seen.hints & _DATE_HINT) << DATE
    if seen.within & DIALOG and not seen.title_match:
        return allowed
    heads_a_section = seen.is_label and seen.opening & _SECTION_CUES and not seen.title_match
    allowed |= (seen.length <= _LONGEST_TITLE and not heads_a_section) << TITLE
    if not (seen.within & NAV and seen.block.link_length):
        allowed |= 1 << BODY | (not _is_bare_link(seen)) << ABSTRACT
    return allowed


def _may_name_authors(seen: Observation) -> bool:
    is_announced = seen.cues & _BYLINE_CUES or seen.hints & _AUTHOR_HINT or seen.labels & _AUTHOR_LABEL
    return bool(seen.length <= SHORT or seen.capitals > 0.5 or seen.names_author or is_announced)


def _is_teaser(seen: Observation) -> bool:
    return bool(seen.section & _RELATED and seen.within & ASIDE and seen.block.link_length > 10)


def _is_bare_link(seen: Observation) -> bool:
    is_sentence = seen.length > 100 or seen.ending == FULL_STOP
    return seen.block.link_length >= 0.9 * seen.length and not (seen.within & HEADING or is_sentence)

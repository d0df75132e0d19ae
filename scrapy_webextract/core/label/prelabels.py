"""The labels, and which of them a block could carry at all."""

from scrapy_webextract.core.label.clues import SHORT, Clue
from scrapy_webextract.core.label.hints import HINTS
from scrapy_webextract.core.page.model import ASIDE, DIALOG, HEADING, NAV, TIME
from scrapy_webextract.core.text.words import CUES

# Boilerplate has three labels, by where it stands, so that the chain remembers how far the article has got.
LABELS = ("before", "between", "after", "title", "byline", "date", "abstract", "body")
BEFORE, BETWEEN, AFTER, TITLE, BYLINE, DATE, ABSTRACT, BODY = range(len(LABELS))
ANY_LABEL = (1 << len(LABELS)) - 1

_BOILERPLATE = 1 << BEFORE | 1 << BETWEEN | 1 << AFTER
_LONGEST_TITLE = 500
_SECTION_CUES = CUES["abstract keywords references back comments related"]
_BYLINE_CUES, _RELATED = CUES["by author"], CUES["related"]
_DATE_HINTS, _AUTHOR_HINTS = HINTS["date"], HINTS["author"]


def prelabels(clue: Clue) -> int:
    """One bit for each label that is allowed."""
    length = len(clue.block.text)
    allowed = _BOILERPLATE
    if not clue.words and length < 4:
        return allowed | 1 << BODY
    if (
        length <= SHORT
        or clue.capitals > 0.5
        or clue.cues & _BYLINE_CUES
        or clue.names_author
        or clue.own & _AUTHOR_HINTS
    ):
        allowed |= 1 << BYLINE
    if clue.has_date or clue.within & TIME or clue.own & _DATE_HINTS:
        allowed |= 1 << DATE
    if clue.section & _RELATED and clue.within & ASIDE and clue.block.link_length > 10:  # a teaser
        allowed &= ~(1 << BYLINE | 1 << DATE)
    if clue.within & DIALOG and not clue.title_match:
        return allowed
    if length <= _LONGEST_TITLE and (clue.title_match or not (clue.is_label and clue.opening & _SECTION_CUES)):
        allowed |= 1 << TITLE
    if not (clue.within & NAV and clue.block.link_length):
        allowed |= 1 << BODY
        if clue.block.link_length < 0.9 * length or clue.within & HEADING or length > 100 or clue.ending == 1:
            allowed |= 1 << ABSTRACT
    return allowed

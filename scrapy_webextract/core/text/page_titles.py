"""Titles of a journal's pages that are no article."""

import re
from typing import Final

from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import CUES, table

_NUMBERING: Final = "|".join(table("links")["numbering"])
NUMBERED_ISSUE: Final = re.compile(
    rf"(?:^|\W)(?:{_NUMBERING})\.? ?[0-9]{{1,4}}\b|№ ?[0-9]|第? ?[0-9]{{1,4}} ?[期卷巻号]", re.IGNORECASE
)
_YEAR_IN_BRACKETS: Final = re.compile(r"\s*\((?:1[89]|20)[0-9]{2}\)")
_LISTING_NAMES: Final = frozenset(map(squeezed, table("links")["contents"] + table("links")["issues"]))


def is_issue(title: str) -> bool:
    """Titled like "Vol. 4 No. 1 (2017): Tides", but not "No. 10 and the press" or "Editorial for volume 4, issue 1"."""
    numbers = list(NUMBERED_ISSUE.finditer(title))
    lead = title[: numbers[0].start() + 1].strip() if numbers else title
    if squeezed(lead) in _LISTING_NAMES:
        return True
    is_within_sentence = numbers and numbers[0].start() and lead[-1].upper() != lead[-1].lower()
    if not numbers or is_within_sentence or numbers[0][0].endswith("号"):  # which numbers decrees as well
        return False
    rest = title[numbers[0].end() :]
    return len(numbers) > 1 or bool(_YEAR_IN_BRACKETS.match(rest)) or sum(map(str.isalpha, tokens(rest))) < 2


def is_exhibit(title: str) -> bool:
    """Titled like one of a paper's tables or figures."""
    words = tokens(title[:30])
    return len(words) > 1 and words[0] in table("status")["exhibits"] and words[1].isdigit()


def names_listing(title: list[str]) -> bool:
    return bool(CUES.opening(title)[0] & CUES["listing"])

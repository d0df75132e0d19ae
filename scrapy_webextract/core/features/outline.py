"""The section that each block stands in, by the page's headings."""

from typing import Final

from scrapy_webextract.core.page.tags import HEADINGS
from scrapy_webextract.core.text.words import CUES

_ABSTRACT: Final = CUES["abstract"]
_PART: Final = CUES["part"]
_INTRODUCTION: Final = CUES["introduction"]
_REFERENCES: Final = CUES["references"]
_ENDS_ABSTRACT: Final = CUES["abstract keywords highlights references back introduction related cite share"]
_MOST_PARTS: Final = 10  # of a structured abstract


class Outline:
    """Is shown a page's headings in order."""

    def __init__(self) -> None:
        self.section = 0  # the cues with which its heading opens
        self._tag = ""  # of that heading
        self._part_tag = ""
        self._parts: set[str] = set()

    def enter(self, opening: int, words: list[str], tag: str) -> None:
        """The headings of a structured abstract do not end it, until one comes again."""
        is_new = bool(words) and words[0] not in self._parts and len(self._parts) < _MOST_PARTS
        if self.section & _ABSTRACT and is_new and self._heads_a_part(opening, tag):
            self._parts.add(words[0])
            self.section, self._part_tag = _ABSTRACT | opening & ~_REFERENCES, tag
        else:
            self.section, self._tag, self._parts = opening, tag, set()

    def _heads_a_part(self, opening: int, tag: str) -> bool:
        if opening & _PART:
            return True
        if self._parts:
            return tag == self._part_tag != self._tag and not opening & _ENDS_ABSTRACT
        return bool(opening & _INTRODUCTION) and (tag > self._tag or tag not in HEADINGS)

"""The kinds of work that a text, a code or an address names, as bits of WORK_TYPES."""

import re
from functools import cache
from typing import Final

from scrapy_webextract.core.features.genre import WORK_TYPES
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import Phrases, any_of, table

ARTICLE: Final = WORK_TYPES.bits["journal-article"]
TALK: Final = WORK_TYPES.bits["conference-paper"]
CHAPTER: Final = WORK_TYPES.bits["chapter"]
BOOK: Final = WORK_TYPES.bits["book"]
PREPRINT: Final = WORK_TYPES.bits["preprint"]
REPORT: Final = WORK_TYPES.bits["report"]
THESIS: Final = WORK_TYPES.bits["thesis"]

_LONGEST_TEXT: Final = 320  # characters
_LONGEST_PHRASE: Final = 12  # tokens
_BESIDE_BADGE: Final = 2  # words, as in "Working Paper No. 12"


def named(texts: list[str]) -> int:
    """A longer phrase hides those inside it: a "book review" is no book."""
    found = 0
    for text in texts:
        said, position = tokens(text[:_LONGEST_TEXT]), 0
        while position < len(said):
            bits, length = WORK_TYPES.opening(said[position : position + _LONGEST_PHRASE])
            found, position = found | bits, position + max(length, 1)
    return found


def is_badge(line: str) -> bool:
    """Whether a line names a kind and says little else."""
    said = tokens(line)
    bits, length = WORK_TYPES.opening(said)
    return bool(bits) and len([word for word in said[length:] if not word.isdigit()]) <= _BESIDE_BADGE


def narrowest(bits: int) -> int:
    """A talk or a preprint is also called an article, and a chapter's record also names a book."""
    return bits & ~(ARTICLE | BOOK) or bits


def coded(values: list[str]) -> int:
    """By the names that BibTeX, COinS, schema.org and repositories have for the kinds."""
    codes = set(map(squeezed, values))
    return sum([WORK_TYPES.bits[name] for name, known in table("type_codes").items() if not codes.isdisjoint(known)])


def hinted(name: str, text: str) -> int:
    """By the phrases of a table that has a list for each kind."""
    phrases = _phrases(name)
    found = phrases.within(tokens(text))
    return sum([WORK_TYPES.bits[kind] for kind, bit in phrases.bits.items() if found & bit])


def in_address(text: str) -> int:
    return sum([bit for bit, pattern in _address_patterns() if pattern.search(text)])


@cache
def _phrases(name: str) -> Phrases:
    return Phrases(name)


@cache
def _address_patterns() -> list[tuple[int, re.Pattern[str]]]:
    """A star stands for the rest of a word."""
    return [
        (WORK_TYPES.bits[name], re.compile(rf"\b{any_of('type_addresses', name)}\b".replace(r"\*", "[a-z]*")))
        for name in table("type_addresses")
    ]

"""The citation's word lists as patterns."""

import re
from functools import cache, lru_cache

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.words import Phrases, words

CITING = Phrases("citing")
INITIALS = 2  # characters


def says(text: str, lists: str) -> bool:
    """Whether a text has a phrase from one of these lists of the table `citing`."""
    return bool(CITING.within(tokens(text)) & CITING[lists])


def any_of(key: str) -> str:
    """A regular expression for the phrases of one list, longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(words("citation", key), key=lambda word: (-len(word), word)))) + ")"


@cache
def label(key: str) -> re.Pattern[str]:
    """Matches a label that opens a line, with its punctuation; the group `mark` is empty if only a space follows."""
    return re.compile(rf"[\[【]?{any_of(key)}(?P<mark> ?[\]】:：—–.\t]+|$|(?<![a-z])|(?= )|(?-i:(?=[A-Z])))\s*", re.I)


@cache
def initials(key: str) -> frozenset[str]:
    """How a line with one of a list's labels can begin. Looking this up is far cheaper than matching."""
    forms = (form for word in words("citation", key) for form in (word, word.title(), word.upper()))
    return frozenset(opening[:INITIALS] for form in forms for opening in (form, f"[{form}", f"【{form}"))


@lru_cache(maxsize=4096)
def has_class(names: str, key: str) -> bool:
    return bool(_class_pattern(key).search(names.lower()))


@cache
def _class_pattern(key: str) -> re.Pattern[str]:
    return re.compile(any_of(key).replace(r"\-", "[-_]{1,2}"))

"""The language of a text, from its script and its most frequent words."""

import re
from functools import cache, lru_cache
from typing import Final

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.scripts import (
    ARABIC_RANGE,
    HAN_RANGE,
    HANGUL_RANGE,
    KANA_RANGE,
    THAI_RANGE,
    LazyPattern,
)
from scrapy_webextract.core.text.words import table

# The first language of each script is the guess, unless frequent words speak for another.
_SCRIPTS: Final = (
    (LazyPattern(f"[{KANA_RANGE}]"), ("ja",)),
    (LazyPattern(f"[{HANGUL_RANGE}]"), ("ko",)),
    (LazyPattern(f"[{HAN_RANGE}]"), ("zh", "ja")),
    (LazyPattern("[\u0400-\u04ff]"), ("ru", "uk", "bg", "sr", "be", "mk", "kk", "mn")),
    (LazyPattern("[پچژگکی]"), ("fa", "ur", "ps")),
    (LazyPattern(f"[{ARABIC_RANGE}]"), ("ar", "fa", "ur")),
    (LazyPattern("[\u0370-\u03ff](?=[\u0370-\u03ff])"), ("el",)),  # a single letter is a symbol
    (LazyPattern(f"[{THAI_RANGE}]"), ("th",)),
    (LazyPattern("[\u0590-\u05ff]"), ("he", "yi")),
    (LazyPattern("[\u0900-\u097f]"), ("hi", "mr", "ne")),
)
_OTHER_SCRIPT: Final = re.compile("[^\x00-\u036f\u1e00-\u303f]")
_UKRAINIAN: Final = re.compile("[іїєґІЇЄҐ]")
_LEAST_SHARE_OF_SCRIPT: Final = 0.08
_LEAST_SHARE_OF_BEST: Final = 0.6
_SAMPLE: Final = 600  # characters


@lru_cache(maxsize=64)
def guess_language(text: str) -> str | None:
    possible = possible_languages(text, 1)
    return possible[0] if possible else None


def possible_languages(text: str, least_words: int = 3) -> tuple[str, ...]:
    """Likeliest first. Text in the Latin script needs `least_words` different frequent words of a language."""
    text = text[:_SAMPLE]
    languages_of = _languages_by_word()
    counts: dict[str, int] = {}
    for word in languages_of.keys() & tokens(text):
        for language in languages_of[word]:
            counts[language] = counts.get(language, 0) + 1
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        if _UKRAINIAN.search(text):  # a title may have no frequent word
            counts["uk"] = counts.get("uk", 0) + 1
        for script, languages in _SCRIPTS:
            if len(script().findall(text)) > _LEAST_SHARE_OF_SCRIPT * len(text):
                return tuple(sorted(languages, key=lambda name: -counts.get(name, 0)))
    best = max(counts.values(), default=0)
    if best < max(least_words, 1):
        return ()
    close = [name for name in table("languages") if counts.get(name, 0) > _LEAST_SHARE_OF_BEST * best]
    return tuple(sorted(close, key=lambda name: -counts[name]))


def is_frequent(word: str) -> bool:
    """In any language."""
    return word in _languages_by_word()


@cache
def known_languages() -> frozenset[str]:
    """Those that `possible_languages` can name. A page that declares another cannot be contradicted."""
    return frozenset([*table("languages"), *[language for _, languages in _SCRIPTS for language in languages]])


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages_of: dict[str, list[str]] = {}
    for language, frequent in table("languages").items():
        for word in tokens(" ".join(frequent)):
            languages_of.setdefault(word, []).append(language)
    return languages_of

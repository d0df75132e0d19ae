"""Dates as people write them, found in text and kept at their own precision."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

# Tried after the page's own language, since templates often print dates in another.
_OTHER_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "ru")
_YEAR = r"(?:1[6-9]|20)\d\d"
_DAY = r"(\d\d?)(?:st|nd|rd|th|er|[º°.])?"
_WORD = r"([^\W\d_]{3,12})"
_ANCHOR = re.compile(rf"(?<!\d)(?:{_YEAR}(?!\d)|\d\d?([./-])\d\d?\1\d\d(?![\d./-]))|令和\s?(\d\d?|元)(?=\s?年)")
_NUMBERS_AFTER = re.compile(r"\s?([-/.年년])\s?(\d\d?)(?!\d)(?:\s?([-/.月월])(?:\s?(\d\d?)(?:(?!\d)|(?=\d\d:)))?)?")
_WORDS_AFTER = re.compile(rf"[,.]?[\s/-]{_WORD}\.?(?:[\s/-](\d\d?)(?![\d:]\d*\(|\d))?")
_NUMBERS_BEFORE = re.compile(r"(?<![\d.])(?:(\d\d?)\s?([./-])\s?)?(\d\d?)\s?([./-])\s?$")
_MONTH_DAY_BEFORE = re.compile(rf"{_WORD}\.?[\s/-]?{_DAY}(?:\s?[-–]\s?\d\d?)?(?:\s?,\s?|[\s/-])$")
_DAY_MONTH_BEFORE = re.compile(rf"(?:(?<!\d){_DAY}[\s/-]?(?:de |of )?)?{_WORD}\.?\s?[,/-]?\s?(?:del? )?$")
_NUMBERED = re.compile(r"\b(?:vol|volume|issue|no|number)\.?:?\s?$", re.I)
_IN_A_NUMBER = re.compile(r"[-–]\d|[./]\w")
_COMPACT = re.compile(rf"({_YEAR})(\d\d)(\d\d)(?:$|T|\d{{4,6}}$)")
_WINDOW = 32
_REIWA = 2018  # the year before the first of Japan's current era

MAY_HOLD_DATE = _ANCHOR.search


class Found(NamedTuple):
    value: str  # ISO 8601
    start: int
    end: int
    swapped: str | None = None  # the value if day and month are the other way round
    is_contrary: bool = False  # day and month stand in the order that the language does not use


class DateReader:
    """Reads dates for pages of one language and region."""

    def __init__(self, language: str | None, region: str | None) -> None:
        self._languages = tuple(dict.fromkeys((language or "en", *_OTHER_LANGUAGES)))
        self._region = region

    def find(self, text: str) -> Iterator[Found]:
        done = 0
        for anchor in _ANCHOR.finditer(text):
            if anchor.start() >= done and (found := self._around(anchor, text, done)):
                done = found.end
                yield found

    def read(self, value: str) -> Found | None:
        """A value that is meant to be a date and nothing else."""
        if compact := _COMPACT.match(value):
            value = "-".join(compact.groups())
        found = next(self.find(value[:80]), None)
        return None if found is None or found.value.startswith(("1970-01-01", "1969-12-31")) else found

    def _around(self, anchor: re.Match[str], text: str, floor: int) -> Found | None:
        start, end = anchor.span()
        if anchor[1]:
            first, second, short_year = map(int, anchor[0].split(anchor[1]))
            century = 2000 if short_year <= date.today().year % 100 + 1 else 1900
            return self._numeric(century + short_year, first, second, anchor[1], start, end)
        year = _REIWA + int(anchor[2].replace("元", "1")) if anchor[2] else int(anchor[0])
        after = _NUMBERS_AFTER.match(text, end)
        if after and after[4] and (value := _iso(year, int(after[2]), int(after[4]))):
            return Found(value, start, after.end())
        left = max(floor, start - _WINDOW)
        numbers = _NUMBERS_BEFORE.search(text, max(left, start - 11), start)
        if numbers and numbers[1] and numbers[2] == numbers[4]:
            return self._numeric(year, int(numbers[1]), int(numbers[3]), numbers[2], numbers.start(), end)
        if (words := _MONTH_DAY_BEFORE.search(text, left, start)) and (month := self._month(words[1])):
            return _found(_iso(year, month, int(words[2])), words.start(), end)
        if (words := _DAY_MONTH_BEFORE.search(text, left, start)) and (month := self._month(words[2])):
            if _NUMBERED.search(text, left, words.start()):  # "Issue 12 May 2019" names no day
                return _found(_iso(year, month), words.start(2), end)
            return _found(_iso(year, month, int(words[1] or 0)) or _iso(year, month), words.start(), end)
        if (words := _WORDS_AFTER.match(text, end)) and words[1].istitle() and (month := self._month(words[1])):
            return _found(_iso(year, month, int(words[2] or 0)) or _iso(year, month), start, words.end())
        is_month = after and (
            after[1] in "年년" or not text[after.end() :].strip() or (after[1] != "." and len(after[2]) == 2)
        )
        if after and is_month and (value := _iso(year, int(after[2]))):
            return Found(value, start, after.end())
        if numbers and numbers[4] != "-" and len(numbers[3]) == 2 and (value := _iso(year, int(numbers[3]))):
            return Found(value, numbers.start(3), end)
        in_range = text[start - 1 : start] in ("-", "–") or _IN_A_NUMBER.match(text, end)
        return None if in_range else _found(_iso(year), start, end)

    def _numeric(self, year: int, first: int, second: int, mark: str, start: int, end: int) -> Found | None:
        readings = [_iso(year, second, first), _iso(year, first, second)] if first and second else []
        if mark != "." and _writes_month_first(self._languages[0], self._region):
            readings.reverse()
        values = list(dict.fromkeys(filter(None, readings)))
        return Found(values[0], start, end, values[1] if values[1:] else None, not readings[0]) if values else None

    def _month(self, word: str) -> int | None:
        word = word.lower()
        for language in self._languages:
            if month := _months(language).get(word):
                return month
        return None


def _found(value: str | None, start: int, end: int) -> Found | None:
    return Found(value, start, end) if value else None


def _iso(year: int, month: int | None = None, day: int = 0) -> str | None:
    try:
        written = date(year, 1 if month is None else month, day or 1).isoformat()
    except ValueError:
        return None
    return None if year > date.today().year + 1 else written[: 4 if month is None else 10 if day else 7]


@cache
def _locale(language: str, region: str | None = None) -> Locale:
    try:
        return Locale(language, region)
    except (UnknownLocaleError, ValueError):
        return _locale(language) if region else Locale("en")


@cache
def _months(language: str) -> dict[str, int]:
    months = {}
    for forms in _locale(language).months.values():
        for width in ("wide", "abbreviated"):
            for number, name in forms[width].items():
                word = name.lower().rstrip(".").split()[-1]
                months[word] = number
                if width == "wide":
                    months.setdefault(word[:3], number)
                    months.setdefault(word[:4], number)
    return months


@cache
def _writes_month_first(language: str, region: str | None) -> bool:
    pattern = _locale(language, region).date_formats["short"].pattern
    return bool(pattern.find("M") < pattern.find("d"))

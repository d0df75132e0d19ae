"""Dates as people write them, found in text and kept at their own precision."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import Final, NamedTuple

from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.calendars import MAY_HOLD_OTHER_DATE, iso, numbered, other_dates, western_digits
from scrapy_webextract.core.text.scripts import LazyPattern
from scrapy_webextract.core.text.words import table, words

# Templates often print dates in another language than the page's. In these, abbreviations count too.
_COMMON_LANGUAGES: Final = ("en", "de", "fr", "es", "pt", "it", "ru")
_YEAR_FIRST_LANGUAGES: Final = ("hu", "lt")
_EAST_ASIAN: Final = ("zh", "ja", "ko")
_MONTH_FIRST_REGIONS: Final = (None, "US", "CA", "PH", "PR", "CN", "JP", "KR", "TW")  # of English

_DAY: Final = r"(\d\d?)(?:st|nd|rd|th|er|[º°.])?"
_WORD: Final = r"((?:كانون |تشرين )?[^\W\d_]{2,13})"
_OF: Final = r"(?:de |of |d['’])?"
_TO: Final = r"(?: ?[-–—/&]{1,2} ?| (?:to|and|bis|und|au|et|al?|y|e) )"
# Opening with a digit lets the search skip all else.
_ANCHOR: Final = re.compile(
    r"[0-9](?<![0-9]{2})(?:(?:(?<=1)[6-9]|(?<=2)0)[0-9]{2}(?![0-9])|[0-9]?([./-])(?:[0-9]{1,2}|[A-Z][a-z]{2})\1[0-9]{2}(?![0-9./-]))"
)
_NUMBERS_AFTER: Final = LazyPattern(
    r"\s?([-/.年년])\s?(\d\d?)(?!\d)(?:\s?([-/.月월])(?:\s?(\d\d?)(?:(?!\d)|(?=\d\d:|\d{4}-)))?)?"
)
_WORDS_AFTER: Final = LazyPattern(
    rf"(?: m)?[,.]?[\s/-]{_WORD}(?![^\W\d]|\.?,? \d{{4}})\.?(?: mėn\.)?(?:[\s/-](\d\d?)(?![\d:]\d*\(|\d))?"
)
_NUMBERS_BEFORE: Final = LazyPattern(r"(?<!\d)(?<!\d\.)(?:(\d\d?)\s?([./-])\s?)?(\d\d?)\s?([./-])\s?$")
_MONTH_DAY_BEFORE: Final = LazyPattern(rf"{_WORD}\.?[\s/-]?{_DAY}(?:{_TO}{_DAY})?(?:\s?[,،]\s?|[\s/-])$")
_DAY_MONTH_BEFORE: Final = LazyPattern(rf"(?:(?<!\d){_DAY}[\s/-]?{_OF})?{_WORD}\.?\s?[,،/-]?\s?(?:del? )?$")
_VIETNAMESE_BEFORE: Final = LazyPattern(r"(?i)(?:(?<!\d)(\d\d?) )?th(?:áng|g) (\d\d?)(?: (\d\d?))?(?: năm |, ?| |/)$")
# What opens a range, before the date that ends it: "10-", "30 July - ", "July 30 to " or "Jan/".
_RANGE_BEFORE: Final = LazyPattern(rf"(?<![\w:.,/–-])(?:{_DAY}(?: ?{_OF}{_WORD}\.?)?|{_WORD}\.?(?: {_DAY})?){_TO}$")
# As Java and C print a moment: "Sun Aug 01 00:00:00 EDT 2021".
_CLOCK_BEFORE: Final = LazyPattern(r"([A-Z][a-z]{2}) {1,2}(\d\d?) \d\d:\d\d(?::\d\d)? (?:[A-Z]{2,5} |[+-]\d{4} )?$")
_WORD_BEFORE: Final = LazyPattern(rf"{_WORD},? (?:de )?$")
_IN_A_NUMBER: Final = LazyPattern(r"[-–]\d|/\w|\.(?![A-ZÀ-Þ][a-zß-ÿ]{3})\w")  # but a sentence may lack its space
_NUMBER_SIGN: Final = LazyPattern(r"(?:\b[Nn]o\.|#|\bID:?|编号：) ?$")
_DASH_AFTER_NUMBER: Final = LazyPattern(r"(?<![A-Z])[-–]$")  # and not after a meeting's initials
_NEXT_YEAR: Final = LazyPattern(r"[-–/](\d{4}|\d\d)(?![\d./-]\d|\d)")
_COMPACT: Final = LazyPattern(r"((?:1[6-9]|20)\d\d)(\d\d)(\d\d)(?:$|T|\d{4,6}$)")
_LETTERS: Final = re.compile(r"[^\W\d]{2}")
_NEAR: Final = 14  # characters from the name of a month to its year
_WINDOW: Final = 32  # characters
_LONGEST_MEETING: Final = 14  # days
_LONGEST_ISSUE: Final = 6  # months


class Found(NamedTuple):
    value: str  # ISO 8601
    start: int
    end: int
    swapped: str | None = None  # the value if day and month are the other way round
    is_contrary: bool = False  # day and month stand in the order that the language does not use


def MAY_HOLD_DATE(text: str) -> re.Match[str] | None:
    """A quick test that a text with a date passes."""
    return _ANCHOR.search(text) or (None if text.isascii() else MAY_HOLD_OTHER_DATE().search(text))


class DateReader:
    """Reads dates for pages of one language and region. A range gives its first day or month, a season its year."""

    def __init__(self, language: str | None, region: str | None) -> None:
        self._language = language or "en"
        is_american = self._language == "en" and region in _MONTH_FIRST_REGIONS
        self._is_month_first = is_american or language in _EAST_ASIAN

    def find(self, text: str) -> Iterator[Found]:
        if not text.isascii():
            text = western_digits(text)
        done = 0
        for start, end, value in other_dates(text, self._language):
            yield from self._gregorian(text, done, start)
            yield Found(value, start, end)
            done = end
        yield from self._gregorian(text, done, len(text))

    def read(self, value: str) -> Found | None:
        """A value that is meant to be a date and nothing else."""
        if value[:8].isdigit() and (compact := _COMPACT().match(value)):
            value = f"{compact[1]}-{compact[2]}-{compact[3]}"
        for found in self.find(value[:80]):
            return None if found.value in ("1970-01-01", "1969-12-31") else found
        return None

    def _gregorian(self, text: str, start: int, end: int) -> list[Found]:
        dates = []
        for anchor in _ANCHOR.finditer(text, start, end):
            if anchor.start() >= start and (found := self._around(anchor, text, start)):
                start = found.end
                dates.append(found)
        return dates

    def _around(self, anchor: re.Match[str], text: str, floor: int) -> Found | None:
        start, end = anchor.span()
        if mark := anchor[1]:
            first, second, short_year = anchor[0].split(mark)
            year = int(short_year) + (2000 if int(short_year) <= date.today().year % 100 + 1 else 1900)
            if second.isalpha():  # "03-May-21"
                return _found(iso(year, month, int(first)), start, end) if (month := self._month(second)) else None
            return self._numeric(year, int(first), int(second), mark, start, end)
        year, left = int(anchor[0]), max(floor, start - _WINDOW)
        after = _NUMBERS_AFTER().match(text, end)
        if after and after[4] and (value := iso(year, int(after[2]), int(after[4]))):
            return Found(value, start, after.end())
        before = _NUMBERS_BEFORE().search(text, max(left, start - 11), start)
        if before and before[1] and before[2] == before[4]:
            found = self._numeric(year, int(before[1]), int(before[3]), before[2], before.start(), end)
            return self._from_start_of_range(found, text, floor) if found and before[2] == "." else found
        timed = _CLOCK_BEFORE().search(text, left, start) if text.find(":", left, start) > 0 else None
        if timed and (month := self._month(timed[1])):
            return _found(iso(year, month, int(timed[2])), timed.start(), end)
        is_after_word = start - left > 2 and _LETTERS.search(text, max(left, start - _NEAR), start)
        if is_after_word and (found := self._with_month_before(year, text, left, start, end)):
            return self._from_start_of_range(found, text, floor)
        if found := self._with_month_after(year, text, start, end):
            return found
        if after and _is_month(after, text, self._language) and (value := iso(year, int(after[2]))):
            return Found(value, start, after.end())
        if before and _is_month_before(before, text, end) and (value := iso(year, int(before[3]))):
            return Found(value, before.start(3), end)
        if (word := _WORD_BEFORE().search(text, left, start)) and word[1].lower() in words("dates", "seasons"):
            return _found(iso(year), word.start(), end)
        if (span := _NEXT_YEAR().match(text, end)) and str(year + 1).endswith(span[1]):  # a volume of two years
            return _found(iso(year), start, span.end())
        is_in_range = _DASH_AFTER_NUMBER().search(text, max(start - 2, 0), start) or _IN_A_NUMBER().match(text, end)
        return (
            None
            if is_in_range or _NUMBER_SIGN().search(text, max(start - 5, 0), start)
            else _found(iso(year), start, end)
        )

    def _numeric(self, year: int, first: int, second: int, mark: str, start: int, end: int) -> Found | None:
        if not (first and second):
            return None
        usual, contrary = iso(year, second, first), iso(year, first, second)
        if mark != "." and self._is_month_first:
            usual, contrary = contrary, usual
        if usual:
            may_be_swapped = contrary != usual and (mark != "." or self._is_month_first)
            return Found(usual, start, end, contrary if may_be_swapped else None)
        return Found(contrary, start, end, None, True) if contrary else None

    def _with_month_before(self, year: int, text: str, left: int, start: int, end: int) -> Found | None:
        if self._language == "vi" and (named := _VIETNAMESE_BEFORE().search(text, left, start)):
            return _found(iso(year, int(named[2]), int(named[1] or named[3] or 0)), named.start(), end)
        if (named := _MONTH_DAY_BEFORE().search(text, left, start)) and (month := self._month(named[1])):
            return _found(iso(year, month, int(named[2])), named.start(), end)
        if (named := _DAY_MONTH_BEFORE().search(text, left, start)) and (
            month := self._month(named[2], bool(named[1]))
        ):
            if not named[1] or _follows_numbering(text, named.start()):  # "Issue 12 May 2019" names no day
                return _found(iso(year, month), named.start(2), end)
            return _found(iso(year, month, int(named[1])) or iso(year, month), named.start(), end)
        return None

    def _with_month_after(self, year: int, text: str, start: int, end: int) -> Found | None:
        named = _WORDS_AFTER().match(text, end)
        if named and (named[1].istitle() or self._language in _YEAR_FIRST_LANGUAGES):
            month = self._month(named[1])
            return (
                _found(iso(year, month, int(named[2] or 0)) or iso(year, month), start, named.end()) if month else None
            )
        return None

    def _from_start_of_range(self, last: Found, text: str, floor: int) -> Found:
        left = max(floor, last.start - _WINDOW)
        opening = _RANGE_BEFORE().search(text, left, last.start)
        if not opening:
            return last
        year, last_month, last_day = [int(part) for part in f"{last.value}-0".split("-")[:3]]
        name, day = opening[2] or opening[3], int(opening[1] or opening[4] or 0)
        month, start = self._month(name) if name else last_month, opening.start()
        if opening[4] and not month:  # the word is no part of it, as in "held 10-14 July"
            month, start = last_month, opening.start(4)
        if opening[1] and not last_day:
            day, start = 0, opening.start(2)
        if not month or start < 0 or bool(day) != bool(last_day) or (day and _follows_numbering(text, start)):
            return last
        months = (last_month - month) % 12
        is_range = 0 < 31 * months + last_day - day <= _LONGEST_MEETING if day else months <= _LONGEST_ISSUE
        value = iso(year - (month > last_month), month, day) if is_range else None
        return Found(value, start, last.end) if value else last

    def _month(self, word: str, has_day: bool = False) -> int:
        """0 for any other word. A rarer language's month may be a name in the page's, so it needs a day."""
        key = word.lower() if word.isascii() else squeezed(word)
        month = _months(self._language).get(key, 0)
        if not month and (has_day or not key.isascii()) and len(key) > 3:
            return _months_of_all_languages().get(key, 0)
        return month


def _found(value: str | None, start: int, end: int) -> Found | None:
    return Found(value, start, end) if value else None


def _follows_numbering(text: str, start: int) -> bool:
    before = text[max(start - _WINDOW, 0) : start].lower().rstrip(": ").rpartition(" ")[2].lstrip("(")
    labels = [words("citation", key) for key in ("volume", "issue", "pages")]
    return any(before in listed or before.rstrip(".") in listed for listed in labels)


def _is_month_before(before: re.Match[str], text: str, end: int) -> bool:
    """ "6-2025" is a month only where it is all that the text says: elsewhere it is part of a number or a range."""
    return (before[4] != "-" and len(before[3]) == 2) or (
        before[4] == "-" and before.start(3) == 0 and end == len(text)
    )


def _is_month(after: re.Match[str], text: str, language: str) -> bool:
    """Whether the number after a year is its month, and not a volume or a decimal."""
    if text[after.end() : after.end() + 2].lstrip().startswith(("期", "号", "호")):  # an issue's number
        return False
    ends_text = len(text) - after.end() < _WINDOW and not text[after.end() :].strip(" )）")
    is_usual = len(after[2]) == 2 and (after[1] != "." or language in _EAST_ASIAN)
    return after[1] in "年년" or ends_text or is_usual


@cache
def _months(language: str) -> dict[str, int]:
    listed = table("months")
    months: dict[str, int] = {}
    for names in [listed.get(language) or _unlisted_months(language), *[listed[name] for name in _COMMON_LANGUAGES]]:
        forms = numbered(names)
        months = {form[:length]: number for form, number in forms.items() for length in (3, 4)} | forms | months
    return months


@cache
def _months_of_all_languages() -> dict[str, int]:
    """Without those that differ between languages: listopad is November in Prague and October in Zagreb."""
    months: dict[str, int] = {}
    for names in table("months").values():
        for form, number in numbered(names).items():
            months[form] = number if months.get(form, number) == number else 0
    return months


def _unlisted_months(language: str) -> tuple[str, ...]:
    if language in ("zh", "ja", "ko", "vi"):  # which number their months
        return ()
    from babel import Locale, UnknownLocaleError  # takes longer to load than most pages to read

    try:
        contexts = Locale(language).months.values()
    except (UnknownLocaleError, ValueError):
        return ()
    widths = [forms[width] for forms in contexts for width in ("wide", "abbreviated")]
    return tuple([" ".join([names[month].split()[-1] for names in widths]) for month in range(1, 13)])

"""Dates in other calendars than the Gregorian, and in other numerals than 0 to 9."""

import re
import unicodedata
from datetime import date, timedelta
from functools import cache
from typing import Final

from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.scripts import ARABIC_RANGE, THAI_RANGE, LazyPattern
from scrapy_webextract.core.text.words import table

Span = tuple[int, int, str]  # start, end and the date in ISO 8601

_OTHER_DIGIT: Final = re.compile("[٠-٩۰-۹๐-๙０-９\u200e\u200f]")
_THAI: Final = re.compile(f"[{THAI_RANGE}]")
_ARABIC: Final = re.compile(f"[{ARABIC_RANGE}]")
# The year before the first of each era of Japan, with its initial, and of the Republic of China.
_ERAS: Final = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911}
_ERA_INITIALS: Final = {"S": 1925, "H": 1988, "R": 2018}
_BUDDHIST_ERA: Final = -543
_HAN_DIGITS: Final = str.maketrans("〇○零ＯO元一二三四五六七八九", "000001123456789")
_HAN_NUMBER: Final = "[0-9〇○零ＯO元一二三四五六七八九十百廿卅]"
_HAN_DATE: Final = LazyPattern(
    rf"(?:中[華华])?({'|'.join(_ERAS)})? ?(?<![0-9])({_HAN_NUMBER}{{1,5}}) ?年"
    rf"(?: ?({_HAN_NUMBER}{{1,2}}) ?月(?: ?({_HAN_NUMBER}{{1,3}}) ?[日号])?)?"
)
_YEAR_FIRST: Final = LazyPattern(
    r"(?<![\w./-])([SHR]?)([0-9]{1,4}) ?([./-]) ?([0-9]{1,2}) ?\3 ?([0-9]{1,2})(?![./-]?[0-9])"
)
_YEAR_LAST: Final = LazyPattern(r"(?<![0-9./-])([0-9]{1,2}) ?([./-]) ?([0-9]{1,2}) ?\2 ?([12][345][0-9]{2})(?![0-9])")
_HIJRI_YEAR: Final = LazyPattern(r"(?<![0-9/-])1[34][0-9]{2}(?![0-9/]|-[0-9])( ?(?:هـ|ه\b))?")
_HIJRI_BEFORE: Final = LazyPattern(
    r"(?:(?<![0-9])(?<!شماره )([0-9]{1,2}) )?([^\W\d]+)(?: ([^\W\d]+))?(?:\W?ماه)?[،,]? (?:سال )?$"
)
_THAI_DATE: Final = LazyPattern(
    r"(?:(?<![0-9])(?<!ฉบับที่ )([0-9]{1,2})(?: ?[-–] ?[0-9]{1,2})? ?)?(?:(MONTHS)\.?(?: ?[-–] ?(?:MONTHS)\.?)? ?)?"
    r"([พค]\. ?ศ\. ?)?(?<![0-9-])((?:19|2[045])[0-9]{2})(?![0-9]|[./-][0-9])".replace(
        "MONTHS", "|".join(map(re.escape, " ".join(table("months")["th"]).split()))
    )
)
_MIDDLE_MONTH: Final = 6
_MIDDLE_DAY: Final = 15
_WINDOW: Final = 32  # characters

# Opening with one class of characters lets the search skip all else.
MAY_HOLD_OTHER_DATE: Final = LazyPattern(
    r"[0-9٠-٩۰-۹๐-๙０-９年](?:"
    r"(?<![0-9年])\d{3}"  # a year in other digits
    r"|\d{0,3}([./-])\d\d?\1\d"  # three numbers
    r"|(?<=[\u0600-\u06ff] 1)[34]\d\d|(?<=[\u0e00-\u0e7f.][ (]2)[45]\d\d"  # a Hijri or Buddhist year after a word
    r"|(?<=年)(?:\w{1,2}月|(?<=[成和治正國国]..)|(?<=[成和治正國国〇○]...)|(?<=[和國国]....)))"  # a month or an era
)
_FIRST_YEAR_OF_RUN: Final = date.today().year  # asking the clock is slow


def western_digits(text: str) -> str:
    """Keeps the length: a mark of writing direction becomes a space."""
    return _OTHER_DIGIT.sub(lambda found: str(unicodedata.digit(found[0], " ")), text)


def iso(year: int, month: int | None = None, day: int = 0) -> str | None:
    """As precise as its parts. None for a date that does not exist, or lies years ahead."""
    try:
        written = date(year, 1 if month is None else month, day or 1).isoformat()
    except ValueError:
        return None
    is_ahead = year > _FIRST_YEAR_OF_RUN and year > date.today().year + 1
    return None if is_ahead else written[: 4 if month is None else 10 if day else 7]


def other_dates(text: str, language: str) -> list[Span]:
    """In the order of the text, which has western digits. A number alone is read in the calendar of the language."""
    has_own_calendar = language in ("ar", "fa", "ja", "th", "zh")
    if text.isascii() and not has_own_calendar:
        return []
    spans = _numeric_dates(text, language) if has_own_calendar else []
    if "年" in text:
        spans += _han_dates(text, language)
    if _THAI.search(text):
        spans += _thai_dates(text, language)
    if language == "fa" or _ARABIC.search(text):
        spans += _hijri_dates(text, language)
    apart: list[Span] = []
    for span in sorted(spans):
        if not apart or span[0] >= apart[-1][1]:
            apart.append(span)
    return apart


def _numeric_dates(text: str, language: str) -> list[Span]:
    written = [(found, found[1], found[2], found[4], found[5]) for found in _YEAR_FIRST().finditer(text)]
    written += [(found, "", found[4], found[3], found[1]) for found in _YEAR_LAST().finditer(text)]
    spans = []
    for found, initial, year, month, day in written:
        if value := _in_calendar_of(language, initial, int(year), int(month), int(day)):
            spans.append((found.start(), found.end(), value))
    return spans


def _in_calendar_of(language: str, era_initial: str, year: int, month: int, day: int) -> str | None:
    if era_initial:
        return iso(_ERA_INITIALS[era_initial] + year, month, day) if language == "ja" else None
    if language == "zh" and 100 <= year < 200:
        return iso(_ERAS["民國"] + year, month, day)
    if language == "th" and year >= 2400:
        return iso(_BUDDHIST_ERA + year, month, day)
    return _from_hijri(year, month, day, language == "fa") if language in ("ar", "fa") else None


def _han_dates(text: str, language: str) -> list[Span]:
    spans = []
    for found in _HAN_DATE().finditer(text):
        era, year, month, day = found[1], _han_number(found[2]), _han_number(found[3]), _han_number(found[4])
        if era:
            year += _ERAS[era]
        elif language == "zh" and month and 100 <= year < 200:
            year += _ERAS["民國"]
        elif found[2].isascii() and (found[3] or "").isascii():
            continue
        if year > _ERAS["明治"] and (value := iso(year, month or None, day)):
            spans.append((found.end() - len(found[0].lstrip()), found.end(), value))
    return spans


def _han_number(written: str | None) -> int:
    """Digit by digit, as in 二〇二三, or with tens and hundreds, as in 二十三."""
    total = digits = 0
    for char in (written or "").replace("廿", "二十").replace("卅", "三十").translate(_HAN_DIGITS):
        if char in "十百":
            total, digits = total + (digits or 1) * (10 if char == "十" else 100), 0
        else:
            digits = digits * 10 + int(char)
    return total + digits


def _thai_dates(text: str, language: str) -> list[Span]:
    spans = []
    for found in _THAI_DATE().finditer(text):
        month, year = numbered(table("months")["th"]).get(squeezed(found[2] or "")), int(found[4])
        is_buddhist = year >= 2400 and bool(month or found[3] or language == "th")
        if month and (value := iso(year + is_buddhist * _BUDDHIST_ERA, month, int(found[1] or 0))):
            spans.append((found.start(), found.end(), value))
        elif is_buddhist and (value := iso(year + _BUDDHIST_ERA)):
            spans.append((found.start(4), found.end(), value))
    return spans


def _hijri_dates(text: str, language: str) -> list[Span]:
    spans = []
    for found in _HIJRI_YEAR().finditer(text):
        year, start, value = int(found[0][:4]), found.start(), None
        if before := _HIJRI_BEFORE().search(text, max(start - _WINDOW, 0), start):
            start, value = _named_hijri_date(before, year)
        if not value and (language == "fa" or found[1]):
            start, value = found.start(), _from_hijri(year, 0, 0, language == "fa")
        if value:
            spans.append((start, found.end(), value))
    return spans


def _named_hijri_date(before: re.Match[str], year: int) -> tuple[int, str | None]:
    """The name of a month or season has one word or two."""
    lists, first, second = table("dates"), squeezed(before[2]), squeezed(before[3] or "")
    readings = [(before.start(), first + second.removesuffix("ماه"), int(before[1] or 0))]
    if second:
        readings.append((before.start(3), second, 0))
    for start, name, day in readings:
        for calendar in ("solar", "lunar"):
            if month := numbered(lists[f"{calendar}_hijri_months"]).get(name.removesuffix("ماه")):
                return start, _from_hijri(year, month, day, calendar == "solar")
        if season := numbered(lists["solar_hijri_seasons"]).get(name):
            return start, (_from_hijri(year, 3 * season - 1, 0, True) or "")[:4]
    return before.end(), None


def _from_hijri(year: int, month: int, day: int, is_solar: bool) -> str | None:
    """A year or a month is given as the Gregorian one in which most of it lies."""
    if not (1300 <= year < 1500 and month <= 12 and day <= 31):
        return None
    try:
        middle = (_from_solar if is_solar else _from_lunar)(year, month or _MIDDLE_MONTH, day or _MIDDLE_DAY)
    except (ValueError, OverflowError):
        return None
    return iso(middle.year, middle.month if month else None, middle.day if day else 0)


def _from_solar(year: int, month: int, day: int) -> date:
    """Eight years in 33 are leap years. Six months of 31 days come first, then those of 30."""
    leap_days = (8 * year + 21) // 33 - (8 * 1400 + 21) // 33
    days = 365 * (year - 1400) + leap_days + 30 * (month - 1) + min(month - 1, 6) + day - 1
    return date(2021, 3, 21) + timedelta(days)  # from the first day of 1400


def _from_lunar(year: int, month: int, day: int) -> date:
    from hijridate import Hijri  # few pages need its tables

    return Hijri(year, month, day).to_gregorian()


@cache
def numbered(names: tuple[str, ...]) -> dict[str, int]:
    """Each form of each month or season, squeezed, with its number."""
    return {squeezed(form): number for number, forms in enumerate(names, 1) for form in forms.split()}

"""Days as a site writes them."""

from datetime import date

from babel.dates import format_date, format_skeleton, get_date_format

YEAR, MONTH, DAY = 4, 7, 10  # the lengths of ISO dates
_NOWRUZ = (1349, date(1970, 3, 21))
_PERSIAN_MONTHS = (
    "فروردین",
    "اردیبهشت",
    "خرداد",
    "تیر",
    "مرداد",
    "شهریور",
    "مهر",
    "آبان",
    "آذر",
    "دی",
    "بهمن",
    "اسفند",
)


def written_date(day: date, precision: int, style: str, locale: str) -> str:
    """The style is `iso`, `solar`, one of Babel's names, or a pattern for a whole date."""
    if precision == YEAR or style == "iso":
        return day.isoformat()[:precision]
    if precision == MONTH:
        return format_skeleton(
            "yMMM" if "MMM" in style.split("-") or style == "medium" else "yMMMM", day, locale=locale
        )
    if style == "solar" or (locale.startswith("fa") and style in ("long", "short", "medium")):
        year, month, number = solar_hijri(day)
        return f"{number} {_PERSIAN_MONTHS[month - 1]} {year}" if style == "long" else f"{year}/{month:02}/{number:02}"
    if style == "short":
        style = get_date_format("short", locale).pattern.replace("yy", "y")
    return format_date(day, style, locale)


def solar_hijri(day: date) -> tuple[int, int, int]:
    """By the 33-year cycle, which is exact for these centuries."""
    year, days = _NOWRUZ[0], (day - _NOWRUZ[1]).days
    while days >= (length := 365 + ((25 * year + 11) % 33 < 8)):
        year, days = year + 1, days - length
    month, number = divmod(days, 31) if days < 6 * 31 else divmod(days - 6, 30)
    return year, month + 1, number + 1

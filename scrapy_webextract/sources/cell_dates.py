"""Dates as a spreadsheet writes them into a CSV file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta

_TIME = re.compile(r"[T ][0-9]{1,2}:[0-9:.Z+-]+(?: ?[AP]M)?$", re.IGNORECASE)
_BETWEEN_PARTS = re.compile(r"[-/., 年月日]+")
_PLAIN_FORMS = (
    *("%Y", "%Y %m", "%Y %m %d", "%m %Y"),
    *(form.replace("M", month) for month in ("%b", "%B") for form in ("M %Y", "M %y", "%d M %Y", "%d M %y", "M %d %Y")),
)
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_SERIAL = re.compile("[1-5][0-9]{4}")  # the days since Excel's day 0
_DAY_ZERO = date(1899, 12, 30)
# What a spreadsheet makes of an issue or of pages such as 3-4.
_MANGLED = re.compile(r"[0-9]{1,2}[-. ]+([^\W\d]{3})\.?|([^\W\d]{3})\.?[- ][0-9]{2}|(?:[0-9]{1,4}[-/.]){2}[0-9]{2,4}")


class DateColumn:
    """One spreadsheet writes all its dates alike, so a 25/04/2019 among them settles 03/04/2019."""

    def __init__(self, cells: Iterable[str]) -> None:
        readings = [(_read(cell, _DAY_FIRST), _read(cell, _MONTH_FIRST)) for cell in cells]
        is_day_first = any(by_day and not by_month for by_day, by_month in readings)
        is_month_first = any(by_month and not by_day for by_day, by_month in readings)
        self._orders = (_DAY_FIRST, _MONTH_FIRST)
        if is_day_first != is_month_first:
            self._orders = (_DAY_FIRST, _DAY_FIRST) if is_day_first else (_MONTH_FIRST, _MONTH_FIRST)

    def read(self, cell: str) -> str:
        """ISO 8601, at the cell's own precision. Raises ValueError if it is no date, or could be two."""
        if _SERIAL.fullmatch(cell):
            return (_DAY_ZERO + timedelta(int(cell))).isoformat()
        if found := _read(cell, _PLAIN_FORMS):
            return found
        orders = (_DAY_FIRST,) if "." in cell[:3] else self._orders  # no country puts the month first with dots
        readings = sorted({found for forms in orders if (found := _read(cell, forms))})
        if len(readings) != 1:
            doubt = f", which could be {' or '.join(readings)}" if readings else ""
            raise ValueError(f"date must be written as 2019, 2019-05 or 2019-05-03, not {cell!r}{doubt}")
        return readings[0]


def is_date(cell: str) -> bool:
    """Whether a cell that should hold a number or a range has been turned into a date."""
    if not (found := _MANGLED.fullmatch(cell)):
        return False
    month = found[1] or found[2]
    return bool(_read(month, ("%b",)) if month else _read(cell, (*_PLAIN_FORMS, *_DAY_FIRST, *_MONTH_FIRST)))


def _read(cell: str, forms: Iterable[str]) -> str | None:
    parts = _BETWEEN_PARTS.sub(" ", _TIME.sub("", cell.strip())).strip()
    for form in forms:
        with suppress(ValueError):
            found = datetime.strptime(parts, form).date()
            if "%y" in form and found.year > date.today().year + 1:
                found = found.replace(year=found.year - 100)
            return found.isoformat()[: 10 if "%d" in form else 4 if form == "%Y" else 7]
    return None

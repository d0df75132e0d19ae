"""The cells of an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date
from typing import Any
from zipfile import ZipFile

MAX_UNPACKED_BYTES = 1 << 30
_QUOTED_OR_BRACKETED = re.compile(r'"[^"]*"|\[[^]]*]')


def sheets(content: bytes) -> list[list[list[str]]]:
    """The rows of each visible sheet, as text. Raises ValueError."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [list(_rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Exception as error:  # of the zip, the XML or the workbook's own structure
        raise ValueError(f"it is no usable .xlsx workbook ({error}); save it as CSV or as .xlsx") from error


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs declare wrong ones
    for row in sheet.iter_rows():
        if any(cells := list(map(_text, row))):
            yield cells


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value := cell.value, date):
        # Excel takes a typed 2019-05 for the first of the month, and then shows no day.
        shown = _QUOTED_OR_BRACKETED.sub("", cell.number_format).lower()
        return value.isoformat()[: 10 if "d" in shown else 7 if "m" in shown else 4]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescape(str(value))

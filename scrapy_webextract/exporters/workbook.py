"""An Excel workbook in which to check and correct rows."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from scrapy_webextract.exporters.table import CUT_MARK, flattened

LONGEST_CELL = 32_767  # UTF-16 units; Excel's limit
# What XML cannot hold, and what would read as such a character's escape.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_TEXT_FORMAT = "@"  # also keeps Excel from turning a correction such as 2019-05 or 3-4 into a date
_DOUBTFUL = PatternFill("solid", fgColor="FFF2CC")
_WIDTHS = {"title": 60, "author": 40, "abstract": 60, "body": 60, "url": 40, "doubts": 30, "journal": 30, "doi": 28}
_USUAL_WIDTH = 14


class Sheet:
    """Rows go below those that `earlier`'s first sheet has. The workbook is held in memory until it is saved."""

    def __init__(self, earlier: Path | None = None) -> None:
        self._book = Workbook()
        if earlier:
            with earlier.open("rb") as file:  # by name, openpyxl would insist on the extension
                self._book = load_workbook(file)
        self._sheet = self._book.worksheets[0]
        self.columns = [str(cell.value or "") for cell in self._sheet[1]] if earlier else []
        filled = (number for number, cells in enumerate(self._sheet.values, 1) if any(cells))
        self.length = max(filled, default=0)

    def head(self, columns: Iterable[str]) -> None:
        self.columns = list(columns)
        self._sheet.title, self._sheet.freeze_panes = "Articles", "A2"
        for cell in self._append(self.columns):
            cell.font = Font(bold=True)
            column = self._sheet.column_dimensions[cell.column_letter]
            column.width, column.number_format = _WIDTHS.get(cell.value, _USUAL_WIDTH), _TEXT_FORMAT

    def add(self, values: Sequence[Any], is_doubtful: bool) -> None:
        cells = self._append(values)
        for cell in cells if is_doubtful else ():
            cell.fill = _DOUBTFUL

    def cut_to(self, length: int) -> None:
        self._sheet.delete_rows(length + 1, max(self.length - length, 0))
        self.length = min(self.length, length)

    def packed(self) -> bytes:
        if self.columns:
            self._sheet.auto_filter.ref = f"A1:{get_column_letter(len(self.columns))}{self.length}"
        try:
            self._book.save(file := io.BytesIO())
        except Exception as error:  # openpyxl goes through temporary files, and lxml has its own errors for them
            raise OSError(f"the workbook cannot be put together ({error})") from error
        return file.getvalue()

    def _append(self, values: Sequence[Any]) -> list[Any]:
        self.length += 1
        cells = [self._sheet.cell(self.length, number) for number in range(1, len(values) + 1)]
        for cell, value in zip(cells, map(flattened, values), strict=True):
            if isinstance(value, bool | int | float):
                cell.value = value
                continue
            cell.number_format = _TEXT_FORMAT
            if value not in (None, ""):
                cell.value = _fitted(str(value))
                cell.data_type = "s"  # never a formula or an error
        return cells


def _fitted(text: str) -> str:
    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    if len(units := text.encode("utf-16-le")) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK

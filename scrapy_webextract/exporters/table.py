"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from scrapy_webextract.core.article import Article
from scrapy_webextract.exporters.writer import Row, Writer, json_line

ARTICLE_COLUMNS = tuple(field.name for field in fields(Article))
_LAST_COLUMN = "pdf_file"
SEPARATOR = "; "
CUT_MARK = " […cut for Excel]"  # ends a workbook's cell that could not hold all of its text
# Spreadsheets skip leading space, and those in East Asian locales take the full-width signs too.
_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\ufeff]*+[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


def columns_for(names: Iterable[str]) -> list[str]:
    """A row's own fields, then every field of an article, always in the same order."""
    own = [name for name in names if name not in ARTICLE_COLUMNS]
    return sorted([*own, *ARTICLE_COLUMNS], key=lambda name: name == _LAST_COLUMN)


def flattened(value: Any, separator: str = SEPARATOR) -> Any:
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        # A semicolon inside a name would read as two names.
        return separator.join(part.replace(";", ",") if separator == SEPARATOR else part for part in value)
    return json_line(value) if isinstance(value, list | tuple | Mapping) else value


def cell(value: Any, separator: str = SEPARATOR) -> Any:
    value = flattened(value, separator)
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value


def cell_text(written: str) -> str:
    """Without the apostrophe that `cell` put before it."""
    return written[1:] if written.startswith("'") and _FORMULA.match(written, 1) else written


class CsvWriter(Writer):
    _columns = columns_for(["input"])

    def start(self) -> str:
        return _line(self._columns)

    def row(self, row: Row) -> str:
        return _line(cell(row.get(name)) for name in self._columns)


def _line(cells: Iterable[Any]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue()

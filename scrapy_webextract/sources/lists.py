"""The rows of a list, table, workbook, library or JSON file, as people save them."""

import csv
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from w3lib.encoding import html_to_unicode

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.words import table
from scrapy_webextract.sources.addresses import addresses_within, written_addresses
from scrapy_webextract.sources.json_rows import json_values
from scrapy_webextract.sources.library import BIBTEX_ENTRY, RIS_ENTRY, Work, bibtex_works, ris_works, work_in_row
from scrapy_webextract.sources.packing import copy_unpacked
from scrapy_webextract.sources.workbook import sheets

logger = logging.getLogger(__name__)

_DELIMITERS = "\t,;|"
_HEADER_SEARCH_ROWS = 30
_JSON_START = re.compile(r'\s*+(?:\{|\[\s*+[]{"])')
_COMMENT = re.compile(
    r'\s*+"?(?:#|//)(?![0-9]*+"?[,;\t|].*?[0-9a-z])', re.IGNORECASE
)  # but not a column of row numbers
_FENCED = re.compile(r"\A```\w*\s(.*)```\s*\Z", re.DOTALL)  # as pasted from a chat
_TRAILING_COMMENT = re.compile(r"\s(?:#|//)")
_OLD_DOI_END = re.compile(r";(?=2-[0-9A-Z#](?![\w-]))", re.IGNORECASE)  # as in ...3.0.CO;2-L
_MISTYPED = re.compile(r"[^\s/]*+/\S*|[^\s.]++\.\S+")


def read_rows(path: Path) -> list[dict[str, Any]]:
    """Each row's cells, by the names of their columns. Raises ValueError with a message that names the file."""
    try:
        if not copy_unpacked(path, copy := io.BytesIO()):
            logger.warning("%s is cut short, and is read as far as it goes.", path)
        content = copy.getvalue()
        rows = _workbook_rows(content) if content.startswith(b"PK\3\4") else _rows_in_text(content, path)
    except (OSError, ValueError, RecursionError, csv.Error) as error:
        raise ValueError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    rows = [{name.lower(): value for name, value in row.items()} for row in rows]
    # A library's other cells hold addresses too, but not the work's.
    return [work._asdict() if (work := work_in_row(row)) else row for row in rows]


def works_in(path: Path) -> list[Work]:
    """Those of a reference file."""
    return [Work(**row) for row in read_rows(path) if tuple(row) == Work._fields]


def column_rank(header: str) -> int:
    """1 for the best kind of column; 0 for one that is not meant to hold addresses."""
    words = tokens(header[:100])
    for rank, names in enumerate(table("columns").values()):
        if "".join(words) in names:
            return 2 * rank + 1
        if rank and len(words) < 4 and "/" not in header and set(words) & set(names):
            return 2 * rank + (20 if "pdf" in words else 10)
    return 0


def _rows_in_text(content: bytes, path: Path) -> list[dict[str, Any]]:
    text = html_to_unicode(None, content)[1]
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise ValueError("it is not plain text; save it as CSV or as text, in UTF-8")
    lines = [line.lstrip("\ufeff") for line in io.StringIO(_FENCED.sub(r"\1", text), newline=None)]
    opening = "".join(line for line in lines[:_HEADER_SEARCH_ROWS] if not _COMMENT.match(line))
    if _JSON_START.match(opening):
        return _json_rows("".join(lines), path)
    # An export's first body may show such entries, so a table comes first.
    if rows := _any_table(lines):
        return rows
    for entry, works in ((BIBTEX_ENTRY, bibtex_works), (RIS_ENTRY, ris_works)):
        if any(map(entry.match, lines)):
            return [work._asdict() for work in works("".join(lines))]
    return _listed_rows(lines, path)


def _workbook_rows(content: bytes) -> list[dict[str, Any]]:
    """Of every sheet that names an address."""
    rows = []
    for sheet in sheets(content):
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(sheet)
        rows += _rows_under_header(list(io.StringIO(text.getvalue())), "\t") or _headless_rows(sheet)
    return rows


def _json_rows(text: str, path: Path) -> list[dict[str, Any]]:
    return [value if isinstance(value, dict) else {"input": value} for value in json_values(text, path)]


def _any_table(lines: list[str]) -> list[dict[str, Any]]:
    return next(filter(None, (_rows_under_header(lines, delimiter) for delimiter in _DELIMITERS)), [])


def _listed_rows(lines: list[str], path: Path) -> list[dict[str, Any]]:
    lines = [line.strip() for line in lines if not _COMMENT.match(line)]
    delimiter = _usual_delimiter(lines) if path.suffix.lower() in (".csv", ".tsv") else "\t"
    return _headless_rows([_cells(line, delimiter) for line in lines if line.strip(_DELIMITERS + '" ')])


def _headless_rows(cells: list[list[str]]) -> list[dict[str, Any]]:
    first = next((position for position, row in enumerate(cells) if _is_entry(row)), len(cells))
    return [{str(position): cell for position, cell in enumerate(row)} for row in cells[first:]]


def _rows_under_header(lines: list[str], delimiter: str) -> list[dict[str, Any]]:
    """The rows of a table of several columns, if a header that names an address column comes before any address."""
    csv.field_size_limit(2**31 - 1)  # an export's bodies
    for number, line in enumerate(lines[:_HEADER_SEARCH_ROWS]):
        if _COMMENT.match(line) or line.startswith("% "):  # as a BibTeX file begins
            continue
        if addresses_within(line) or BIBTEX_ENTRY.match(line) or RIS_ENTRY.match(line):
            break
        header = [name.strip() for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
        if len(header) > 1 and any(map(column_rank, header)):
            return list(_table_rows(lines, number + 1, header, delimiter))
    return []


def _table_rows(lines: list[str], start: int, header: list[str], delimiter: str) -> Iterator[dict[str, Any]]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    columns = {f"{name}{' ' * header[:position].count(name)}": position for position, name in enumerate(header)}
    for cells in reader:
        # An unclosed quote would swallow the rows after it.
        if (
            start + reader.line_num == len(lines)
            and cells
            and "".join(lines[start:]).count('"') % 2
            and "\n" in cells[-1].strip()
        ):
            raise ValueError(f"the quotation mark before {cells[-1][:40]!r} is never closed")
        if any(map(str.strip, cells)) and cells != header and not _COMMENT.match(delimiter.join(cells)):
            yield {name: cells[position] for name, position in columns.items() if position < len(cells)}


def _usual_delimiter(lines: list[str]) -> str:
    """What parts the cells in most lines with an address; a tab if they have one cell each."""
    sample = [line for line in lines[:1000] if addresses_within(line)]
    return next(
        (mark for mark in _DELIMITERS if 2 * sum(len(_cells(line, mark)) > 1 for line in sample) > len(sample)), "\t"
    )


def _cells(line: str, delimiter: str) -> list[str]:
    guarded = _OLD_DOI_END.sub("\0", line if line.startswith('"') else _without_comment(line))
    return [
        cell.replace("\0", ";") for cell in next(csv.reader([guarded], delimiter=delimiter, skipinitialspace=True), [])
    ]


def _without_comment(line: str) -> str:
    before = _TRAILING_COMMENT.split(line, maxsplit=1)[0]
    return before if addresses_within(before) else line


def _is_entry(cells: list[str]) -> bool:
    """Not a title or a header. A mistyped address is an entry, so that it gets reported."""
    return any(map(written_addresses, cells)) or (
        len(cells) == 1
        and bool(_MISTYPED.fullmatch(cells[0][:300]))
        and not column_rank(cells[0].replace("/", " ")[:12])
    )

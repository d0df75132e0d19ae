"""A user's corrected export, paired with the pages that the crawl saved."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from scrapy_webextract.core.article import MAIN_FIELDS
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.exporters.table import cell_text
from scrapy_webextract.sources.lists import read_rows
from scrapy_webextract.tally import STATUSES, UNREAD
from scrapy_webextract.training.examples import Example, Expected

# A spreadsheet adds a time of day, or changes the dashes.
_YEAR_FIRST = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2})(?:[T ][0-9:.Z+-]+)?)?)?")
_NO_VALUE = ("", "null", "none", "n/a", "na", "#n/a", "-")


def load_examples(items: Path, pages: Path) -> list[Example]:
    """Raises ValueError with a message for the user."""
    expectations = {}
    for number, row in enumerate(read_rows(items), 1):
        if not (url := _text(row.get("url"))):
            raise ValueError(f"{items}: row {number} has no url")
        try:
            if expected := _expected(row):
                expectations[url] = expected
        except ValueError as error:
            raise ValueError(f"{items}, row {number} ({url}): {error}") from None
    if not expectations:
        raise ValueError(f"{items} holds no row with any of the fields {', '.join(MAIN_FIELDS)}")
    files = _saved_pages(set(expectations), pages)
    return [Example(files[url], expected) for url, expected in expectations.items()]


def _saved_pages(urls: set[str], folder: Path) -> dict[str, Path]:
    if not (saved := sorted(folder.glob(f"*{SUFFIX}"))):
        raise ValueError(f"{folder} holds no saved pages: crawl with WEBEXTRACT_SAVE_PAGES set to that folder")
    files, damage = {}, ""
    for file in saved:
        try:
            if (url := Document.load(file).url) in urls:
                files[url] = file
        except ValueError as error:
            damage = f" ({error})"
        if len(files) == len(urls):
            return files
    raise ValueError(f"{folder} has no saved page for {min(urls - files.keys())}{damage}")


def _expected(row: dict[str, Any]) -> Expected | None:
    """None for a row that says nothing about a page."""
    readers = {"author": _authors, "date": _date}
    fields = {name: readers.get(name, _text)(row[name]) for name in MAIN_FIELDS if name in row}
    status = (_text(row.get("status")) or "ok").lower()
    if status not in STATUSES:
        raise ValueError(f"status must be one of {', '.join(STATUSES)}, not {status!r}")
    # Whoever fills in an author, a date or an abstract means that the page is an article.
    if status == "not_article" and not any(fields.get(name) for name in ("author", "date", "abstract")):
        return {"status": "not_article", "kind": "other"}
    if not fields or (status in UNREAD and not any(fields.values())):
        return None
    return {"status": "ok", "kind": "article", **fields}


def _text(value: Any) -> str | None:
    if isinstance(value, list | dict) and value:
        raise ValueError(f"{value!r} stands where text is expected")
    text = unicodedata.normalize("NFC", cell_text(str(value or ""))).replace("\xa0", " ").strip()
    return None if text.lower() in _NO_VALUE else text


def _authors(value: Any) -> list[str] | None:
    names = value if isinstance(value, list) else re.split("[;\n]", _text(value) or "")
    names = list(filter(None, map(_text, names)))
    if len(names) == 1 and sum(" " in part.strip() for part in names[0].split(",")) > 1 and isinstance(value, str):
        raise ValueError(f"authors must be parted by semicolons, or be a JSON list, not {value!r}")
    return names or None


def _date(value: Any) -> list[str] | None:
    if not (written := _text(value)):
        return None
    if found := _YEAR_FIRST.fullmatch(written):
        with suppress(ValueError):
            whole = date(*(int(part or 1) for part in found.groups())).isoformat()
            return [whole[: 1 + 3 * (found.lastindex or 1)]]
    raise ValueError(f"date must be written as 2019, 2019-05 or 2019-05-03, not {written!r}")

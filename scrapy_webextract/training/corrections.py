"""A user's corrected export, paired with the saved pages."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrapy_webextract.core.article import MAIN_FIELDS, Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.exporters.table import ARTICLE_COLUMNS, CUT_MARK, cell_text, flattened
from scrapy_webextract.sources.cell_dates import DateColumn, is_date
from scrapy_webextract.sources.lists import read_rows
from scrapy_webextract.sources.pages import pages_in
from scrapy_webextract.sources.saved import read_saved
from scrapy_webextract.sources.statuses import STATUSES, UNREAD, is_citable
from scrapy_webextract.training.examples import Example, Expected

_LOCATOR_FIELDS = ("volume", "issue", "pages")
_FIELDS = (*MAIN_FIELDS, "journal", *_LOCATOR_FIELDS)
_DERIVED = ("url", "status", "reason", "author_details", "confidence", "doubts")
_UNTEACHABLE = [name for name in ARTICLE_COLUMNS if name not in (*_FIELDS, *_DERIVED)]
_DATE_COLUMNS = ("date", "online_date", "issue_date")
_SPOILT = re.compile(rf"{re.escape(CUT_MARK)}$|^\d[.,]\d+E\+\d+$")  # by a spreadsheet: a long cell, or an ISBN
_NO_VALUE = ("", "null", "none", "n/a", "na", "#n/a", "-")


@dataclass(frozen=True)
class _SavedExample(Example):
    def document(self) -> Document:
        if isinstance(page := read_saved(self.file, self.url), Article):
            raise ValueError(f"{self.file}: {page.reason}")
        return page


def load_examples(items: Path, pages: Path) -> list[Example]:
    """Raises ValueError with a message for the user."""
    rows, files = read_rows(items), _files_by_name(pages)
    dates = DateColumn(str(row.get(name)) for row in rows for name in _DATE_COLUMNS)
    corrections: dict[Path | str, tuple[Expected, str | None]] = {}
    for number, row in enumerate(rows, 1):
        url, name = _text(row.get("url")), _text(row.get("input"))
        try:
            if not (expected := _expected(row, dates)):
                continue
        except ValueError as error:
            raise ValueError(f"{items}, row {number} ({url or name}): {error}") from None
        if not (page := _named_file(name, files) or url):
            raise ValueError(f"{items}: row {number} has no url, and no input that names a file in {pages}")
        corrections[page] = expected, url
    if not corrections:
        raise ValueError(f"{items} holds no row with any of the fields {', '.join(_FIELDS)}")
    by_url = _files_by_url({page for page in corrections if isinstance(page, str)}, files, pages)
    return [
        _SavedExample(by_url[page] if isinstance(page, str) else page, *known) for page, known in corrections.items()
    ]


def _files_by_name(folder: Path) -> dict[str, Path]:
    if not (files := {file.relative_to(folder).as_posix(): file for file in pages_in(folder)}):
        raise ValueError(f"{folder} holds no saved pages: crawl with WEBEXTRACT_SAVE_PAGES set to that folder")
    return files


def _named_file(name: str | None, files: dict[str, Path]) -> Path | None:
    """The folder may have been moved since, so the end of the path decides."""
    steps = re.split(r"[/\\]", name) if name and "://" not in name else []
    return next(filter(None, (files.get("/".join(steps[start:])) for start in range(len(steps)))), None)


def _files_by_url(urls: set[str], files: dict[str, Path], folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    damage = ""
    for file in files.values():
        if len(found) == len(urls):
            break
        if isinstance(page := read_saved(file), Article):
            damage = f" ({file.name}: {page.reason})"
        elif page.url and page.url in urls:
            found[page.url] = file
    if missing := urls - found.keys():
        raise ValueError(f"{folder} has no saved page for {min(missing)}{damage}")
    return found


def _expected(row: dict[str, Any], dates: DateColumn) -> Expected | None:
    """None for a row that says nothing about a page."""
    status = (_text(row.get("status")) or "ok").lower()
    if status not in STATUSES:
        raise ValueError(f"status must be one of {', '.join(STATUSES)}, not {status!r}")
    if status != "ok" and is_citable(row | {"status": status}):  # its values are the resolver's, not the page's
        return None
    given = [name for name in _FIELDS if name in row and not str(row[name]).endswith(CUT_MARK)]
    fields: Expected = {name: (_authors if name == "author" else _text)(row[name]) for name in given}
    if fields.get("date"):
        fields["date"] = [dates.read(fields["date"])]
    for name in _LOCATOR_FIELDS:
        if is_date(fields.get(name) or ""):
            raise ValueError(f"a spreadsheet has turned {name} into the date {fields[name]!r}; correct an .xlsx export")
    # Whoever fills in an author, a date or an abstract means that the page is an article.
    if status == "not_article" and not any(fields.get(name) for name in ("author", "date", "abstract")):
        return {"status": "not_article", "kind": "other"}
    if not fields or (status in UNREAD and not any(fields.values())):
        return None
    return {"status": "ok", "kind": "article", **fields, "unteachable": _unteachable(row, dates)}


def _unteachable(row: dict[str, Any], dates: DateColumn) -> dict[str, str]:
    """The other columns, by which a correction that will have no effect can be told."""
    values = {name: row[name] for name in _UNTEACHABLE if name in row and not _SPOILT.search(str(row[name]))}
    for name in values.keys() & _DATE_COLUMNS:
        with suppress(ValueError):
            values[name] = values[name] and dates.read(str(values[name]))
    return {name: comparable(value) for name, value in values.items()}


def comparable(value: Any) -> str:
    """The same for a value as it was extracted, and as any export or spreadsheet gives it back."""
    text = squeezed(_text(flattened(value)) or "")
    return "" if text == "false" else text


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

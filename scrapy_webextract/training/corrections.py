"""A user's corrected export, paired with the pages that the crawl saved."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from w3lib.encoding import html_to_unicode

from scrapy_webextract.article import MAIN_FIELDS
from scrapy_webextract.page import Document
from scrapy_webextract.page.document import SUFFIX
from scrapy_webextract.training.examples import Example, Expected

_ISO_DATE = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?")
_BETWEEN_ITEMS = re.compile(r"[\s,\[\]]*")


def load_examples(items: Path, pages: Path) -> list[Example]:
    """Raises ValueError with a message for the user."""
    files = {Document.load(file).url: file for file in sorted(pages.glob(f"*{SUFFIX}"))}
    if not files:
        raise ValueError(f"{pages} holds no saved pages: crawl with WEBEXTRACT_SAVE_PAGES set to that folder")
    examples = {}
    for where, item in _read_items(items):
        url = item.get("url")
        if not isinstance(url, str):
            raise ValueError(f"{where}: the item has no url")
        if item.get("status") in ("failed", "blocked") and not any(item.get(name) for name in MAIN_FIELDS):
            continue
        if url not in files:
            raise ValueError(f"{where}: {pages} has no saved page for {url}")
        examples[url] = Example(files[url], _expected(item, where))
    if not examples:
        raise ValueError(f"{items} holds no item with a saved page")
    return list(examples.values())


def _read_items(file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """JSON Lines, also after an editor has spread an item over several lines or made an array of them."""
    text = html_to_unicode(None, file.read_bytes())[1]
    decoder, position, line = json.JSONDecoder(strict=False), 0, 1
    while (start := _BETWEEN_ITEMS.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            item, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise ValueError(f"{file}, line {error.lineno}, column {error.colno}: not JSON ({error.msg})") from error
        if not isinstance(item, dict):
            raise ValueError(f"{file}, line {line}: an item must be a JSON object")
        yield f"{file}, line {line}", item
        line += text.count("\n", start, position)


def _expected(item: dict[str, Any], where: str) -> Expected:
    # Whoever fills in an author, a date or an abstract means that the page is an article.
    if item.get("status") == "not_article" and not any(item.get(name) for name in ("author", "date", "abstract")):
        return {"status": "not_article", "kind": "other"}
    expected = {name: item[name] or None for name in MAIN_FIELDS if name in item}
    for name, value in expected.items():
        if name == "author" and value and not (isinstance(value, list) and all(isinstance(one, str) for one in value)):
            raise ValueError(f'{where}: author must be a list of names, such as ["Ada Lovelace"], not {value!r}')
        if name == "date" and value:
            if not _ISO_DATE.fullmatch(written := str(value).strip()):
                raise ValueError(f"{where}: date must be written as 2019, 2019-05 or 2019-05-03, not {value!r}")
            expected[name] = [written]
        elif name != "author" and value and not isinstance(value, str):
            raise ValueError(f"{where}: {name} must be text, not {value!r}")
    return {"status": "ok", "kind": "article", **expected}

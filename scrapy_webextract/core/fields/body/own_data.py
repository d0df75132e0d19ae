"""The text of a page that carries it only in JSON-LD, or in the data from which its scripts would draw it."""

import json
import re
from html import escape, unescape
from typing import Any, Final

from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.page import Document, LimitError, Page, build_page
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.words import table

_SHORTEST_TEXT: Final = 200  # characters
_LITTLE_SHOWN: Final = 600  # only a page that shows less is searched for its scripts' data
_TIMES_LONGER: Final = 3
_MOST_ASSIGNMENTS: Final = 5  # tried in one script
_DEEPEST: Final = 12
_MARKUP: Final = re.compile(r"</(?:p|div|h\d|li|a|b|i|em|strong)>|<br|<p>")
_KINDS: Final = {"paragraph": "p", "text": "p", "block": "p", "heading": "h2", "header": "h2", "subheading": "h2"}


def text_in_data(page: Page, metadata: Metadata, title: str, shown: int, search_scripts: bool) -> Page | None:
    """As a page of its own, if it is far longer than the `shown` characters of body."""
    least = max(_SHORTEST_TEXT, _TIMES_LONGER * shown)
    stated = [
        thing.get("articleBody")
        for thing in [metadata.work, *metadata.things]
        if _is_about(thing, title) or thing is metadata.work
    ]
    html = max([_as_html(one, 0) for one in stated if isinstance(one, str) and len(one) >= least], key=len, default="")
    if not html and search_scripts and title and shown < _LITTLE_SHOWN:
        html = max(
            [_in_script(source, title) for kind, source in page.scripts if "ld+" not in kind and len(source) > least],
            key=len,
            default="",
        )
    try:
        found = build_page(Document(page.url, html)) if html else None
    except LimitError:
        return None
    return found if found and sum([len(block.text) for block in found.blocks]) >= least else None


def _in_script(source: str, title: str) -> str:
    """The text of the object that has the article's title."""
    word = max(re.findall("[A-Za-z]+", title), key=len, default="")
    if word not in source or ('"title"' not in source and '"headline' not in source):
        return ""
    best = ""
    pending = _objects(source)
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            if _is_about(value, title):
                best = max([best, *[_as_html(value.get(key), 0) for key in table("own_data")["bodies"]]], key=len)
    return best


def _objects(source: str) -> list[Any]:
    objects, at = [], 0
    opening = re.compile(r'(?:^|=)\s*(?=\{\s*"|\[\s*\{)')
    for _ in range(_MOST_ASSIGNMENTS):
        if (found := opening.search(source, at)) is None:
            break
        try:
            value, at = json.JSONDecoder(strict=False).raw_decode(source, found.end())
            objects.append(value)
        except (ValueError, RecursionError):
            at = found.end() + 1
    return objects


def _is_about(thing: dict[str, Any], title: str) -> bool:
    for key in table("own_data")["titles"]:
        value = thing.get(key)
        for one in value.values() if isinstance(value, dict) else [value]:
            if isinstance(one, str) and one[:1] == title[:1] and squeezed(unescape(one)) == squeezed(title):
                return True
    return False


def _as_html(value: Any, depth: int) -> str:
    """HTML, plain text, or the tree of paragraphs that an editor keeps."""
    if isinstance(value, str):
        if "&lt;/" in value:
            value = unescape(value)
        if _MARKUP.search(value):
            return str(value)
        lines = escape(unescape(value)).splitlines()
        return " ".join(lines) if depth > 1 else "".join([f"<p>{line}</p>" for line in lines])
    if isinstance(value, list) and depth < _DEEPEST:
        parts = [_as_html(one, depth + 1) for one in value]
        return "".join(parts if depth > 1 else [f"<div>{part}</div>" for part in parts])
    if isinstance(value, dict) and depth < _DEEPEST:
        inner = next((value[key] for key in table("own_data")["parts"] if value.get(key)), None)
        kind = str(value.get("type") or value.get("nodeType") or value.get("_type")).lower().partition("-")[0]
        if kind == "text" and depth > 1:
            return _as_html(inner, depth + 1)
        html = _as_html(inner, depth + 1 if depth else isinstance(inner, dict))
        return f"<{_KINDS[kind]}>{html}</{_KINDS[kind]}>" if kind in _KINDS else html
    return ""

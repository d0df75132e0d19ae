"""An article as a Markdown file: its record as front matter, its body, and its references."""

import hashlib
import json
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from scrapy_webextract.core.text.markdown import escaped_line
from scrapy_webextract.exporters.reference import Reference, one_line
from scrapy_webextract.exporters.writer import Row, Writer

_NOT_IN_FRONT_MATTER = ("body", "references")
_JSON_TEXT = re.compile(r'"(?:[^"\\]|\\.)*+"')
# What YAML does not allow in a text, and what a parser that knows no front matter would take for HTML or a link.
_NEEDS_CODE = re.compile(r"[<\[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_TITLE_WORDS_IN_NAME = 6
_LONGEST_SLUG = 60


class MarkdownWriter(Writer):
    def row(self, row: Row) -> str:
        if row["status"] != "ok":
            return ""
        record = (f"{name}: {_yaml(value)}\n" for name, value in row.items() if name not in _NOT_IN_FRONT_MATTER)
        title = escaped_line(one_line(row["title"]))
        parts = [f"---\n{''.join(record)}---", title and f"# {title}", row["body"]]
        if row["references"]:
            entries = (f"{number}. {_entry(entry)}" for number, entry in enumerate(row["references"], 1))
            parts += ["## References", "\n".join(entries)]
        return "\n\n".join(filter(None, parts)) + "\n"


class _Written(NamedTuple):
    digest: str
    length: int


class Folder:
    """One file for each article, under a name that is the same in every run."""

    def __init__(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._bodies: dict[str, _Written] = {}

    def add(self, row: Row) -> None:
        if not (text := MarkdownWriter().row(row)):
            return
        name, body = _name(row), row["body"] or ""
        own = _Written(hashlib.sha256(body.encode(errors="replace")).hexdigest()[:6], len(body))
        if other := self._bodies.get(name):
            if own == other or (row["doi"] and own.length <= other.length):  # of one work's pages, the fullest
                return
            name = name if row["doi"] else f"{name}-{own.digest}"
        self._bodies[name] = own
        draft = self._path / f".{name}.draft"
        draft.write_bytes(text.encode(errors="replace"))
        draft.replace(self._path / f"{name}.md")


def _name(row: Row) -> str:
    """Such as okafor2021-3fa2c1-eelgrass-recovery."""
    title = unicodedata.normalize("NFKD", row["title"] or "").encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", title)[:_TITLE_WORDS_IN_NAME])[:_LONGEST_SLUG]
    return f"{Reference(row).key}-{slug}".rstrip("-")


def _yaml(value: object) -> str:
    """JSON is YAML too."""

    def coded(text: re.Match[str]) -> str:
        return _NEEDS_CODE.sub(lambda found: f"\\u{ord(found[0]):04x}", text[0])

    return _JSON_TEXT.sub(coded, json.dumps(value, ensure_ascii=False))


def _entry(entry: Row) -> str:
    text = escaped_line(one_line(entry["text"]))
    return f"{text} <https://doi.org/{quote(entry['doi'], safe='/:;()', errors='replace')}>" if entry["doi"] else text

"""A row as a bibliographic reference: what BibTeX, RIS and CSL-JSON all need to know."""

import hashlib
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from scrapy_webextract.core.fields.citation.people import split_name
from scrapy_webextract.core.text import tokens
from scrapy_webextract.exporters.writer import Row, Writer

_DATE = re.compile(r"([0-9]{4})(?:-(0[1-9]|1[0-2])(?:-([0-3][0-9]))?)?")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PAGE_RANGE = re.compile(r"([^\s,‐-―-]+) ?[‐-―-]+ ?([^\s,‐-―-]+)")


class Person(NamedTuple):
    """A group, or a name that cannot be taken apart, has `family` alone and `whole` set."""

    family: str
    given: str = ""
    suffix: str = ""
    whole: bool = False


@dataclass(frozen=True)
class Reference:
    row: Row

    def text(self, name: str) -> str:
        """A field on one line; empty if the row lacks it."""
        return one_line(self.row.get(name))

    def texts(self, name: str) -> list[str]:
        value = self.row.get(name) or []
        return [text for text in map(one_line, [value] if isinstance(value, str) else value) if text]

    @property
    def is_scholarly(self) -> bool:
        return any(self.row.get(name) for name in ("journal", "doi", "volume", "issn"))

    @property
    def date(self) -> list[int]:
        """Year, month and day, as far as they are known."""
        found = _DATE.match(self.text("date"))
        return [int(part) for part in found.groups() if part] if found else []

    @property
    def pages(self) -> list[str]:
        """The first and the last page, or the page's own words if they are not one range."""
        found = _PAGE_RANGE.fullmatch(self.text("pages"))
        return list(found.groups()) if found else self.texts("pages")

    @cached_property
    def people(self) -> list[Person]:
        # `author` decides who is listed: a spider may have set it and left the details as extracted.
        known = {one_line(details["name"]): details for details in self.row.get("author_details") or []}
        return [_person(name, known.get(name)) for name in self.texts("author")]


class ReferenceWriter(Writer):
    """Writes the `ok` rows, each under a key of its own."""

    def __init__(self) -> None:
        super().__init__()
        self._uses: Counter[str] = Counter()

    def row(self, row: Row) -> str:
        if row.get("status", "ok") != "ok":
            return ""
        reference = Reference(row)
        key = _key(reference)
        self._uses[key] += 1
        return self.entry(reference, key if self._uses[key] == 1 else f"{key}-{self._uses[key]}")

    def entry(self, reference: Reference, key: str) -> str:
        raise NotImplementedError


def one_line(value: Any) -> str:
    return "" if value is None else " ".join(_CONTROLS.sub(" ", str(value)).split())


def _person(name: str, details: Row | None) -> Person:
    if details is None:
        given, family = map(one_line, split_name(name))
    else:
        given, family = one_line(details["given"]), one_line(details["family"])
    if not (given and family):
        return Person(name, whole=True)
    _, found, suffix = name.rpartition(family)
    return Person(family, given, suffix.strip(" ,") if found and name.startswith(given) else "")


def _key(reference: Reference) -> str:
    """Such as okafor2021-3fa2c1. The digest keeps keys apart across files, and the same from crawl to crawl."""
    lead = reference.people[0].family if reference.people else next(iter(tokens(reference.text("title"))), "")
    letters = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", lead).lower())[:20]
    identity = reference.text("doi").lower() or reference.text("url") or reference.text("title")
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:6]
    return f"{letters or 'ref'}{''.join(map(str, reference.date[:1]))}-{digest}"

"""A row as a bibliographic reference: what BibTeX, RIS and CSL-JSON all need to know."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, cast, get_args

from scrapy_webextract.core.article import WorkType
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.names import split_name
from scrapy_webextract.exporters.writer import Earlier, Row, Writer
from scrapy_webextract.sources.library import Work
from scrapy_webextract.sources.statuses import is_citable

_DATE = re.compile(r"([0-9]{4})(?:-(0[1-9]|1[0-2])(?:-([0-3][0-9]))?)?")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PAGE_RANGE = re.compile(r"([^\s,‐-―-]+) ?[‐-―-]+ ?([^\s,‐-―-]+)")
_LEAST_SHARED = 0.8  # of the shorter title's words, for two pages to show one work
_MOST_COMPARED = 50  # works, since a site may give one DOI or one canonical link to all its pages
RETRACTED = "Retracted"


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
    def type(self) -> WorkType:
        """An item of a project's own may not declare one."""
        if (stated := self.text("type")) in get_args(WorkType):
            return cast(WorkType, stated)
        is_scholarly = any(self.row.get(name) for name in ("journal", "doi", "volume", "issn"))
        return "journal-article" if is_scholarly else "web-article"

    @property
    def date(self) -> list[int]:
        """Year, month and day, as far as they are known. A work in a volume is cited by its issue's date."""
        own, issue = _date_parts(self.text("date")), _date_parts(self.text("issue_date"))
        return issue if self.text("volume") and own[: len(issue)] != issue else own

    @property
    def note(self) -> str:
        return RETRACTED if self.row.get("retracted") else ""

    @property
    def key(self) -> str:
        """Such as okafor2021-3fa2c1. The digest keeps keys apart across files, and the same from crawl to crawl."""
        lead = self.people[0].family if self.people else next(iter(tokens(self.text("title"))), "")
        letters = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", lead).lower())[:20]
        identity = self.text("doi").lower() or self.text("url") or self.text("title")
        digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:6]
        return f"{letters or 'ref'}{''.join(map(str, _date_parts(self.text('date'))[:1]))}-{digest}"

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
    """Writes each work that can be cited once, under a key of its own."""

    def __init__(self, earlier: Earlier | None = None) -> None:
        super().__init__(earlier)
        self._keys: set[str] = set()
        self._written: set[tuple[str | None, ...]] = set()
        self._works: defaultdict[str, list[Work]] = defaultdict(list)  # by DOI and by URL
        self._from_resolver: list[Reference] = []
        for work in self.earlier.works:
            self._keep(work)

    def row(self, row: Row) -> str:
        if row.get("status", "ok") == "ok":
            return self._entry_if_new(Reference(row))
        if is_citable(row):  # comes last, since another of the work's pages may yet be read
            self._from_resolver.append(Reference(dict(row)))
        return ""

    def end(self) -> str:
        return "".join(map(self._entry_if_new, self._from_resolver))

    def entry(self, reference: Reference, key: str) -> str:
        raise NotImplementedError

    def _entry_if_new(self, reference: Reference) -> str:
        own = reference.key
        key = next(key for number in count(1) if (key := f"{own}-{number}".removesuffix("-1")) not in self._keys)
        work = Work(key, reference.text("title"), reference.text("doi") or None, reference.text("url") or None)
        others = (other for name in _names(work) for other in self._works.get(name, [])[-_MOST_COMPARED:])
        if work[1:] in self._written or any(_is_same(work, other) for other in others):
            return ""
        self._keep(work)
        return self.entry(reference, key)

    def _keep(self, work: Work) -> None:
        self._keys.add(work.key.lower())
        if _names(work):
            self._written.add(work[1:])
        for name in _names(work):
            self._works[name].append(work)


def _names(work: Work) -> list[str]:
    return [name for name in (work.doi and work.doi.lower(), work.url) if name]


def _is_same(one: Work, other: Work) -> bool:
    """Of two that share a DOI or a URL. Some journals put the issue's DOI on each of its articles."""
    if one.doi and other.doi and one.doi.lower() != other.doi.lower():
        return False
    shorter, longer = sorted((set(tokens(one.title)), set(tokens(other.title))), key=len)
    differs_in_number = any(word.isdecimal() for word in shorter - longer)  # as Part 1 and Part 2 do
    return len(shorter & longer) >= _LEAST_SHARED * len(shorter) and not differs_in_number


def _date_parts(date: str) -> list[int]:
    found = _DATE.match(date)
    return [int(part) for part in found.groups() if part] if found else []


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

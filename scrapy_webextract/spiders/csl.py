"""The citation in a DOI's CSL-JSON record.

Crossref's dialect has its own type names and lists where CSL has text; both it and DataCite leave markup in.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from typing import Any

from scrapy_webextract.core.article import Article, AuthorDetails, WorkType
from scrapy_webextract.core.text.identifiers import find_isbns, find_orcid
from scrapy_webextract.sources.addresses import web_url
from scrapy_webextract.spiders.jats import abstract_text, line_text

_TYPE_NAMES: dict[WorkType, str] = {
    "journal-article": "journal-article article-journal",
    "conference-paper": "proceedings-article paper-conference",
    "preprint": "posted-content preprint",
    "chapter": "book-chapter book-section book-part reference-entry chapter entry-encyclopedia entry-dictionary",
    "book": "book monograph edited-book reference-book book-set proceedings",
    "thesis": "dissertation thesis",
    "report": "report report-component standard",
    "dataset": "dataset database",
}
_TYPES = {name: kind for kind, names in _TYPE_NAMES.items() for name in names.split()}
_RETRACTIONS = ("retraction", "withdrawal", "removal")
_FROM_PAGE = ("url", "status", "reason", "pdf_url")


def citation_in(body: bytes, doi: str) -> dict[str, Any] | None:
    """A row's fields, but for what its page told. None if the answer is not a record with a title."""
    try:
        record = json.loads(body)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or not (title := _title(record)):
        return None
    authors = list(filter(None, map(_author, _objects(record, "author"))))
    online, issue = _date(record, "published-online"), _date(record, "published-print")
    stated = _text(record, "DOI")
    kind = _type(record)
    institution = next((_text(one, "name") for one in _objects(record, "institution")), None)
    article = Article(
        title=title,
        author=[author["name"] for author in authors],
        author_details=authors,
        date=_date(record, "issued") or _date(record, "posted") or _date(record, "approved") or online or issue,
        online_date=online,
        issue_date=issue or next((_date(one, "published-print") for one in _objects(record, "journal-issue")), None),
        abstract=abstract_text(abstract) if isinstance(abstract := record.get("abstract"), str) else None,
        doi=stated if stated and stated.lower() == doi.lower() else doi,
        type=kind,
        journal=_container(record, kind),
        volume=_text(record, "volume"),
        issue=_text(record, "issue"),
        pages=(_text(record, "page") or _text(record, "article-number") or "").replace("–", "-") or None,
        issn=_texts(record, "ISSN"),
        isbn=find_isbns(_texts(record, "ISBN")),
        publisher=(institution if kind in ("thesis", "report", "preprint") else None) or _text(record, "publisher"),
        keywords=_texts(record, "categories"),
        language=_text(record, "language"),
        license=_license(record),
        retracted=any(update.get("type") in _RETRACTIONS for update in _objects(record, "updated-by")),
    )
    return {name: value for name, value in asdict(article).items() if name not in _FROM_PAGE}


def _title(record: Mapping[str, Any]) -> str | None:
    title, subtitle = _text(record, "title"), _text(record, "subtitle")
    if not (title and subtitle) or subtitle.casefold() in title.casefold():
        return title
    return f"{title} {subtitle}" if title[-1] in ":.?!" else f"{title}: {subtitle}"


def _type(record: Mapping[str, Any]) -> WorkType:
    """CSL's "article" is DataCite's word for a preprint, and for any text of no known kind."""
    name = _text(record, "type") or ""
    if name == "article":
        return "journal-article" if _text(record, "container-title") else "preprint"
    return _TYPES.get(name, "web-article")


def _container(record: Mapping[str, Any], kind: WorkType) -> str | None:
    """Crossref names a book's series before the book."""
    names = _texts(record, "container-title")
    return names[-1 if kind in ("chapter", "conference-paper") else 0] if names else None


def _author(person: Mapping[str, Any]) -> AuthorDetails | None:
    given = _text(person, "given")
    parts = (_text(person, name) for name in ("dropping-particle", "non-dropping-particle", "family"))
    family = " ".join(filter(None, parts))
    whole = " ".join(filter(None, (given, family, _text(person, "suffix"))))
    if not (name := whole or _text(person, "literal") or _text(person, "name")):
        return None
    is_parted = bool(given and family)
    return AuthorDetails(
        name=name,
        given=given if is_parted else None,
        family=family if is_parted else None,
        affiliations=[place for one in _objects(person, "affiliation") for place in _texts(one, "name")],
        orcid=find_orcid(_text(person, "ORCID") or ""),
    )


def _date(record: Mapping[str, Any], name: str) -> str | None:
    """ISO 8601, as precise as the record. Crossref writes an unknown date as [[null]]."""
    with suppress(LookupError, TypeError, ValueError, OverflowError):
        parts = [int(part) for part in record[name]["date-parts"][0][:3] if part]
        year, month, day = (*parts, 1, 1)[:3]
        return "-".join(date(year, month, day).isoformat().split("-")[: len(parts)])
    return None


def _license(record: Mapping[str, Any]) -> str | None:
    """Not the terms for text mining, or for an accepted manuscript."""
    own = (one for one in _objects(record, "license") if one.get("content-version") in ("vor", "unspecified", None))
    return next(filter(None, (web_url(str(one.get("URL"))) for one in own)), None)


def _values(record: Mapping[str, Any], name: str) -> list[Any]:
    return value if isinstance(value := record.get(name), list) else [value]


def _objects(record: Mapping[str, Any], name: str) -> list[dict[str, Any]]:
    return [value for value in _values(record, name) if isinstance(value, dict)]


def _texts(record: Mapping[str, Any], name: str) -> list[str]:
    written = (line_text(str(value)) for value in _values(record, name) if isinstance(value, str | int))
    return list(dict.fromkeys(filter(None, written)))


def _text(record: Mapping[str, Any], name: str) -> str | None:
    return next(iter(_texts(record, name)), None)

"""The journal and the article's place in it, from metadata."""

from typing import Any

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.citation.locator import page_range, read_locator
from scrapy_webextract.core.metadata import Metadata, texts
from scrapy_webextract.core.text.identifiers import find_issns

_TAGS = {
    "journal": (
        "citation_journal_title", "bepress_citation_journal_title", "prism.publicationname", "eprints.publication",
        "citation_conference_title", "citation_conference", "citation_inbook_title",
    ),
    "volume": ("citation_volume", "bepress_citation_volume", "prism.volume", "dc.source.volume", "eprints.volume"),
    "issue": (
        "citation_issue", "bepress_citation_issue", "prism.number", "prism.issueidentifier", "dc.source.issue",
        "eprints.number",
    ),
    "first": (
        "citation_firstpage", "bepress_citation_firstpage", "prism.startingpage", "prism.pagerange",
        "citation_pages", "dc.identifier.pagenumber", "eprints.pagerange",
    ),
    "last": ("citation_lastpage", "bepress_citation_lastpage", "prism.endingpage"),
}  # fmt: skip
_ISSN_TAGS = (
    "citation_issn", "citation_eissn", "bepress_citation_issn", "prism.issn", "prism.eissn", "dc.source.issn",
    "eprints.issn",
)  # fmt: skip
_PUBLISHER_TAGS = ("citation_publisher", "bepress_citation_publisher", "dc.publisher", "eprints.publisher")
PDF_TAGS = ("citation_pdf_url", "bepress_citation_pdf_url", "wkhealth_pdf_url")
_SCHOLARLY_TAGS = frozenset((
    "citation_title", "bepress_citation_title", "eprints.title", *_TAGS["journal"], *_ISSN_TAGS, *PDF_TAGS
))  # fmt: skip
_SCHOLARLY_TYPES = frozenset(("scholarlyarticle", "medicalscholarlyarticle", "thesis"))
_DEEPEST_PART = 4  # article, issue, volume, periodical


def declares_scholarly(metadata: Metadata) -> bool:
    return not (_SCHOLARLY_TAGS.isdisjoint(metadata.tags) and _SCHOLARLY_TYPES.isdisjoint(metadata.types))


def add_stated(article: Article, metadata: Metadata) -> None:
    wholes = _wholes(metadata)

    def stated(field: str, *keys: str) -> str | None:
        values = (text for key in keys for thing in (metadata.work, *wholes) for text in texts(thing.get(key)))
        return metadata.first(*_TAGS[field]) or next(values, None)

    periodicals = (whole for whole in wholes if "Periodical" in str(whole.get("@type")) or "issn" in whole)
    article.journal = stated("journal") or next((name for whole in periodicals for name in texts(whole)), None)
    article.volume = _number(stated("volume", "volumeNumber"), "volume")
    article.issue = _number(stated("issue", "issueNumber"), "issue")
    article.pages = page_range(_page(stated("first", "pageStart", "pagination")), _page(stated("last", "pageEnd")))
    article.issn = find_issns(
        [value for name in _ISSN_TAGS for value in metadata.tags.get(name, ())]
        + [value for whole in wholes for value in texts(whole.get("issn"))]
    )


def stated_publisher(metadata: Metadata) -> str | None:
    named = texts(metadata.resolved(metadata.work.get("publisher")))
    return metadata.first(*_PUBLISHER_TAGS) or next(iter(named), None)


def scripted_journal(metadata: Metadata) -> str | None:
    return scripted(metadata, "journalTitle", "publicationTitle", "journalName")


def scripted(metadata: Metadata, *keys: str) -> str | None:
    """A value on which the page's scripts agree."""
    for key in keys:
        if len(values := set(texts(metadata.inline.values(key)))) == 1:
            return values.pop()
    return None


def _wholes(metadata: Metadata) -> list[dict[str, Any]]:
    """What JSON-LD says that the work is a part of."""
    wholes, level = [], [metadata.work]
    for _ in range(_DEEPEST_PART):
        parents = (whole for part in level[:3] for whole in metadata.resolved(part.get("isPartOf")))
        level = [whole for whole in parents if isinstance(whole, dict)]
        wholes += level
    return wholes


def _number(value: str | None, field: str) -> str | None:
    """Without its label. Sites write 0 or -1 for an article that is in no issue yet."""
    if value and not value.isdigit() and (locator := read_locator(value[:200])):
        return locator.volume if field == "volume" else locator.issue
    return value if value and value.strip("0") and value != "-1" and len(value) < 30 else None


def _page(value: str | None) -> str | None:
    return (
        value
        if value and value != "0" and len(value) < 30 and (value.isalnum() or any(map(str.isdigit, value)))
        else None
    )

"""The fields, each with its source and confidence."""

from dataclasses import fields

from scrapy_webextract.core.article import MAIN_FIELDS, Article, AuthorDetails
from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.report.markup import (
    Content,
    Markup,
    block_link,
    chip,
    meter,
    row,
    section,
    shortened,
    table,
    tag,
)

_SHOWN_ELSEWHERE = (*MAIN_FIELDS, "url", "status", "reason", "author_details", "confidence", "doubts")
_OPENING = 240  # characters of a long value that show before it is opened


def answer_section(analysis: Analysis) -> Markup | None:
    article = analysis.article
    if article.status in ("blocked", "failed"):
        return None
    rest = {field.name: getattr(article, field.name) for field in fields(Article) if field.name not in _SHOWN_ELSEWHERE}
    missing = [name for name, value in rest.items() if not (value or value is False)]
    rest["references"] = tag("a", f"{len(article.references):,}", href="#references")
    return section(
        "Fields",
        "Each value, where it was read, and the model's confidence in it.",
        tag("p.doubts", "To check: ", _text(article.doubts), id="doubts") if article.doubts else None,
        (_field(name, analysis) for name in MAIN_FIELDS),
        tag("dl", (_detail(name, value, analysis) for name, value in rest.items() if name not in missing)),
        tag("p.note", f"Not found: {', '.join(missing)}.") if missing else None,
        _authors(article.author_details),
    )


def _field(name: str, analysis: Analysis) -> Markup:
    if not (value := getattr(analysis.article, name)):
        return tag("div.field", tag("div.about", chip(name), tag("span.source", "not found")), id=name)
    confidence = analysis.article.confidence[name]
    about = tag("div.about", chip(name), _source(name, analysis), meter(confidence) if confidence else None)
    text = _text(value)
    shown = tag("p.value", text, dir="auto")
    if len(text) > _OPENING:
        opening = tag("span", shortened(text, _OPENING), " ", dir="auto")
        shown = tag("details", tag("summary.opening", opening, tag("em", f"{len(text):,} characters")), shown)
    return tag("div.field", about, shown, id=name)


def _detail(name: str, value: str | list[str] | bool, analysis: Analysis) -> Content:
    confidence = analysis.reading.confidence(name) if analysis.reading else 0
    about = tag("span.about", _source(name, analysis), meter(confidence) if confidence else None)
    return tag("dt", name), tag("dd", tag("span", _text(value), dir="auto"), about, id=f"field-{name}")


def _source(name: str, analysis: Analysis) -> Markup:
    blocks = analysis.blocks.get(name)
    return tag("span.source", analysis.sources.get(name), (", ", block_link(blocks)) if blocks else None)


def _authors(authors: list[AuthorDetails]) -> Markup | None:
    rows = [
        row(one["given"], one["family"] or one["name"], _text(one["affiliations"]), tag("code", one["orcid"]))
        for one in authors
    ]
    details = table(("Given", "Family or group", "Affiliations", "ORCID"), rows)
    return tag("details", tag("summary", "author_details"), details) if authors else None


def _text(value: str | list[str] | bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else " · ".join(value)

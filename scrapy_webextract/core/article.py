"""What extraction returns. docs/fields.md defines each field."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

Status = Literal["ok", "not_article", "blocked", "failed", "duplicate"]
WorkType = Literal[
    "journal-article", "conference-paper", "preprint", "chapter", "book", "thesis", "report", "dataset", "web-article"
]
MAIN_FIELDS = ("title", "author", "date", "abstract", "body")


class AuthorDetails(TypedDict):
    """One entry of `Article.author`, taken apart. A group has neither given nor family name."""

    name: str
    given: str | None
    family: str | None
    affiliations: list[str]
    orcid: str | None


class Reference(TypedDict):
    """One entry of a work's own reference list."""

    text: str
    doi: str | None


@dataclass
class Article:
    url: str | None = None
    status: Status = "ok"
    reason: str | None = None
    title: str | None = None
    author: list[str] = field(default_factory=list)
    date: str | None = None
    abstract: str | None = None
    body: str | None = None
    doi: str | None = None
    journal: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    issn: list[str] = field(default_factory=list)
    publisher: str | None = None
    keywords: list[str] = field(default_factory=list)
    language: str | None = None
    pdf_url: str | None = None
    online_date: str | None = None
    issue_date: str | None = None
    author_details: list[AuthorDetails] = field(default_factory=list)
    confidence: dict[str, float] = field(default_factory=lambda: dict.fromkeys(MAIN_FIELDS, 0.0))
    type: WorkType | None = None
    references: list[Reference] = field(default_factory=list)
    license: str | None = None
    retracted: bool = False
    partial: bool = False
    doubts: list[str] = field(default_factory=list)
    isbn: list[str] = field(default_factory=list)

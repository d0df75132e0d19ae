"""What a worker is asked, and what it answers. The asking side needs no more of the core than this imports."""

import pickle
import struct
from dataclasses import dataclass, field
from pathlib import Path

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document

LENGTH = struct.Struct("!Q")  # opens each message
CUT_SHORT = "The download was cut short."


def not_rendered(error: object) -> str:
    return f"The page could not be rendered ({error}), so its plain HTML was read."


@dataclass(frozen=True)
class Task:
    document: Document
    options: Options
    notes: tuple[str, ...] = ()  # what befell the page on its way here, for the article's `reason`
    save_in: Path | None = None
    assess_rendering: bool = False  # whether to fill the outcome's `render_need` and `template`
    plain: tuple[Document, Article] | None = None  # the same page before rendering, for the outcome's `effect`


@dataclass(frozen=True)
class Effect:
    """Of rendering a page. core/render_effect.py defines each part."""

    changes: list[str] = field(default_factory=list)
    settled: list[str] = field(default_factory=list)
    has_new_text: bool = True  # also if that is not known


@dataclass(frozen=True)
class Outcome:
    article: Article
    has_substance: bool = False
    render_need: str | None = None
    template: int = 0  # a bit for each kind of element on the page
    effect: Effect | None = None
    fault: str | None = None  # for the log: why the extraction itself failed
    save_error: str | None = None

    @classmethod
    def of_fault(cls, task: Task, summary: str, traceback: str | None = None) -> "Outcome":
        return cls(Article(task.document.url, "failed", f"Extraction failed ({summary})."), fault=traceback or summary)


def message(value: Task | Outcome) -> bytes:
    pickled = pickle.dumps(value)
    return LENGTH.pack(len(pickled)) + pickled

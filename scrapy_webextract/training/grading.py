"""How far a field is from a user's correction."""

import re
from dataclasses import replace
from enum import IntEnum
from typing import Any

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.extraction import extract_document
from scrapy_webextract.core.fields.taught import as_value
from scrapy_webextract.core.model.lessons import LABELLED_FIELDS, RULED_FIELDS
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.training.examples import Example, Expected
from scrapy_webextract.training.judging import is_right, overlap, runs

TEACHABLE = tuple(dict.fromkeys((*LABELLED_FIELDS, *RULED_FIELDS)))
_MAY_BE_MARKDOWN = re.compile(r"\]\(|^#{1,6} |^[|>] |\*\w|`", re.M)


class Grade(IntEnum):
    """Its value is the cost by which lessons are compared."""

    EXACT = 0
    NEAR = 1  # it counts as right
    MISSING = 100
    WRONG = 125


def grades(article: Article, expected: Expected) -> dict[str, Grade]:
    return {name: grade(name, getattr(article, name), expected) for name in TEACHABLE if name in expected}


def grade(name: str, value: Any, expected: Expected) -> Grade:
    wanted = expected[name]
    if name == "status":
        return Grade.EXACT if (value == "ok") == (wanted == "ok") else Grade.WRONG
    if not (value and wanted):
        return Grade.WRONG if value else Grade.MISSING if wanted else Grade.EXACT
    if name in LABELLED_FIELDS:
        if _as_text([value] if name == "date" else value) == _as_text(wanted):
            return Grade.EXACT
        return Grade.NEAR if is_right(name, value, expected) else Grade.WRONG
    # In a citation a missing last page, or a word too many, is the very thing that gets corrected.
    wanted = as_value(name, wanted)
    return Grade.EXACT if value == wanted else Grade.NEAR if _words(value) == _words(wanted) else Grade.WRONG


def options_for(example: Example, options: Options) -> Options:
    """The body is compared in the format in which it was corrected."""
    wanted = example.expected.get("body") or ""
    if not _MAY_BE_MARKDOWN.search(wanted):
        return options

    def likeness(untaught: Options) -> float:
        body = extract_document(example.document(), untaught).body or ""
        return overlap(runs(body.split(), 1), runs(wanted.split(), 1))

    best = max(Options(body_format="markdown", assume_article=True), Options(assume_article=True), key=likeness)
    return replace(options, body_format=best.body_format)


def _as_text(value: str | list[str]) -> str:
    return plain(value if isinstance(value, str) else "; ".join(value))


def _words(text: str) -> list[str]:
    return [word.lstrip("0") for word in tokens(text)]

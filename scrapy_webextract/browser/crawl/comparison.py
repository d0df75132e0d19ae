"""What rendering changed on a page."""

import re
from collections import Counter
from dataclasses import fields

from scrapy.http import Response

from scrapy_webextract.core.article import MAIN_FIELDS, Article

_ABOUT_THE_READING = ("url", "reason", "confidence", "doubts")
_COMPARED = [field.name for field in fields(Article) if field.name not in _ABOUT_THE_READING]
_CHANGED_WORDS = 0.05  # of a long text; layout alone moves a caption or a label in or out
_LINK = re.compile(rb"<a\s[^>]{0,500}?href", re.IGNORECASE)
_FEW_LINKS = 2  # as a cookie notice adds


def changed_fields(plain: Article, rendered: Article) -> list[str]:
    return [name for name in _COMPARED if _differs(name, getattr(plain, name), getattr(rendered, name))]


def has_gained_links(plain: Response, rendered: Response) -> bool:
    """A list of articles has no fields to change."""
    return len(_LINK.findall(rendered.body)) > len(_LINK.findall(plain.body)) + _FEW_LINKS


def _differs(name: str, plain: object, rendered: object) -> bool:
    if name in ("abstract", "body") and isinstance(plain, str) and isinstance(rendered, str):
        before, after = Counter(plain.split()), Counter(rendered.split())
        return (before - after).total() + (after - before).total() > _CHANGED_WORDS * max(before.total(), after.total())
    if name == "status" or name in MAIN_FIELDS:
        return plain != rendered
    return _size(rendered) > _size(plain)  # scripts add details; that one is read another way is mostly chance


def _size(value: object) -> int:
    """How many values it holds."""
    if isinstance(value, dict | list):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return bool(value)

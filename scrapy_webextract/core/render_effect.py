"""What rendering did to a page's article. The same text, weighed another way once it has layout, is no change."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields

from scrapy_webextract.core.article import MAIN_FIELDS, Article
from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.page.model import HIDDEN
from scrapy_webextract.core.text import tokens

_ABOUT_THE_READING = ("url", "status", "reason", "confidence", "doubts")
_COMPARED = [field.name for field in fields(Article) if field.name not in _ABOUT_THE_READING]
_CHANGED_WORDS = 0.05  # of a long text; a script may add a caption or a label
_FEW_LINKS = 2  # as a cookie notice adds
_FEW_LETTERS = 10  # as a counter or a clock has


class Comparison:
    def __init__(self, plain_page: Page, plain: Article, rendered: Analysis) -> None:
        self._plain_page, self._plain, self._rendered = plain_page, plain, rendered
        before, after = _Said(plain_page), _Said(rendered.page)
        self._added = (after.anywhere - before.anywhere) | (after.shown - before.shown)
        self._gone = (before.anywhere - after.anywhere) | (before.shown - after.shown)
        # Styles join and part words, but add no letters.
        self._new_letters = _letters(after.text - before.text) - _letters(before.text - after.text)

    def has_new_text(self) -> bool:
        """Whether scripts wrote anywhere on the page."""
        return self._new_letters.total() > _FEW_LETTERS

    def changes(self) -> list[str]:
        """The fields that scripts or styles have changed."""
        plain, rendered = self._plain, self._rendered.article
        changes = ["status"] * (plain.status != rendered.status) + list(filter(self._has_changed, _COMPARED))
        # A list of articles has no fields to change.
        if plain.status != "ok" and len(self._rendered.page.links) > len(self._plain_page.links) + _FEW_LINKS:
            changes.append("links")
        return changes

    def settled(self) -> list[str]:
        """The fields that were missing and are found, or were doubtful and have a sure value that is another."""
        cleared = _doubted(self._plain) - _doubted(self._rendered.article)
        values = ((name, getattr(self._plain, name), getattr(self._rendered.article, name)) for name in MAIN_FIELDS)
        return [name for name, old, new in values if new and old != new and (not old or name in cleared)]

    def _has_changed(self, name: str) -> bool:
        old, new = getattr(self._plain, name), getattr(self._rendered.article, name)
        # Scripts add details; that one is read another way is mostly chance.
        if old == new or (name not in MAIN_FIELDS and len([*_values(new)]) <= len([*_values(old)])):
            return False
        before, after = _words(_values(old)), _words(_values(new))
        moved = ((after - before) & self._added).total() + ((before - after) & self._gone).total()
        if name in ("abstract", "body"):
            return moved > _CHANGED_WORDS * max(before.total(), after.total())
        # A value need not be spelt as the page has it.
        shown = _words(self._rendered.page.blocks[index].text for index in self._rendered.blocks.get(name, ()))
        return bool(moved or shown & self._added or (new is True and self._added))


def _doubted(article: Article) -> set[str]:
    return {doubt.partition(":")[0] for doubt in article.doubts}


class _Said:
    """The words that a page shows, those of all its text, and all that a field may be read from."""

    def __init__(self, page: Page) -> None:
        self.shown = _words(block.text for block in page.blocks if not block.within & HIDDEN)
        self.text = self.shown + _words(block.text for block in page.blocks if block.within & HIDDEN)
        markup = (
            *(node.get("content") or node.get("title") for node, _ in page.metas),
            *(node.get("href") for node, _ in page.links),
            *(source for kind, source in page.scripts if "ld+json" in kind),
            page.title,
        )
        self.anywhere = self.text + _words(markup)


def _letters(words: Counter[str]) -> Counter[str]:
    return Counter("".join(words.elements()))


def _words(texts: Iterable[str]) -> Counter[str]:
    return Counter(tokens(" ".join(texts)))


def _values(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for one in value.values() if isinstance(value, dict) else value:
            yield from _values(one)
    elif value:
        yield str(value)

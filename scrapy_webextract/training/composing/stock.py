"""The corpus's texts and names, by fold and language."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from scrapy_webextract.core.text.languages import guess_language
from scrapy_webextract.core.text.names import is_chinese_name, is_group, usual_form
from scrapy_webextract.training.examples import Example

_UNREAD_SET = "sealed"  # people look at composed pages, and must not meet its texts there
_PERSON = re.compile(r"[A-Z][^\W\d]{0,15}\.? (?:[^\W\d]{1,12}\.? ){0,2}[A-Z][^\W\dA-Z]{1,20}")
_PARAGRAPH_LENGTHS = range(100, 1200)
_ABSTRACT_LENGTHS = range(100, 2500)
_LEAST_PARAGRAPHS = 4


class Text(NamedTuple):
    title: str
    abstract: str | None  # of a paper
    paragraphs: list[str]


@dataclass
class Stock:
    fold: int
    language: str
    texts: list[Text] = field(default_factory=list)
    names: list[str] = field(default_factory=list)

    @cached_property
    def papers(self) -> list[Text]:
        return [text for text in self.texts if len(text.abstract or "") in _ABSTRACT_LENGTHS]

    @cached_property
    def prose(self) -> list[Text]:
        """Texts with only their whole paragraphs, and no headings, captions or list items."""
        texts = (text._replace(paragraphs=list(filter(_is_paragraph, text.paragraphs))) for text in self.texts)
        return [text for text in texts if len(text.paragraphs) >= _LEAST_PARAGRAPHS]


def gather_stock(examples: list[Example]) -> list[Stock]:
    texts: dict[tuple[int, str], list[Text]] = defaultdict(list)
    names: dict[tuple[int, bool], set[str]] = defaultdict(set)
    for gold in (example.expected for example in examples if example.expected.get("set") != _UNREAD_SET):
        abstract = None if "lead" in gold else gold.get("abstract")
        paragraphs = [line for line in map(str.strip, (gold.get("body") or "").splitlines()) if line]
        language = guess_language(abstract or max(paragraphs, key=len, default=""))
        if gold.get("title") and language:
            texts[gold["fold"], language].append(Text(gold["title"], abstract, paragraphs))
        for name in map(usual_form, (gold.get("author") or ())[:8]):
            if is_chinese_name(name) or (_PERSON.fullmatch(name) and not is_group(name)):
                names[gold["fold"], is_chinese_name(name)].add(name)
    return [Stock(*key, own, sorted(names[key[0], key[1] == "zh"])) for key, own in sorted(texts.items())]


def _is_paragraph(line: str) -> bool:
    return len(line) in _PARAGRAPH_LENGTHS and line[-1] in ".。”"

"""What a model knows about single words, from how many sites use each and how."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

from scrapy_webextract.page import Page
from scrapy_webextract.text import tokens

LEAST_SITES = 6  # what fewer sites use would only help to remember them
_LEAST_SITES_OF_A_NAME = 2
_NAME = 100
_BESIDE_AN_INITIAL = re.compile(r"\b[A-Z]\. ([A-ZÀ-Þ][a-zß-ÿ]{1,20})\b|\b([A-ZÀ-Þ][a-zß-ÿ]{1,20}),? [A-Z]{1,2}[.,]")


class Usage(NamedTuple):
    """The words of one site."""

    anyhow: set[str]
    in_lower_case: set[str]
    as_names: set[str]

    def add(self, page: Page, authors: Iterable[str]) -> None:
        text = " ".join(block.text[:400] for block in page.blocks[:800])
        self.anyhow.update(tokens(text))
        self.in_lower_case.update(word for word in text.split() if word.islower())
        self.as_names.update(tokens(" ".join([*authors, *map("".join, _BESIDE_AN_INITIAL.findall(text))])))


class Lexicon:
    def __init__(self, entries: dict[str, int]) -> None:
        # Word -> 100 if it is mostly a name + 10 * how widespread it is + how often it is in lower case, each 0 to 9.
        self.entries = entries
        self.names = frozenset(word for word, entry in entries.items() if entry >= _NAME)
        self.ordinary = frozenset(word for word, entry in entries.items() if entry < _NAME and entry % 10 > 1)
        self.commonest = frozenset(word for word, entry in entries.items() if 70 <= entry < _NAME)

    @classmethod
    def count(cls, sites: list[Usage]) -> Self:
        anyhow, in_lower_case, as_names = (
            Counter(word for words in column for word in words) for column in zip(*sites, strict=True)
        )
        entries = {}
        for word, count in sorted(anyhow.items()):
            is_name = as_names[word] >= max(_LEAST_SITES_OF_A_NAME, 0.08 * count, 0.7 * in_lower_case[word])
            if (is_name or count >= LEAST_SITES) and len(word) > 1 and word.isalpha():
                spread = min((count // LEAST_SITES).bit_length(), 9)
                entries[word] = _NAME * is_name + 10 * spread + min(9 * in_lower_case[word] // count, 9)
        return cls(entries)

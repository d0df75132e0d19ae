"""What a model knows about single words, from how many sites use each and how."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log
from typing import Self

from scrapy_webextract.core.page import Page
from scrapy_webextract.core.text import tokens

LEAST_SITES = 6  # what fewer sites use would only help to remember them
_LEAST_SITES_OF_A_NAME = 2
_NAME = 100
# A short block's words towards the body, class names towards the body, and a page's prose towards a paper.
LEANINGS = ("wording", "naming", "topic")
_SLIGHT = 3  # tenths of the log of the odds
_BESIDE_AN_INITIAL = re.compile(r"\b[A-Z]\. ([A-ZÀ-Þ][a-zß-ÿ]{1,20})\b|\b([A-ZÀ-Þ][a-zß-ÿ]{1,20}),? [A-Z]{1,2}[.,]")


@dataclass
class Usage:
    """The words of one site."""

    anyhow: set[str] = field(default_factory=set)
    in_lower_case: set[str] = field(default_factory=set)
    as_names: set[str] = field(default_factory=set)
    # For each leaning, the words that speak against it and those that speak for it.
    sides: dict[str, tuple[set[str], set[str]]] = field(default_factory=lambda: {n: (set(), set()) for n in LEANINGS})

    def merge(self, other: Self) -> None:
        for own, more in zip(self._sets(), other._sets(), strict=True):
            own |= more

    def _sets(self) -> list[set[str]]:
        return [
            self.anyhow,
            self.in_lower_case,
            self.as_names,
            *(side for pair in self.sides.values() for side in pair),
        ]

    def add(self, page: Page, authors: Iterable[str]) -> None:
        text = " ".join(block.text[:400] for block in page.blocks[:800])
        self.anyhow.update(tokens(text))
        self.in_lower_case.update(word for word in text.split() if word.islower())
        self.as_names.update(tokens(" ".join([*authors, *map("".join, _BESIDE_AN_INITIAL.findall(text))])))


class Lexicon:
    def __init__(self, entries: dict[str, int], leanings: dict[str, dict[str, int]]) -> None:
        # Word -> 100 if it is mostly a name + 10 * how widespread it is + how often it is in lower case, each 0 to 9.
        self.entries = entries
        self.leanings = leanings
        self.names = frozenset(word for word, entry in entries.items() if entry >= _NAME)
        self.ordinary = frozenset(word for word, entry in entries.items() if entry < _NAME and entry % 10 > 1)
        self.commonest = frozenset(word for word, entry in entries.items() if 70 <= entry < _NAME)

    @classmethod
    def count(cls, sites: list[Usage]) -> Self:
        anyhow = _sites_of(site.anyhow for site in sites)
        in_lower_case = _sites_of(site.in_lower_case for site in sites)
        as_names = _sites_of(site.as_names for site in sites)
        entries = {}
        for word, count in sorted(anyhow.items()):
            is_name = as_names[word] >= max(_LEAST_SITES_OF_A_NAME, 0.08 * count, 0.7 * in_lower_case[word])
            if (is_name or count >= LEAST_SITES) and len(word) > 1 and word.isalpha():
                spread = min((count // LEAST_SITES).bit_length(), 9)
                entries[word] = _NAME * is_name + 10 * spread + min(9 * in_lower_case[word] // count, 9)
        return cls(entries, {name: _leanings([site.sides[name] for site in sites]) for name in LEANINGS})


def _sites_of(words_by_site: Iterable[set[str]]) -> Counter[str]:
    return Counter(word for words in words_by_site for word in words)


def _leanings(sides: list[tuple[set[str], set[str]]]) -> dict[str, int]:
    against, for_it = (_sites_of(pair[side] for pair in sides) for side in (0, 1))
    usual = (for_it.total() + 1) / (for_it.total() + against.total() + 2)
    leanings = {}
    for word, count in sorted((against + for_it).items()):
        share = (for_it[word] + 4 * usual) / (count + 4)
        leaning = round(10 * log(share / (1 - share) * (1 - usual) / usual))
        if max(against[word], for_it[word]) >= LEAST_SITES and abs(leaning) >= _SLIGHT:
            leanings[word] = leaning
    return leanings

"""The word lists of data/, and finding their phrases in text."""

import re
from functools import cache
from pathlib import Path
from typing import Final

from scrapy_webextract.core.text import squeezed, tokens

DATA: Final = Path(__file__).parents[2] / "data"
# English sets the order of a table's lists. Where languages tie, the commoner one wins.
_FIRST: Final = ("en", "de", "fr", "es", "pt", "it", "ru")
# The files are TOML of one simple form, which this reads ten times as fast as tomllib. A test compares the two.
_HEADING_OR_LIST: Final = re.compile(r'\n(?:\[(\w+)\]|([\w-]+) = "(?:"")?([^"]*))')


@cache
def table(name: str) -> dict[str, tuple[str, ...]]:
    """One table's lists, by name, with the phrases of all languages."""
    return {
        key: tuple(dict.fromkeys(map(str.strip, ",".join(parts).split(",")))) for key, parts in _tables()[name].items()
    }


@cache
def words(name: str, key: str) -> frozenset[str]:
    return frozenset(table(name)[key])


@cache
def squeezed_words(name: str, key: str) -> list[str]:
    return [squeezed(phrase) for phrase in table(name)[key]]


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    tables: dict[str, dict[str, list[str]]] = {}
    lists: dict[str, list[str]] = {}
    for file in sorted(DATA.rglob("*.toml"), key=_rank):
        for heading, key, phrases in _HEADING_OR_LIST.findall("\n" + file.read_bytes().decode()):
            if heading:
                lists = tables.setdefault(heading, {})
            else:
                lists.setdefault(key, []).append(phrases)
    return tables


def _rank(file: Path) -> tuple[int, str]:
    return _FIRST.index(file.stem) if file.stem in _FIRST else len(_FIRST), file.name


def any_of(name: str, key: str) -> str:
    """A regular expression for the phrases of one list, longest first."""
    return "(?:" + "|".join([re.escape(phrase) for phrase in sorted(table(name)[key], key=len, reverse=True)]) + ")"


class Phrases:
    """Tells which lists of a table have a phrase in a text. Each list is one bit: `phrases["abstract"]`."""

    def __init__(self, name: str) -> None:
        self.bits = {key: 1 << position for position, key in enumerate(table(name))}
        self._by_first_word: dict[str, list[tuple[list[str], int]]] = {}
        for key, phrases in table(name).items():
            for phrase in filter(None, map(tokens, phrases)):
                self._by_first_word.setdefault(phrase[0], []).append((phrase, self.bits[key]))

    def __getitem__(self, keys: str) -> int:
        """The bits of one list, or of several parted by spaces."""
        return sum(self.bits[key] for key in keys.split())

    def within(self, text_tokens: list[str]) -> int:
        found = 0
        for position, word in enumerate(text_tokens):
            if word in self._by_first_word:
                for phrase, bit in self._by_first_word[word]:
                    if len(phrase) == 1 or _stands_at(phrase, text_tokens, position):
                        found |= bit
        return found

    def opening(self, text_tokens: list[str]) -> tuple[int, int]:
        """The lists with the longest phrase that opens the text, and that phrase's length in tokens."""
        found = longest = 0
        if text_tokens and text_tokens[0] in self._by_first_word:
            for phrase, bit in self._by_first_word[text_tokens[0]]:
                if len(phrase) >= longest and (len(phrase) == 1 or _stands_at(phrase, text_tokens, 0)):
                    found, longest = (found if len(phrase) == longest else 0) | bit, len(phrase)
        return found, longest


def _stands_at(phrase: list[str], text_tokens: list[str], start: int) -> bool:
    end = start + len(phrase)
    return end <= len(text_tokens) and text_tokens[start + 1] == phrase[1] and text_tokens[start:end] == phrase


CUES: Final = Phrases("cues")

"""What the names that a page's makers gave to its elements suggest."""

import re
from typing import Final

from scrapy_webextract.core.page import Node
from scrapy_webextract.core.text.words import table

HINTS: Final = {name: 1 << position for position, name in enumerate(table("hints"))}
_WORD: Final = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_LONGEST_NAMES: Final = 200
_SHORTEST_STEM: Final = 5
_MOST_WORDS: Final = 5
_MOST_REMEMBERED: Final = 8192
_MOST_WRAPPERS: Final = 6
_EXACT: Final = {
    word: sum([bit for name, bit in HINTS.items() if word in table("hints")[name]])
    for group in table("hints").values()
    for word in group
}
_STEMS: Final = re.compile("|".join(sorted([word for word in _EXACT if len(word) >= _SHORTEST_STEM], key=len)[::-1]))


class _Word:
    def __init__(self, text: str, hints: int) -> None:
        self.text = text
        self.hints = hints


class Naming:
    """An element's class, id and like attributes, read."""

    __slots__ = ("first_class", "hints", "words")

    def __init__(self, names: str) -> None:
        words: list[str] = []
        hints = 0
        for written in _WORD.findall(names):
            word = _OF_WORDS.get(written) or _read_word(written)
            hints |= word.hints
            if len(words) < _MOST_WORDS and word.text not in words:
                words.append(word.text)
        self.words = words
        self.hints = hints
        self.first_class = names.partition(" ")[0][:24].rstrip("0123456789")


_OF_WORDS: Final[dict[str, _Word]] = {}
_OF_NAMES: Final[dict[str, Naming]] = {}
NAMELESS: Final = Naming("")


def hint_bits(names: str) -> int:
    """The bits of one list, or of several parted by spaces."""
    return sum([HINTS[name] for name in names.split()])


def names_of(node: Node) -> str:
    if node.is_bare:
        return node.classes
    get = node.element.attr
    name, meaning = get("id"), get("itemprop") or get("rel" if node.tag == "a" else "data-testid") or get("property")
    return f"{node.classes} {name or ''} {meaning or ''}"[:_LONGEST_NAMES] if name or meaning else node.classes


def naming_of(node: Node) -> Naming:
    names = names_of(node)
    naming = _OF_NAMES.get(names)
    if naming is None:
        if len(_OF_NAMES) > _MOST_REMEMBERED:
            _OF_NAMES.clear()
        naming = _OF_NAMES[names] = Naming(names)
    return naming


def inline_hints(node: Node) -> int:
    """The hints of an inline element and of those around it within its block."""
    hints = 0
    for _ in range(_MOST_WRAPPERS):
        if node.inline_in is None or node.parent is None:
            break
        hints |= naming_of(node).hints
        node = node.parent
    return hints


def _read_word(written: str) -> _Word:
    word = written.lower()
    hints = _EXACT.get(word, 0) | _EXACT.get(word.removesuffix("s"), 0)
    if len(word) >= _SHORTEST_STEM:
        for stem in _STEMS.findall(word):
            hints |= _EXACT[stem]
    if len(_OF_WORDS) > _MOST_REMEMBERED:
        _OF_WORDS.clear()
    return _OF_WORDS.setdefault(written, _Word(word, hints))

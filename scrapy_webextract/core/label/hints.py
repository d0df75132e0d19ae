"""What the names that a page's makers gave to its elements suggest."""

import re
from functools import lru_cache

from scrapy_webextract.core.page import Node
from scrapy_webextract.core.text.words import table

HINTS = {name: 1 << position for position, name in enumerate(table("hints"))}
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_LONGEST_NAMES = 200
_SHORTEST_STEM = 5
_NAMING_ATTRIBUTES = frozenset(
    ("id", "itemprop", "rel", "property", "role", "data-testid", "data-test", "data-component")
)
_EXACT = {
    word: sum(bit for name, bit in HINTS.items() if word in table("hints")[name])
    for group in table("hints").values()
    for word in group
}
_STEMS = re.compile(
    "|".join(sorted((word for word in _EXACT if len(word) >= _SHORTEST_STEM), key=lambda word: -len(word)))
)


def names_of(node: Node) -> str:
    attrs = node.attrs
    if not attrs:
        return ""
    names = attrs.get("class", "")
    if not _NAMING_ATTRIBUTES.isdisjoint(attrs):
        names += " " + " ".join([value for key, value in attrs.items() if key in _NAMING_ATTRIBUTES])
    return names[:_LONGEST_NAMES]


@lru_cache(maxsize=4096)
def read_names(names: str) -> tuple[int, tuple[str, ...], str]:
    """The hints in an element's names, their first few words, and the first class without its numbers."""
    words = tuple(dict.fromkeys(map(str.lower, _WORD.findall(names))))
    bits = 0
    for word in words:
        bits |= _word_hints(word)
    return bits, words[:5], names.partition(" ")[0][:24].rstrip("0123456789")


def inline_hints(node: Node) -> int:
    """The hints of an inline element and of those around it within its block."""
    bits = 0
    for _ in range(6):
        if node.inline_in is None or node.parent is None:
            break
        if node.attrs:
            bits |= read_names(names_of(node))[0]
        node = node.parent
    return bits


@lru_cache(maxsize=4096)
def _word_hints(word: str) -> int:
    bits = _EXACT.get(word, 0) | _EXACT.get(word.removesuffix("s"), 0)
    for stem in _STEMS.findall(word):
        bits |= _EXACT[stem]
    return bits

"""The BibTeX entry that a page offers for its own article."""

import re
from itertools import takewhile
from string import ascii_letters

from scrapy_webextract.core.fields.citation.surroundings import Surroundings
from scrapy_webextract.core.text import squeezed

_INITIALS = {"@" + letter for letter in ascii_letters}
_OPENING = re.compile(r"@[A-Za-z]{4,15} ?\{")
_FIELD = re.compile(
    r"\b(title|journal|booktitle|volume|number|pages|publisher|doi) {0,20}= {0,20}"
    r'[{"]([^=]{1,400}?)[}"]\s{0,9}(?:,|\}\s{0,9}$)',
    re.I,
)
_MOST_ENTRIES = 3
_MOST_LINES = 30
_LONGEST_ENTRY = 20_000


def own_entry(around: Surroundings) -> dict[str, str]:
    """Its fields by their BibTeX names, without those that are written in TeX. Empty if the page has none."""
    title = squeezed(around.title)
    for block in [block for block in around.beginning(_INITIALS) if _OPENING.match(block.text)][:_MOST_ENTRIES]:
        following = takewhile(lambda line: line.text[0] != "@", around.blocks[block.index + 1 :][:_MOST_LINES])
        text = " ".join(line.text for line in (block, *following) if line.node is block.node or "=" in line.text)
        entry = {
            name.lower(): " ".join(re.sub(r"[{}]|\\(?=&)", "", value).split())
            for name, value in reversed(_FIELD.findall(text[:_LONGEST_ENTRY]))
        }
        if title and squeezed(entry.get("title", "")) == title:
            return {name: value for name, value in entry.items() if value and "\\" not in value}
    return {}

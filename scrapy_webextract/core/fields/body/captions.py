"""Numbered captions, and the controls that stand beside them."""

import re
from functools import cache
from itertools import islice
from typing import Final

from scrapy_webextract.core.page import Block
from scrapy_webextract.core.page.model import BUTTON, CAPTION, HIDDEN
from scrapy_webextract.core.page.tags import kind_of_class
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.scripts import is_cjk
from scrapy_webextract.core.text.words import table, words

Label = tuple[str, str]  # the kind of exhibit, and its number

_LONGEST_CONTROL: Final = 120  # characters
_SHORTEST_COPY: Final = 40
_FIRST_LINES: Final = 3  # of a caption, which a shorter copy may repeat
_SETS_OFF: Final = ".:：．|—–-"


@cache
def _label_pattern() -> re.Pattern[str]:
    kinds = [word for kind in ("figure", "table", "other") for word in table("exhibits")[kind]]
    names = "|".join(sorted(kinds, key=len, reverse=True))
    return re.compile(
        rf"[■▪▶ ]{{0,2}}((?i:{names}))\.? ?([A-Z]?\.?\d{{1,3}}(?:[.-]\d{{1,2}})?[A-Za-z]?(?![a-z])|[IVX]{{1,5}}\b)"
    )


def label_of(block: Block) -> Label | None:
    """None for a sentence that opens with a mention: "Table 2 shows"."""
    found = _label_pattern().match(block.text)
    if found is None:
        return None
    after = block.text[found.end() : found.end() + 3]
    first = after.lstrip()[:1]
    if first and first not in _SETS_OFF and not block.within & CAPTION:
        is_own_run = block.runs[0][0].strip() == found[0] and block.runs[0][1].tag != "a"
        is_sentence = first.islower() or first in ",;)" or (is_cjk(first) and after[0] != " ")
        if is_sentence or not (first.isalpha() or is_own_run):
            return None
    return _label(found)


def mentioned(text: str) -> list[Label]:
    return [_label(found) for found in _label_pattern().finditer(text)]


def _label(found: re.Match[str]) -> Label:
    word = found[1].lower()
    kind = "table" if word in words("exhibits", "table") else "figure" if word in words("exhibits", "figure") else word
    return kind, found[2].lower()


def without_label(text: str) -> str:
    found = _label_pattern().match(text)
    return text[found.end() :].strip(_SETS_OFF + " ") if found else text


def is_bare_label(block: Block) -> bool:
    return not without_label(block.text)


def is_control(block: Block) -> bool:
    """A link or button that opens or downloads an exhibit, or the exhibit's own DOI."""
    text = block.text
    if len(text) > _LONGEST_CONTROL:
        return False
    if block.within & BUTTON or block.link_length >= len(text.replace(" ", "")) - 2:
        return True
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text).replace("Power Point", "")
    said = [word for word in tokens(parted) if not word[0].isdigit()]
    return _control_words().issuperset(said) or (len(text.split()) < 3 and "10." in text and "doi" in said)


@cache
def _control_words() -> frozenset[str]:
    return frozenset(tokens(" ".join(table("exhibits")["controls"])))


def caption_texts(blocks: list[Block]) -> list[Block]:
    """Without controls, and without the copies that a viewer shows."""
    kept: dict[str, Block] = {}
    for block in blocks:
        key = squeezed(block.text)
        may_be_part = len(key) > _SHORTEST_COPY or is_bare_label(block)
        is_copy = key in kept or (may_be_part and any(key in other for other in islice(kept, _FIRST_LINES)))
        is_unseen = block.within & HIDDEN and kind_of_class(block.runs[0][1].classes) == "unseen"
        if key and not (is_copy or is_unseen) and (label_of(block) or not is_control(block)):
            kept[key] = block
    texts = list(kept.values())
    if len(texts) > 1 and is_bare_label(texts[0]) and label_of(texts[1]):
        return texts[1:]
    return texts

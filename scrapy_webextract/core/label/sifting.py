"""Leaving out the blocks that are plainly a page's furniture, which are half of all."""

from collections.abc import Iterator
from itertools import pairwise

from scrapy_webextract.core.label.hints import HINTS, inline_hints
from scrapy_webextract.core.label.places import Places
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import (
    ARTICLE,
    ASIDE,
    BUTTON,
    DIALOG,
    FOOTER,
    FORM,
    HEADER,
    HEADING,
    HIDDEN,
    NAV,
    PRE,
    TABLE,
    TIME,
)  # fmt: skip
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE

_WRAPPERS = (NAV, HEADER, FOOTER, ASIDE, FORM, DIALOG, HIDDEN)
_CONTROLS, _MARGINS = NAV | DIALOG | FORM | BUTTON, FOOTER | ASIDE
_FIELD_HINTS = HINTS["author"] | HINTS["abstract"]
_LINE = 60  # characters
_AFTER_HEADLINE = 12  # blocks
_AFTER_ROOT = 40
_PARAGRAPH = 120  # characters
_AMID_TEXT = 30  # blocks between two paragraphs


def sifted(page: Page, places: Places, body_root: Node | None, is_dense: bool) -> Iterator[tuple[Block, int]]:
    """The other blocks, each with what it can be trusted to stand within. Dense scripts say more in less."""
    trusted = _trusted_flags(page)
    start, end = (body_root.start, body_root.end) if body_root else (0, len(page.blocks))
    far_after = end + _AFTER_ROOT
    if end - start > 0.7 * len(page.blocks):
        start = end = 0
    amid_text = _between_paragraphs(page, trusted, _PARAGRAPH // 3 if is_dense else _PARAGRAPH)
    seen: dict[tuple[str, str | None, int], int] = {}
    head_ends = link_run = 0
    for block in page.blocks:
        node, index, within, length = block.node, block.index, block.within & trusted, len(block.text)
        is_link = block.link_length >= 0.85 * length
        link_run = link_run + 1 if is_link else 0
        if node.tag == "h1":
            head_ends = index + _AFTER_HEADLINE
            yield block, within
            continue
        is_outside = not start <= index < end
        if within & _CONTROLS and (is_link or (is_outside and length < 3 * _LINE)):
            if within & (NAV | BUTTON) == NAV and is_link:
                continue
            is_furniture = index > head_ends and not MAY_HOLD_DATE(block.text[:200])
        elif within & _MARGINS and is_outside and not within & ARTICLE and length < 3 * _LINE:
            is_furniture = is_link or not MAY_HOLD_DATE(block.text)
        elif (is_link or length < _LINE) and not within & (PRE | TIME):
            kind = (node.tag, node.attrs.get("class"), node.depth)
            times = seen[kind] = seen.get(kind, 0) + 1
            if index <= head_ends:
                is_furniture = False
            elif amid_text[index]:
                is_furniture = link_run > 8
            elif is_link:
                is_furniture = (times > 2 and not within & HEADING) or times > 5 if is_outside else link_run > 8
            else:
                is_minor = is_outside and not within & (HEADING | TABLE) and (times > 12 or index > far_after)
                is_furniture = is_minor and times > 1 and not MAY_HOLD_DATE(block.text)
        else:
            is_furniture = False
        if is_furniture and not within & NAV and index < far_after and length < _LINE:
            place = places[node]
            is_furniture = not (place.latest | place.near | inline_hints(block.runs[0][1])) & _FIELD_HINTS
        if not is_furniture:
            yield block, within


def _between_paragraphs(page: Page, trusted: int, least: int) -> bytearray:
    """For each block, whether it stands in running text, which may go on far beyond the body root."""
    apart = (_CONTROLS | _MARGINS | HIDDEN) & trusted
    paragraphs = [b for b in page.blocks if len(b.text) - b.link_length > least and not b.within & apart]
    between = bytearray(len(page.blocks))
    for before, after in pairwise(paragraphs):
        if (gap := after.index - before.index) < _AMID_TEXT and abs(before.node.depth - after.node.depth) < 3:
            between[before.index : after.index] = b"\1" * gap
    return between


def _trusted_flags(page: Page) -> int:
    """A nav or a form that holds most of the text was left open, or is the page's frame."""
    lengths: dict[int, int] = {}
    for block in page.blocks:
        lengths[block.within] = lengths.get(block.within, 0) + len(block.text) - block.link_length
    most = 0.8 * sum(lengths.values())
    return ~sum(flag for flag in _WRAPPERS if sum([n for within, n in lengths.items() if within & flag]) > most)

"""Labels with their values: table rows, terms and definitions, headings over a line, and "Label: value"."""

import re
from functools import cache
from typing import Final

from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BUTTON, HEADING, LINK, NAV
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.words import squeezed_words, table

PAIR_LABELS: Final = {name: 1 << position for position, name in enumerate(table("labels"))}
_LONGEST_LABEL: Final = 40  # characters
_MOST_VALUES: Final = 40  # blocks under one label
_IDLE_WORDS: Final = re.compile(r" the\b| in [A-Z][a-z]+(?:ish|ese|an|ch):?$")  # as in "Title of the paper in Polish"
_COLONS: Final = (":", "：")
_AFTER_LABEL: Final = " \t:：】]—"


class Pair:
    __slots__ = ("block", "labels", "number", "value")

    def __init__(self, labels: int, block: Block, value: str, number: int = 0) -> None:
        self.labels = labels  # bits of PAIR_LABELS
        self.block = block  # that holds the value
        self.value = value
        self.number = number  # among the values of its label


class Pairs:
    def __init__(self, page: Page, skipped: set[int]) -> None:
        self.all: list[Pair] = []
        self.by_block: dict[int, Pair] = {}
        self.labels = 0  # all that the page has
        self._blocks = page.blocks
        self._known = _labels_by_text()
        for block in page.blocks:
            if not (block.within & (LINK | BUTTON) or block.index in skipped):
                self._read(block)

    def under(self, name: str) -> list[Pair]:
        bit = PAIR_LABELS[name]
        return [pair for pair in self.all if pair.labels & bit] if self.labels & bit else []

    def _read(self, block: Block) -> None:
        text = block.text
        if block.cells is not None:
            self._read_row(block, [cell.text for cell in block.cells if cell.text not in _COLONS])
        elif len(text) <= _LONGEST_LABEL and (labels := self._labels(text)):
            if not block.within & NAV:
                for number, value in enumerate(self._values_after(block)):
                    self._add(Pair(labels, value, value.text, number))
        elif (end := _end_of_label(block)) and (labels := self._labels(text[:end])):
            self._add(Pair(labels, block, text[end:].lstrip(_AFTER_LABEL)))

    def _read_row(self, row: Block, cells: list[str]) -> None:
        """Labels stand before their values, or all in one row above them."""
        labels = [self._labels(cell) for cell in cells]
        if len(cells) > 1 and all(labels[:2]):
            for number, below in enumerate(self._rows_below(row)):
                for heading, cell in list(zip(labels, below.cells or [], strict=False))[::-1]:
                    self._add(Pair(heading, below, cell.text, number))
            return
        for column in range(0, len(cells) - 1, 2):
            self._add(Pair(labels[column], row, cells[column + 1].lstrip(_AFTER_LABEL)))

    def _rows_below(self, row: Block) -> list[Block]:
        rows = []
        for block in self._blocks[row.index + 1 : row.index + 1 + _MOST_VALUES]:
            if len(block.cells or []) != len(row.cells or []):
                break
            rows.append(block)
        return rows

    def _labels(self, text: str) -> int:
        if len(text) > _LONGEST_LABEL:
            return 0
        if "(s)" in text and squeezed(text) not in self._known:
            text = text.replace("(s)", "")
        if text.count(" ") > 1 and squeezed(text) not in self._known:
            text = _IDLE_WORDS.sub("", text)
        return self._known.get(squeezed(text), 0)

    def _add(self, pair: Pair) -> None:
        if pair.value and pair.labels:
            self.all.append(pair)
            self.labels |= pair.labels
            earlier = self.by_block.get(pair.block.index)
            if earlier is None or earlier.number or pair.value != pair.block.text:
                self.by_block[pair.block.index] = pair

    def _values_after(self, label: Block) -> list[Block]:
        """The next block, and those that share its element or stand beside it in the same way."""
        following = self._blocks[label.index + 1 : label.index + 1 + _MOST_VALUES]
        if not following or self._labels(following[0].text):
            return []
        if following[0].text in _COLONS and len(following) > 1:
            label = following.pop(0)
        first = following[0]
        holder = _widest_without(first.node, label.index)
        values = [first]
        for block in following[1:]:
            is_sibling = block.node.parent is first.node.parent and block.node.tag == first.node.tag
            is_inside = holder.start > label.index and block.index < holder.end
            if not (is_inside or (is_sibling and not block.within & HEADING)) or self._labels(block.text):
                break
            if not is_inside and _end_of_label(block) and block.text[_end_of_label(block)] in ":：":
                break
            values.append(block)
        return values


def labels_of(text: str) -> int:
    return _labels_by_text().get(squeezed(text), 0)


def _end_of_label(block: Block) -> int:
    """Where a label would end: at a colon, or with an element of its own. 0 if nowhere."""
    text = block.text
    for mark in (":",) if text.isascii() else (":", "：", "】", "—"):
        if (end := text.find(mark, 1, _LONGEST_LABEL)) > 0:
            return end
    first, node = block.runs[0]
    is_apart = len(block.runs) > 1 and node is not block.node and len(first) < _LONGEST_LABEL
    return end if is_apart and not node.within & LINK and (end := len(first.strip())) < len(text) else 0


def _widest_without(node: Node, index: int) -> Node:
    """The outermost element around a node that begins after a block."""
    while node.parent is not None and node.parent.holder.start > index:
        node = node.parent.holder
    return node


@cache
def _labels_by_text() -> dict[str, int]:
    known: dict[str, int] = {}
    for name, bit in PAIR_LABELS.items():
        for label in squeezed_words("labels", name):
            known[label] = known.get(label, 0) | bit
    known.pop("", 0)
    return known

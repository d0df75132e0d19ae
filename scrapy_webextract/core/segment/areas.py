"""What is drawn on a page, as a tree of areas."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil
from typing import Final, NamedTuple

from scrapy_webextract.core.page import Block, Box, Node, Page

_SMALLEST_IMAGE: Final = 24  # smaller ones are icons and spacers
_FAR_RIGHT: Final = 2600  # carousels and drawers park their content beyond any screen
_GLYPH_WIDTH: Final = 8


class Leaf(NamedTuple):
    """A text block or an image."""

    holder: Node
    position: int  # among the page's blocks
    is_text: bool
    box: Box
    lines: int


@dataclass(slots=True)
class Area:
    """An element that holds text or images, a single leaf, or several areas that one cut left together."""

    box: Box  # around what is drawn: an element's own box collapses around floats
    lines: int
    ink: int  # how much of the box is covered by leaves
    span: range = range(0)  # in `Areas.leaves`
    node: Node | None = None
    parts: list[Area] | None = None


class Areas:
    """Areas are measured only when asked for, since the cuts follow a single path down the tree."""

    def __init__(self, page: Page) -> None:
        self.leaves = leaves = _leaves(page)
        self._starts: dict[Node, list[tuple[int, Node | None]]] = {page.nodes[0]: []}
        for number, leaf in enumerate(leaves):
            child, node = None, leaf.holder
            while node not in self._starts:
                self._starts[node] = [(number, child)]
                child, node = node, (node.parent or node).holder
            self._starts[node].append((number, child))
        self._lefts, self._tops = [leaf.box[0] for leaf in leaves], [leaf.box[1] for leaf in leaves]
        self._rights = [leaf.box[0] + leaf.box[2] for leaf in leaves]
        self._bottoms = [leaf.box[1] + leaf.box[3] for leaf in leaves]
        self._lines = [leaf.lines for leaf in leaves]
        # A picture says less about where the article is than text of the same size.
        self._ink = [leaf.box[2] * leaf.box[3] // (1 if leaf.is_text else 4) for leaf in leaves]
        self.root = self._measure(range(len(leaves)), page.nodes[0]) if leaves else None

    def parts(self, area: Area) -> list[Area]:
        """The children of the first node at or under an area that has several. A leaf has none."""
        if area.parts is None:
            starts = self._starts[area.node] if area.node else []
            while len(starts) == 1:
                starts = self._starts[only] if (only := starts[0][1]) else []
            stops = [start for start, _ in starts[1:]] + [area.span.stop]
            area.parts = [self._measure(range(at, stop), node) for (at, node), stop in zip(starts, stops, strict=False)]
        return area.parts

    def _measure(self, span: range, node: Node | None) -> Area:
        if len(span) == 1:
            return Area(self.leaves[span.start].box, self._lines[span.start], self._ink[span.start], span, node)
        part = slice(span.start, span.stop)
        left, top = min(self._lefts[part]), min(self._tops[part])
        box = (left, top, max(self._rights[part]) - left, max(self._bottoms[part]) - top)
        return Area(box, sum(self._lines[part]), sum(self._ink[part]), span, node)


def joined(areas: list[Area]) -> Area:
    if len(areas) == 1:
        return areas[0]
    box = around([area.box for area in areas])
    return Area(box, sum(area.lines for area in areas), sum(area.ink for area in areas), parts=areas)


def around(boxes: list[Box]) -> Box:
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    return left, top, max(box[0] + box[2] for box in boxes) - left, max(box[1] + box[3] for box in boxes) - top


def _leaves(page: Page) -> list[Leaf]:
    """In document order, so that the leaves of an element stand together."""
    leaves = [
        Leaf(block.node, block.index, True, box, block.lines or _estimated_lines(block, box))
        for block in page.blocks
        if (box := block.box) and _on_the_page(box)
    ]
    leaves += [
        Leaf(node.holder, position, False, box, 1)
        for node, position in page.images
        if (box := node.box) and min(box[2:]) >= _SMALLEST_IMAGE and _on_the_page(box) and not _in_row(node, page)
    ]
    leaves.sort(key=lambda leaf: (leaf.position, leaf.is_text))
    return leaves


def _in_row(image: Node, page: Page) -> bool:
    """A table row that reads as one block is one leaf, pictures and all."""
    holder = image.holder
    first = page.blocks[holder.start] if holder.end > holder.start else None
    return bool(first and first.cells and first.node.index <= holder.index)


def _on_the_page(box: Box) -> bool:
    left, top, width, height = box
    return width > 1 and height > 1 and -width / 2 < left < _FAR_RIGHT and top > -height / 2


def _estimated_lines(block: Block, box: Box) -> int:
    return ceil(len(block.text) * (block.font_size / 2 or _GLYPH_WIDTH) / box[2])

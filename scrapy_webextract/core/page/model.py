"""Nodes, text blocks and the page that holds them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Final

Box = tuple[int, int, int, int]  # left, top, width, height, in CSS pixels from the document's corner

# What a node stands within, itself included. Plain ints: enum flags would double the cost of the walk.
LINK: Final = 1 << 0
BOLD: Final = 1 << 1
ITALIC: Final = 1 << 2
SUP: Final = 1 << 3
SUB: Final = 1 << 4
CODE: Final = 1 << 5
PRE: Final = 1 << 6
HEADING: Final = 1 << 7
LIST: Final = 1 << 8
TABLE: Final = 1 << 9
QUOTE: Final = 1 << 10
FIGURE: Final = 1 << 11
CAPTION: Final = 1 << 12
BUTTON: Final = 1 << 13
FORM: Final = 1 << 14
NAV: Final = 1 << 15
HEADER: Final = 1 << 16
FOOTER: Final = 1 << 17
ASIDE: Final = 1 << 18
ARTICLE: Final = 1 << 19
MAIN: Final = 1 << 20
DIALOG: Final = 1 << 21
TIME: Final = 1 << 22
SMALL: Final = 1 << 23
HIDDEN: Final = 1 << 24
FORMULA: Final = 1 << 25
NOTE: Final = 1 << 26  # a sidenote or pop-up, which was taken out of its sentence


class Node:
    """An element. The blocks inside it are `page.blocks[node.start:node.end]`."""

    __slots__ = (
        "_attrs", "box", "classes", "depth", "element", "end", "index", "inline_in", "is_bare", "parent", "start",
        "tag", "within",
    )  # fmt: skip

    def __init__(self, tag: str, element: Any, classes: str, parent: Node | None, index: int, depth: int, within: int):
        self.tag = tag
        self.element = element  # the parser's or the capture's: see elements.py
        self.classes = classes
        self.is_bare = False  # known to have none of the RARE_ATTRIBUTES of elements.py
        self._attrs: dict[str, str] | None = None
        self.parent = parent
        self.index = index  # in `page.nodes`, which is in document order
        self.depth = depth
        self.within = within
        self.inline_in: Node | None = None  # None for a block-level element
        self.start = self.end = 0  # kept for block-level elements only
        self.box: Box | None = None

    def get(self, name: str) -> str:
        """One attribute, or an empty string."""
        return self.element.attr(name) or ""

    @property
    def attrs(self) -> dict[str, str]:
        """Most are never asked for, so they stay with the parser until then. `get` is cheaper."""
        if self._attrs is None:
            self._attrs = {name: self.get(name) for name in self.element.attrs}
        return self._attrs

    @property
    def holder(self) -> Node:
        """The nearest block-level element, itself included. Stored, it would be a cycle for the collector to find."""
        return self.inline_in or self

    def lineage(self, stop: Node | None = None) -> Iterator[Node]:
        """This node and its ancestors, up to but without `stop`."""
        node: Node | None = self
        while node is not None and node is not stop:
            yield node
            node = node.parent


Run = tuple[str, Node]  # a stretch of text as written, and the innermost element around it


class Block:
    """A paragraph, heading, line, list item or table row: the unit that gets a label."""

    __slots__ = (
        "box", "cells", "continues", "font_size", "font_weight", "index", "lines", "link_length", "node", "runs",
        "text", "within",
    )  # fmt: skip

    def __init__(self, index: int, text: str, node: Node, runs: list[Run], within: int, link_length: int):
        self.index = index
        self.text = text
        self.node = node
        self.runs = runs
        self.within = within  # what all of its text stands within
        self.link_length = link_length
        self.continues = False  # only one line break parts it from the block before
        self.cells: list[Block] | None = None  # of a table row
        self.box: Box | None = None  # None without layout, and when the block is not drawn
        self.font_size = 0.0
        self.font_weight = self.lines = 0


@dataclass
class Page:
    url: str | None
    has_layout: bool = False
    nodes: list[Node] = field(default_factory=list)  # the first is the document itself
    blocks: list[Block] = field(default_factory=list)
    title: str = ""  # of the title tag
    # Elements that say something without text, each with the index of the block at which it stands.
    images: list[tuple[Node, int]] = field(default_factory=list)
    links: list[tuple[Node, int]] = field(default_factory=list)  # a and link
    metas: list[tuple[Node, int]] = field(default_factory=list)  # meta, and the spans of COinS
    properties: list[tuple[Node, int]] = field(default_factory=list)  # of microdata
    inputs: list[tuple[Node, int]] = field(default_factory=list)
    scripts: list[tuple[str, str]] = field(default_factory=list)  # type and source
    text_areas: list[str] = field(default_factory=list)
    language: str = ""  # as the html element declares it

    def links_at(self, start: int, end: int) -> list[tuple[Node, int]]:
        """The links that stand at a range of blocks."""
        first, last = [bisect_left(self.links, index, key=itemgetter(1)) for index in (start, end)]
        return self.links[first:last]

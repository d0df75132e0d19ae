"""Nodes, text blocks and the page that holds them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

Box = tuple[int, int, int, int]  # left, top, width, height, in CSS pixels from the document's corner

# What a node stands within, itself included. Plain ints: enum flags would double the cost of the walk.
(
    LINK, BOLD, ITALIC, SUP, SUB, CODE, PRE, HEADING, LIST, TABLE, QUOTE, FIGURE, CAPTION, BUTTON, FORM,
    NAV, HEADER, FOOTER, ASIDE, ARTICLE, MAIN, DIALOG, TIME, SMALL, HIDDEN,
) = (1 << bit for bit in range(25))  # fmt: skip
WITHIN_BITS = 25


class Node:
    """An element. The blocks inside it are `page.blocks[node.start:node.end]`."""

    __slots__ = ("attrs", "box", "depth", "end", "index", "inline_in", "parent", "start", "tag", "within")

    def __init__(self, tag: str, attrs: Mapping[str, str], parent: Node | None, index: int, depth: int, within: int):
        self.tag = tag
        self.attrs = attrs
        self.parent = parent
        self.index = index  # in `page.nodes`, which is in document order
        self.depth = depth
        self.within = within
        self.inline_in: Node | None = None  # None for a block-level element
        self.start = self.end = 0  # kept for block-level elements only
        self.box: Box | None = None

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
    metas: list[tuple[Node, int]] = field(default_factory=list)
    inputs: list[tuple[Node, int]] = field(default_factory=list)
    scripts: list[tuple[str, str]] = field(default_factory=list)  # type and source
    language: str = ""  # as the html element declares it

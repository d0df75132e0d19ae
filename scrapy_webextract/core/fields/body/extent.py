"""Where an article's text lies on its page, and what stands there without being part of it."""

from bisect import bisect_left
from typing import Final

from scrapy_webextract.core.fields.body.images import name_words
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import ASIDE, DIALOG, FOOTER, FORM, NAV
from scrapy_webextract.core.text.words import words

_MARGINS: Final = ASIDE | NAV | FORM | FOOTER | DIALOG


class Extent:
    def __init__(self, page: Page, body: list[Block], title: Block | None, taken: set[int]) -> None:
        """`taken` are the indices of the blocks of other fields."""
        self.page = page
        self.indices = [block.index for block in body]
        self.chosen = set(self.indices)
        self.taken = taken
        self.first, self.last = self.indices[0], self.indices[-1]
        self.title = title.index if title and title.index < self.first else self.first - 1

    def holds_text(self, node: Node) -> bool:
        at = bisect_left(self.indices, node.start)
        return at < len(self.indices) and self.indices[at] < node.end

    def branch(self, node: Node) -> Node:
        """The largest block-level element around a node that has none of the text, if there is one."""
        node = node.holder
        while node.parent and not self.holds_text(node.parent.holder):
            node = node.parent.holder
        return node

    def is_furniture(self, node: Node) -> bool:
        """Whether an element between a node and the text is a margin, an advert, a teaser or the like."""
        while node.parent and (node.inline_in or not self.holds_text(node)):
            names = name_words(f"{node.classes} {node.get('id')[:60]}")
            if node.within & ~node.parent.within & _MARGINS or not names.isdisjoint(words("exhibits", "furniture")):
                return True
            node = node.parent
        return False

    def covers(self, node: Node, index: int) -> bool:
        """Whether a node at a block's index stands among the paragraphs, or after the last one in its element."""
        if index <= self.last:
            return index >= self.first
        around = self.page.blocks[self.last].node
        around = around.parent.holder if around.parent and around.end == self.last + 1 else around
        branch = self.branch(node)
        follows = branch.start <= self.last + 1 or self.holds_text(branch)
        return follows and index <= around.end and around in list(node.lineage())

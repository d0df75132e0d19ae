"""Mending the running text by the page's structure: what belongs among its paragraphs, and where it ends."""

import re
from typing import Final

from scrapy_webextract.core.fields.body.captions import label_of
from scrapy_webextract.core.fields.body.exhibits import is_data
from scrapy_webextract.core.fields.body.extent import Extent
from scrapy_webextract.core.fields.body.images import name_words
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import (
    ARTICLE,
    CAPTION,
    FIGURE,
    FORMULA,
    HEADING,
    HIDDEN,
    LINK,
    NAV,
    NOTE,
    PRE,
    TABLE,
    TIME,
)
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.words import words

_NUMBER: Final = re.compile(r"[(\[（] ?[A-Z]?\.?\d{1,3}(?:[.-]\d{1,3})?[a-z]? ?[)\]）]")
_LONGEST_NUMBER: Final = 12  # characters
_LONGEST_HEADING: Final = 250
_SHORTEST_STORY: Final = 150
_BYLINE_BLOCKS: Final = 5
_MOST_FORMULA_BLOCKS: Final = 6  # after the last paragraph


def is_equation_number(text: str) -> bool:
    return len(text) <= _LONGEST_NUMBER and _NUMBER.fullmatch(text) is not None


def before_next_story(page: Page, body: list[Block], title: Block | None) -> list[Block]:
    """An endless page holds further stories, each marked up like the first."""
    if title is None or not title.within & HEADING:
        return body
    for block in page.blocks[max(body[0].index, title.index) + 1 : body[-1].index]:
        if block.within & HEADING and _opens_story(page, block, title):
            own = [one for one in body if one.index < block.index]
            if sum([len(one.text) for one in own if one.index > title.index]) >= _SHORTEST_STORY:
                return own
    return body


def _opens_story(page: Page, heading: Block, title: Block) -> bool:
    is_twin = heading.node.tag == title.node.tag and heading.node.classes == title.node.classes
    if not (is_twin or heading.within & title.within & ARTICLE) or heading.text == title.text:
        return False
    own, other = _branch(title.node, heading.index), _branch(heading.node, title.index)
    if (
        own is title.node
        or own.end <= title.index + _BYLINE_BLOCKS // 2
        or heading.index > other.start + _BYLINE_BLOCKS
    ):
        return False
    articles = [_article(title.node, own), _article(heading.node, other)]
    if articles[0] and articles[1]:
        return is_twin or heading.node.tag == "h1" or articles[0].classes.split()[:1] == articles[1].classes.split()[:1]
    is_alike = own.tag == other.tag and own.classes.split()[:1] == other.classes.split()[:1]
    return is_twin and is_alike and _is_signed(page, title) and _is_signed(page, heading)


def _branch(node: Node, outside: int) -> Node:
    """The largest element around a node that does not hold a certain block."""
    while node.parent and not node.parent.holder.start <= outside < node.parent.holder.end:
        node = node.parent.holder
    return node


def _article(node: Node, branch: Node) -> Node | None:
    return next((one for one in node.lineage(branch.parent) if one.tag == "article"), None)


def _is_signed(page: Page, heading: Block) -> bool:
    for block in page.blocks[heading.index + 1 : heading.index + _BYLINE_BLOCKS]:
        for _, node in block.runs[:_BYLINE_BLOCKS]:
            if node.within & TIME or not name_words(node.classes).isdisjoint(("byline", "author", "date", "meta")):
                return True
    return False


def overlooked(extent: Extent, with_tables: bool) -> set[int]:
    """The formulas, code, sidenotes and headings among the paragraphs, and tables without a caption."""
    blocks, chosen = extent.page.blocks, extent.chosen
    added: set[int] = set()
    judged_until = 0
    last = extent.last
    while last + 1 < min(len(blocks), extent.last + _MOST_FORMULA_BLOCKS) and (
        _is_equation(blocks[last + 1]) or blocks[last + 1].within & NOTE
    ):
        last += 1
    for index in range(extent.first, last + 1):
        block = blocks[index]
        if with_tables and block.within & TABLE and index >= judged_until:
            table = next((node for node in block.node.lineage() if node.tag == "table"), block.node)
            if table.start >= extent.first:
                judged_until = table.end
                is_told = not _has_caption(blocks, table) and is_data(extent, table, False)
                added.update(range(table.start, table.end) if is_told else ())
        if index in chosen or index in extent.taken or block.within & (HIDDEN | CAPTION | NAV):
            continue
        follows_text = index - 1 in chosen or index - 1 in added
        if block.within & NOTE and follows_text:
            added.add(index)
        elif block.within & PRE or (_is_equation(block) and (follows_text or not block.within & (TABLE | FIGURE))):
            is_cell = block.within & TABLE and not block.within & PRE and not _is_numbered_row(block, blocks)
            added.update(() if is_cell or extent.is_furniture(block.node) else (index,))
    for index in range(extent.last - 1, max(extent.title, extent.first - 3), -1):
        if blocks[index].within & HEADING and index not in chosen and (index + 1 in chosen or index + 1 in added):
            added.update((index,) if _heads_section(blocks[index], extent) else ())
    return added - extent.taken


def _is_equation(block: Block) -> bool:
    if is_equation_number(block.text):
        return True
    if len(block.runs) > _LONGEST_NUMBER or not any(node.within & FORMULA for _, node in block.runs):
        return False
    rest = "".join([text for text, node in block.runs if not node.within & FORMULA])
    return len(rest.strip()) <= _LONGEST_NUMBER


def _is_numbered_row(block: Block, blocks: list[Block]) -> bool:
    """Whether a table only sets an equation beside its number."""
    table = next((node for node in block.node.lineage() if node.tag == "table"), block.node)
    return all(_is_equation(row) for row in blocks[table.start : min(table.end, table.start + _MOST_FORMULA_BLOCKS)])


def _has_caption(blocks: list[Block], table: Node) -> bool:
    if any(
        "table" in node.classes.lower() and "wrap" in node.classes.lower() and node.get("id")
        for node in list(table.lineage())[:4]
    ):
        return True
    return any(
        label_of(block)
        for block in blocks[max(0, table.start - 4) : table.start + 1] + blocks[table.end : table.end + 1]
    )


def _heads_section(block: Block, extent: Extent) -> bool:
    if (
        len(block.text) > _LONGEST_HEADING
        or block.within & (HIDDEN | NAV | FIGURE | CAPTION | TABLE)
        or label_of(block)
    ):
        return False
    link = next((node for node in block.runs[0][1].lineage() if node.tag == "a"), None) if block.within & LINK else None
    if link and "#" not in link.get("href"):  # a teaser's heading has an element to itself, or none of the text's kin
        following = extent.page.blocks[block.index + 1].node
        if block.node.parent is not following.parent or block.index < extent.first:
            return False
    return block.index not in extent.taken and not extent.is_furniture(block.node)


def footnotes(extent: Extent) -> set[int]:
    """The blocks of the list of footnotes after the text."""
    blocks, found = extent.page.blocks, set()
    for node in extent.page.nodes:
        if extent.first < node.start < node.end and not node.within & (TABLE | FIGURE) and _lists_footnotes(node):
            found.update(
                [block.index for block in blocks[node.start : node.end] if len(block.text) > block.link_length + 1]
            )
    return found - extent.taken


def _lists_footnotes(node: Node) -> bool:
    names = f"{node.classes} {node.get('id')} {node.get('role')}"
    return "notes" in names and any(squeezed(name) in words("exhibits", "footnotes") for name in names.split())

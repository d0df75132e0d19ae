"""Section headings on pages that have no heading elements for them."""

import re
from typing import Final

from scrapy_webextract.core.fields.body.extent import Extent
from scrapy_webextract.core.fields.body.images import name_words
from scrapy_webextract.core.page import Block, Node
from scrapy_webextract.core.page.model import BOLD, HEADING, HIDDEN, LINK, LIST, PRE, QUOTE

_LONGEST: Final = 120  # characters
_SHORTEST_PARAGRAPH: Final = 60
_FEWEST: Final = 2  # a single bold line is only emphasis
_NUMBER: Final = re.compile(r"\d{1,2}((?:\.\d{1,2}){0,3})\.?\s+\D|[IVX]{1,4}\. |[一二三四五六七八九十]{1,3}、")
_NAMES: Final = ("title", "heading", "head", "subhead", "subheading", "subtitle", "crosshead")
_TOP_LEVEL: Final = 2


def unmarked_headings(extent: Extent, text: set[int], exhibits: set[int]) -> dict[int, int]:
    """Block index -> level, for short lines before a paragraph that are bold, named or numbered like headings."""
    blocks = extent.page.blocks
    has_headings = sum([bool(blocks[index].within & HEADING) for index in text]) >= _FEWEST
    levels: dict[int, int] = {}
    for index in range(extent.last - 1, max(extent.title, extent.first - 3), -1):
        block, following = blocks[index], blocks[index + 1]
        if len(block.text) > _LONGEST or index in exhibits or index in extent.taken:
            continue
        if index + 1 in levels or (index + 1 in text and len(following.text) >= _SHORTEST_PARAGRAPH):
            if block.node.get("role") == "heading":
                level = block.node.get("aria-level")
                levels[index] = int(level) if level in ("1", "2", "3", "4", "5", "6") else _TOP_LEVEL
            elif (depth := _depth_of_section(block)) and _is_plain_line(block):
                levels[index] = min(_TOP_LEVEL + depth - 1, 6)
            elif not has_headings and _looks_like_heading(block, index in text) and not extent.is_furniture(block.node):
                number = _NUMBER.match(block.text)
                levels[index] = _TOP_LEVEL + ((number[1] or "").count(".") if number else 0)
    return levels if len(levels) >= _FEWEST else {}


def _depth_of_section(block: Block) -> int:
    """How deep the section lies that opens with this line as its own text, or 0."""
    if block.node.start != block.index or block.node.end == block.index + 1 or not _is_section(block.node):
        return 0
    return sum([_is_section(node) for node in block.node.lineage()])


def _is_section(node: Node) -> bool:
    return re.match(r"sec(?:tion)?[-_]?\d", node.get("id"), re.I) is not None


def _is_plain_line(block: Block) -> bool:
    is_other = block.within & (HEADING | HIDDEN | LINK | LIST | PRE | QUOTE) or block.cells
    return not is_other and block.text[-1] not in ".,;:!。，；：！"


def _looks_like_heading(block: Block, is_text: bool) -> bool:
    if not _is_plain_line(block):
        return False
    if not name_words(f"{block.node.classes} {block.runs[0][1].classes}").isdisjoint(_NAMES):
        return True
    is_numbered = _NUMBER.match(block.text) is not None
    if block.within & BOLD:
        return is_numbered or (block.text[-1] not in "?？" and (is_text or block.text.isupper()))
    return is_numbered and len(block.text) < _SHORTEST_PARAGRAPH

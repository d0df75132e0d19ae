"""What a page, or a place in it, has in common with the others that a site builds in the same way.

Users' models hold these strings, so a change to their form ends every lesson.
"""

import re
import zlib
from typing import Final

from scrapy_webextract.core.page.model import Node, Page

_NUMBERS: Final = re.compile(r"\d+")
_SERIAL_NUMBERS: Final = re.compile(r"\d{3,}")
_LOOKS: Final = ("align", "bgcolor", "color", "size")  # all that tells the parts of an old site apart
_SKETCH_BITS: Final = 4096


def template_of(page: Page) -> frozenset[str]:
    """The kinds of block-level element on a page, each with its parent's."""
    places = {place_of(node) for node in page.nodes if node.inline_in is None and node.parent is not None}
    return frozenset([_NUMBERS.sub("", place) for place in places])


def sketch_of(page: Page) -> int:
    """A rougher template, as a set of bits, at a tenth of the cost. No model holds it."""
    nodes = [node for node in page.nodes if node.inline_in is None]
    places = {(node.tag, node.classes, parent.tag, parent.classes) for node in nodes if (parent := node.parent)}
    kinds = _NUMBERS.sub("", "\0".join(map("<".join, places))).encode(errors="replace").split(b"\0")
    return sum(1 << bit for bit in {zlib.crc32(kind) % _SKETCH_BITS for kind in kinds})


def place_of(node: Node) -> str:
    return "<".join(kinds_from(node, 2))


def kinds_from(node: Node, count: int) -> list[str]:
    """Of a node and its nearest ancestors. Parsers differ on adding tbody, so it does not count."""
    kinds: list[str] = []
    above: Node | None = node
    while above is not None and len(kinds) < count:
        if above.tag != "tbody":
            kinds.append(kind_of(above))
        above = above.parent
    return kinds


def kind_of(node: Node) -> str:
    classes, name = _SERIAL_NUMBERS.sub("", node.classes[:60]), _NUMBERS.sub("", node.get("id")[:40])
    return f"{node.tag}.{classes}#{name}{''.join([node.get(look)[:10] for look in _LOOKS])}"

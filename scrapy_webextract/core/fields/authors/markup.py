"""A block's text with the edges that its markup draws between names, marks and affiliations."""

import re
from itertools import accumulate

from scrapy_webextract.core.features.hints import HINTS, naming_of
from scrapy_webextract.core.page import Block, Node
from scrapy_webextract.core.page.model import BOLD, BUTTON, HIDDEN, ITALIC, LINK, PRE, SUB, SUP
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.bylines import EDGE
from scrapy_webextract.core.text.scripts import has_cjk
from scrapy_webextract.core.text.words import Phrases, words

UNFINISHED = Phrases("unfinished")
_MORE_AUTHORS = re.compile(r"(?<!\w)\+ ?\d{1,4}(?!\d| ?[\d(:-])|\d (?:more|others)\b|…|\.\.\.")
_SPACE = re.compile(r"\s+")
_MARK = f"{EDGE}^{EDGE}"
_APART = HINTS["affiliation"] | HINTS["reference"]


class Byline:
    def __init__(self, block: Block) -> None:
        parts: list[str] = []
        self.nodes = [node for _, node in block.runs]
        previous: Node | None = None
        words_since_edge = 0
        # Two words in two cells may be a given and a family name.
        parts_cells = len(block.cells or ()) > 1 and " " in block.text
        for text, node in block.runs:
            written = text.split()
            text = _spaced(text.replace("\n", ";").replace("  ", "\u2003") if node.within & PRE else text)
            if node.within & (SUP | SUB) or (len(text) < 3 and _is_apart(node)):
                text, previous, words_since_edge = _MARK, None, 0
            elif node is block.node and parts_cells:
                text, previous, words_since_edge = EDGE * 2 + " ", None, 0  # one edge may lie within a name
            elif written:
                if previous and previous is not node:
                    if _is_edge(previous, node, words_since_edge, written):
                        text, words_since_edge = EDGE + text, 0
                    elif text[0].isupper() and not parts[-1].endswith((" ", "-", "'", "’")) and text[:2].istitle():
                        text = " " + text  # a style sheet would part them
                previous = node
                words_since_edge += len(written)
            parts.append(text)
        self.text = "".join(parts)
        self.ends = list(accumulate(map(len, parts)))  # of each node's part


def promises_more_authors(block: Block) -> bool:
    text = "".join(text for text, _ in block.runs)  # a block's own text has no buttons
    return bool(_MORE_AUTHORS.search(text) or UNFINISHED.within(tokens(text)) & UNFINISHED["more_authors"])


def _spaced(text: str) -> str:
    """A wide gap parts full names, as a comma would."""
    if text.isascii():
        return _SPACE.sub(" ", text)
    pieces = _SPACE.sub(_one_gap, text).split("\n")
    written = [piece for piece in pieces if piece]
    are_names = len(written) > 1 and all(" " in piece.strip() and "," not in piece for piece in written)
    return (f"{EDGE} " if are_names else " ").join(pieces)


def _one_gap(found: re.Match[str]) -> str:
    is_wide = found[0].count("\xa0") > 1 or "\u2002" in found[0] or "\u2003" in found[0]
    return "\n" if is_wide else " "


def link_of(node: Node) -> Node | None:
    if not node.within & (LINK | BUTTON):
        return None
    return next((one for one in node.lineage(node.holder) if one.tag in ("a", "button")), None)


def _is_apart(node: Node) -> bool:
    return node.holder is not node and bool(naming_of(node).hints & _APART)


def _is_name_part(node: Node) -> bool:
    return not words("names", "part_classes").isdisjoint(naming_of(node).words)


def _is_edge(before: Node, after: Node, words_before: int, words_after: list[str]) -> bool:
    if (before.within ^ after.within) & (LINK | BOLD | ITALIC | HIDDEN | BUTTON) or link_of(before) is not link_of(
        after
    ):
        return True
    if _is_apart(before) != _is_apart(after):
        return True
    if len(words_after[0]) > 1 and has_cjk(words_after[0]):
        return before.parent is not after.parent or before.classes == after.classes or words_before > 1
    # Given and family name often have a span each, so spans part names only if both sides could stand alone.
    if before.parent is after.parent:
        are_parts_of_a_name = all(_is_name_part(node) for node in (before, after))
        return words_before > 1 and len(words_after) > 1 and not are_parts_of_a_name
    return words_before > 1 and (len(words_after) > 1 or after.parent is not before)

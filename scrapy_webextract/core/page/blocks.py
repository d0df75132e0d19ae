"""From runs of text to blocks."""

from typing import Final

from scrapy_webextract.core.page.model import (
    BUTTON,
    CODE,
    FORMULA,
    HIDDEN,
    LINK,
    PRE,
    SUB,
    SUP,
    TABLE,
    Block,
    Box,
    Node,
    Run,
)
from scrapy_webextract.core.page.notation import scripted
from scrapy_webextract.core.text import INVISIBLE, plain

Drawn = tuple[Box, int, float, int, int]  # a run's box, lines, font size, font weight and length

_BETWEEN_CELLS: Final = ("table", "tbody", "tr")
_LONGEST_ASIDE: Final = 60  # more hidden text than this is a collapsed passage, not a tooltip


def shown(runs: list[Run]) -> list[Run]:
    """The runs that a reader takes for the block's text, with superscripts and subscripts written out."""
    aside = sum(len(text) for text, node in runs if node.within & (HIDDEN | BUTTON))
    if 0 < aside < _LONGEST_ASIDE:
        rest = [run for run in runs if not run[1].within & (HIDDEN | BUTTON)]
        if any(char.isalnum() for text, _ in rest for char in text):
            runs = rest
    written: list[Run] = []
    for text, node in runs:
        if node.within & (SUP | SUB) and not node.within & FORMULA and not text.isspace():
            text = scripted(text, bool(node.within & SUP), written[-1][0][-1:] if written else "")
        written.append((text, node))
    return written


def make_block(index: int, holder: Node, runs: list[Run]) -> Block | None:
    if len(runs) == 1 and not (within := runs[0][1].within) & (SUP | SUB | PRE | CODE):  # most blocks
        text = plain(runs[0][0])
        return Block(index, text, holder, runs, within, len(text) if within & LINK else 0) if text else None
    everywhere, anywhere, link_length = -1, 0, 0
    for text, node in runs:
        if not text.isspace():
            within = node.within
            everywhere &= within
            anywhere |= within
            if within & LINK:
                link_length += len(text.strip())
    text = "".join([run[0] for run in (shown(runs) if anywhere & (SUP | SUB | HIDDEN | BUTTON) else runs)])
    if everywhere & CODE and "\n" in text.strip():  # only a stylesheet can have kept these lines apart
        everywhere |= PRE
    if everywhere & PRE and anywhere & TABLE:
        text = _tabled_code(runs)
    text = INVISIBLE.sub("", text).strip("\r\n").rstrip() if everywhere & PRE else plain(text)
    return Block(index, text, holder, runs, everywhere, min(link_length, len(text))) if text else None


def _tabled_code(runs: list[Run]) -> str:
    """Highlighters give each line a row, or the lines' numbers a cell of their own."""
    parts: list[str] = []
    for text, node in runs:
        if node.tag not in _BETWEEN_CELLS:
            parts.append(text)
        elif parts and not parts[-1].endswith("\n"):
            parts.append("\n")
    code = "".join(parts)
    numbers = code.split()
    return "" if len(numbers) > 1 and numbers == [str(line + 1) for line in range(len(numbers))] else code


def merge_row(row: Node, cells: list[Block]) -> Block:
    """A row of short cells reads as one line."""
    runs = [run for cell in cells for run in (*cell.runs, (" ", row))]
    within = -1
    for cell in cells:
        within &= cell.within
    text = "\t".join(cell.text for cell in cells)
    block = Block(row.start, text, row, runs, within, sum(cell.link_length for cell in cells))
    block.cells = cells
    place(block, [(c.box, c.lines, c.font_size, c.font_weight, len(c.text)) for c in cells if c.box])
    return block


def place(block: Block, drawn: list[Drawn]) -> None:
    """Give a block the box around its runs, and the font of the longest."""
    if not drawn:
        return
    block.box, block.lines, block.font_size, block.font_weight, _ = max(drawn, key=lambda run: run[4])
    if len(drawn) > 1:
        boxes = [run[0] for run in drawn]
        left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
        width, height = max(box[0] + box[2] for box in boxes) - left, max(box[1] + box[3] for box in boxes) - top
        block.lines = max(block.lines, round(height * block.lines / max(block.box[3], 1)))
        block.box = (left, top, width, height)

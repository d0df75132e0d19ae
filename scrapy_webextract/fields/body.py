"""The body's blocks, and their text."""

import numpy as np

from scrapy_webextract.fields.markdown import body_markdown
from scrapy_webextract.label.labelling import Labelling
from scrapy_webextract.options import Options
from scrapy_webextract.page import Block
from scrapy_webextract.page.model import HEADING

_LIKELY = 0.5


def body_positions(labelling: Labelling, taken: set[int]) -> list[int]:
    """`taken` are the positions of the other fields' blocks."""
    clues = labelling.clues
    positions = [position for position in np.flatnonzero(labelling.body > _LIKELY).tolist() if position not in taken]
    while positions and clues[positions[-1]].within & HEADING:
        positions.pop()
    return positions


def body_confidence(labelling: Labelling, positions: list[int]) -> float:
    """The F1 that is to be expected if the blocks' probabilities are right."""
    lengths = np.array([len(clue.block.text) for clue in labelling.clues])
    expected = labelling.body * lengths
    return float(2 * expected[positions].sum() / (expected.sum() + lengths[positions].sum()))


def write_body(blocks: list[Block], url: str | None, options: Options) -> str:
    if options.body_format == "markdown":
        return body_markdown(blocks, url)
    parts = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before:
            same_paragraph = block.index == before.index + 1 and (block.continues or (block.cells and before.cells))
            parts.append("\n" if same_paragraph else "\n\n")
        parts.append(block.text)
    return "".join(parts)

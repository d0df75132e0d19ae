"""The body's blocks, and their text."""

from collections import Counter

import numpy as np

from scrapy_webextract.core.label.crf import Floats
from scrapy_webextract.core.label.labelling import Labelling
from scrapy_webextract.core.page.model import DIALOG, FOOTER, HEADING, HIDDEN, LIST, NAV, PRE, TABLE
from scrapy_webextract.core.text.words import CUES

_LIKELY = 0.37  # a lost paragraph does more harm than a stray line
_STRICTNESS = 6  # fitted to out-of-fold results
_POSSIBLE = 0.08
_SHORTEST_FULL_TEXT = 1200  # characters; less than this on a paper's page is the landing page's own prose
_PARAGRAPH = 100  # characters
_MARGINS = FOOTER | NAV | DIALOG
_MAY_REPEAT = PRE | TABLE | LIST
_NOT_TEXT = CUES["abstract keywords highlights references back comments related about"]
_SECTIONS = CUES["introduction part"]


def body_positions(labelling: Labelling, taken: set[int], may_be_landing_page: bool) -> list[int]:
    """`taken` are the positions of the other fields' blocks."""
    clues, probabilities = labelling.clues, labelling.body.copy()
    probabilities[list(taken)] = 0
    in_margins = np.array([bool(clue.within & _MARGINS) for clue in clues])
    probabilities[in_margins & (probabilities < _LIKELY)] = 0
    # An article has some text, even if none of it looks much like an article's.
    best = probabilities[labelling.lengths > min(_PARAGRAPH, int(labelling.lengths.max()) - 1) // 2].max()
    least = _LIKELY if may_be_landing_page else min(_LIKELY, max(0.6 * best, _POSSIBLE))
    chosen = set(np.flatnonzero(probabilities > least).tolist())
    chosen.update([position - 1 for position in chosen if position and _heads_text(labelling, position - 1, taken)])
    chosen.update(() if may_be_landing_page else _overlooked(labelling, chosen, probabilities))
    if chosen:
        chosen.update(_kin(labelling, chosen, probabilities))
        chosen.update(() if may_be_landing_page else _opening(labelling, min(chosen), taken))
        chosen.update([p for p in range(min(chosen), max(chosen)) if clues[p].within & (PRE | HIDDEN) == PRE])
    positions = _without_copies(labelling, sorted(chosen))
    while positions and clues[positions[-1]].within & HEADING:
        positions.pop()
    if may_be_landing_page and sum(len(clues[p].block.text) for p in positions) < _SHORTEST_FULL_TEXT:
        has_sections = any(
            clues[p].is_label and clues[p].opening & _SECTIONS and not clues[p].section & _NOT_TEXT for p in positions
        )
        is_sure = not labelling.abstract.max() > 0.5 and (probabilities * labelling.lengths).sum() > _PARAGRAPH
        return positions if has_sections or is_sure else []
    return positions


def _kin(labelling: Labelling, chosen: set[int], probabilities: Floats) -> list[int]:
    """A text is taken whole: also the doubtful blocks that are marked up like its sure paragraphs."""
    clues, first, last = labelling.clues, min(chosen), max(chosen)
    paths = Counter([clues[position].place.path for position in chosen if len(clues[position].block.text) > _PARAGRAPH])
    kin = []
    for position in np.flatnonzero(probabilities > _POSSIBLE).tolist():
        clue = clues[position]
        is_prose = len(clue.block.text) - clue.block.link_length > _PARAGRAPH
        is_line = first < position < last and not clue.block.link_length and probabilities[position] > _LIKELY / 2
        if paths[clue.place.path] > 1 and (is_prose or is_line) and not clue.section & _NOT_TEXT:
            kin.append(position)
    return kin


def _overlooked(labelling: Labelling, chosen: set[int], probabilities: Floats) -> list[int]:
    """The prose of the body root, if it is doubtful but far outweighs what was chosen."""
    root, clues = labelling.evidence.structure.root, labelling.clues
    prose = [
        position
        for position in np.flatnonzero((probabilities > _POSSIBLE) & (labelling.lengths > _PARAGRAPH // 2)).tolist()
        if root and root.start <= clues[position].block.index < root.end and not clues[position].section & _NOT_TEXT
    ]
    return prose if labelling.lengths[prose].sum() > 3 * labelling.lengths[list(chosen)].sum() else []


def _opening(labelling: Labelling, first: int, taken: set[int]) -> list[int]:
    """Sentences that stand with the title and are no standfirst open the body."""
    clues, title = labelling.clues, labelling.title_position
    return [
        position
        for position in range(title + 1, min(first, title + 5))
        if position not in taken
        and labelling.body[position] + labelling.abstract[position] > _POSSIBLE
        and clues[position].block.node.parent is clues[title].block.node.parent
        and clues[position].ending == 1
        and clues[position].capitals < 0.5
        and len(clues[position].block.text) > 60
    ]


def _without_copies(labelling: Labelling, positions: list[int]) -> list[int]:
    """Pages repeat paragraphs for other screen sizes, or as pull quotes."""
    first: dict[str | int, int] = {}
    for position in positions:
        block = labelling.clues[position].block
        first.setdefault(
            block.text if len(block.text) > _PARAGRAPH and not block.within & _MAY_REPEAT else position, position
        )
    return list(first.values())


def _heads_text(labelling: Labelling, position: int, taken: set[int]) -> bool:
    clue = labelling.clues[position]
    is_free = position not in taken and position > labelling.title_position and not clue.block.link_length
    return is_free and bool(clue.within & HEADING and (clue.opening & _SECTIONS or labelling.body[position] > 0.2))


def body_confidence(labelling: Labelling, positions: list[int]) -> float:
    """How likely it is that nine tenths of the body are right, from the F1 that the blocks' probabilities promise."""
    lengths = labelling.lengths
    expected = labelling.body * lengths
    return float(2 * expected[positions].sum() / (expected.sum() + lengths[positions].sum())) ** _STRICTNESS

"""Step 3: from the page to its bands, to the main column, to the candidate blocks."""

from dataclasses import dataclass
from typing import Final

from scrapy_webextract.core.options import Glyph
from scrapy_webextract.core.segment.areas import Area, Areas, joined
from scrapy_webextract.core.segment.orientation import Direction, Orientation, orient

_MOST_CUTS: Final = 16
_LEAST_SHARE: Final = 0.4  # of the page's ink in a band whose columns are the page's, not a footer's or a figure's
_INNER_SHARE: Final = 0.8  # of a column's ink in a band whose columns narrow it further
_NARROWEST: Final = 300  # pixels; narrower columns are cards or table cells
_WRAPPER_SHARE: Final = 0.85
_OVERLAP: Final = 4  # pixels by which neighbours may overlap and still be cut apart


@dataclass
class Cut:
    orientation: Orientation
    pieces: list[Area]
    taken: Area  # the piece that is cut next


def cut_page(areas: Areas, root: Area, glyph: Glyph) -> tuple[list[Cut], Cut | None]:
    """The cuts that lead to the main column, and the one that parts it into candidates.

    Wrappers nest, so the band made of columns may lie several cuts down; the search follows the largest piece.
    """
    cuts: list[Cut] = []
    area, to_column, least_ink = root, 0, _LEAST_SHARE * root.ink
    while len(cuts) < _MOST_CUTS and (parts := areas.parts(area)):
        cut = _cut(parts, glyph)
        cuts.append(cut)
        if cut.orientation.direction == "columns":
            if cut.taken.box[2] < _NARROWEST:
                break
            to_column, least_ink = len(cuts), _INNER_SHARE * cut.taken.ink
        elif cut.taken.ink < least_ink:
            break
        area = cut.taken
    if not to_column:  # the page is one column: its largest band stands in
        while to_column < len(cuts) and cuts[to_column].taken.ink >= _WRAPPER_SHARE * root.ink:
            to_column += 1
    return cuts[:to_column], cuts[to_column] if to_column < len(cuts) else None


def _cut(parts: list[Area], glyph: Glyph) -> Cut:
    orientation = orient([(part.box, part.lines) for part in parts], glyph)
    pieces = _pieces(parts, orientation.direction)
    if orientation.direction == "columns":
        # A sidebar full of links can cover more than a short abstract does, but it is narrower.
        return Cut(orientation, pieces, max(pieces, key=lambda piece: piece.ink * piece.box[2]))
    return Cut(orientation, pieces, max(pieces, key=lambda piece: piece.ink))


def _pieces(parts: list[Area], direction: Direction) -> list[Area]:
    """Siblings that no straight cut parts stay together, as floats and grid cells do."""
    axis = int(direction == "bands")
    groups: list[list[Area]] = []
    reach = 0
    for part in sorted(parts, key=lambda part: part.box[axis]):
        start = part.box[axis]
        if not groups or start >= reach - _OVERLAP:
            groups.append([])
            reach = start
        groups[-1].append(part)
        reach = max(reach, start + part.box[axis + 2])
    return [joined(group) for group in groups] if len(groups) > 1 else parts

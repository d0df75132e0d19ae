"""Step 1: boxes redrawn as strokes."""

from functools import cache
from math import cos, pi, sin, sqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from scrapy_webextract.core.options import Glyph
from scrapy_webextract.core.page import Box

Strokes: TypeAlias = NDArray[np.float64]  # a row for each: x and y of one end, x and y of the other, ink
_CORNERS = {"ellipse": 16, "polygon": 8}


def redraw(shapes: list[tuple[Box, int]], glyph: Glyph) -> Strokes:
    """The strokes of boxes with so many lines of text each. An image counts as one line."""
    units = [_unit_glyph(glyph, lines) for _, lines in shapes]
    boxes = np.repeat(np.array([box for box, _ in shapes], dtype=float), [len(unit) for unit in units], axis=0)
    strokes = np.concatenate(units)
    for end in (strokes[:, 0:2], strokes[:, 2:4]):
        end *= boxes[:, 2:]
        end += boxes[:, :2]
    return strokes


@cache
def _unit_glyph(glyph: Glyph, lines: int) -> Strokes:
    """A glyph in the unit square: a cross with a bar for each line, or an outline that touches the box."""
    if glyph == "cross":
        heights = [(line + 0.5) / lines for line in range(lines)]
        ink = 1 / sqrt(lines)  # the bars share the energy of one, or all text would read as bands
        return np.array([(0.5, 0, 0.5, 1, 1), *((0, y, 1, y, ink) for y in heights)], dtype=float)
    corners = _CORNERS[glyph]
    turns = [2 * pi * corner / corners for corner in range(corners + 1)]
    xs, ys = [0.5 + 0.5 * cos(turn) for turn in turns], [0.5 + 0.5 * sin(turn) for turn in turns]
    return np.array([(xs[n], ys[n], xs[n + 1], ys[n + 1], 1) for n in range(corners)], dtype=float)

"""Step 2: whether a node is made of stacked bands or of columns, from the spectrum of its glyphs."""

from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from scrapy_webextract.core.options import Glyph
from scrapy_webextract.core.page import Box
from scrapy_webextract.core.segment.areas import around
from scrapy_webextract.core.segment.glyphs import Strokes, redraw

Direction = Literal["bands", "columns"]

SIDE = 32  # of the square raster that a node is stretched to
WAVELENGTH = 4.0  # at the filters' centre, in raster pixels
_RADIAL_SPREAD = 0.3  # the ratio of sigma to the centre frequency: about four octaves
_ANGULAR_SPREAD = np.pi / 6
_LINE_PITCH = 6  # the closest that strokes are drawn, in raster pixels
_MOST_SHAPES = 1000  # the raster cannot show more, so the smallest are left out


@dataclass(frozen=True)
class Orientation:
    box: Box
    shapes: list[tuple[Box, int]]  # the node's children, each with its number of strokes
    horizontal: float  # the energy that each filter passes
    vertical: float

    @property
    def direction(self) -> Direction:
        return "columns" if self.vertical > self.horizontal else "bands"


def orient(children: list[tuple[Box, int]], glyph: Glyph, wavelength: float = WAVELENGTH) -> Orientation:
    """The orientation of a node, given the box and the number of lines of each child."""
    box = around([child for child, _ in children])
    if len(children) > _MOST_SHAPES:
        children = nlargest(_MOST_SHAPES, children, key=lambda child: child[0][2] * child[0][3])
    most_per_pixel = SIDE / _LINE_PITCH / box[3]
    shapes = [(child, max(1, min(lines, int(child[3] * most_per_pixel)))) for child, lines in children]
    from scipy.fft import rfft2  # plain HTML need not wait for it

    spectrum = rfft2(_raster(redraw(shapes, glyph), box))
    horizontal, vertical = _filter_pair(wavelength) @ (spectrum.real**2 + spectrum.imag**2).ravel()
    return Orientation(box, shapes, float(horizontal), float(vertical))


def _raster(strokes: Strokes, box: Box) -> NDArray[np.float64]:
    left, top, width, height = box
    ends = (strokes[:, :4] - (left, top, left, top)) * ((SIDE - 1e-6) / np.array((width, height, width, height)))
    start, run = ends[:, :2], ends[:, 2:] - ends[:, :2]
    along = (np.arange(SIDE) + 0.5) / SIDE
    x, y = (start[:, :, None] + run[:, :, None] * along).astype(np.intp).transpose(1, 0, 2)
    ink = strokes[:, 4] * np.hypot(run[:, 0], run[:, 1]) / SIDE
    pixels = np.bincount((y * SIDE + x).ravel(), np.repeat(ink, SIDE), SIDE * SIDE)
    # Ink does not get darker where strokes fall on one another, as the sides of a flat outline do.
    return np.minimum(pixels, 1.0).reshape(SIDE, SIDE)


@cache
def _filter_pair(wavelength: float) -> NDArray[np.float64]:
    """Squared gains of two orthogonal log-Gabor filters. By Parseval's theorem no inverse transform is needed."""
    down, across = np.meshgrid(np.abs(np.fft.fftfreq(SIDE)), np.fft.rfftfreq(SIDE), indexing="ij")
    radius = np.hypot(across, down)
    radius[0, 0] = 1e-9
    radial = np.exp(-(np.log(radius * wavelength) ** 2) / (2 * np.log(_RADIAL_SPREAD) ** 2))
    # The real transform leaves out the mirror image of every column but the first and the last.
    copies = np.where((across == 0) | (across == 0.5), 1, 2)
    angles = (np.arctan2(across, down), np.arctan2(down, across))
    return np.array([(copies * (radial * np.exp(-(a**2) / (2 * _ANGULAR_SPREAD**2))) ** 2).ravel() for a in angles])

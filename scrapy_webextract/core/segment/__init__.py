"""Method A, steps 1 to 3: a rendered page's main column and candidate blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scrapy_webextract.core.options import Glyph
from scrapy_webextract.core.page import Box, Page

if TYPE_CHECKING:
    from scrapy_webextract.core.segment.areas import Area, Areas
    from scrapy_webextract.core.segment.cuts import Cut


@dataclass
class Candidate:
    """A band of the main column, or a piece that a cut left aside on the way to it."""

    box: Box
    region: str  # "above", "main", "beside" or "below"
    blocks: list[int] = field(default_factory=list)


@dataclass
class Segmentation:
    """Every block has a candidate and a region, unless nothing at all is drawn."""

    column: Box | None = None
    cuts: list[Cut] = field(default_factory=list)  # outermost first
    candidates: list[Candidate] = field(default_factory=list)  # in the order of their first blocks
    candidate_of: dict[int, int] = field(default_factory=dict)  # block index -> position in `candidates`
    region_of: dict[int, str] = field(default_factory=dict)


def segment(page: Page, glyph: Glyph = "cross") -> Segmentation | None:
    """None for a page without layout."""
    if not page.has_layout:
        return None
    from scrapy_webextract.core.segment.areas import Areas  # plain HTML need not wait for these
    from scrapy_webextract.core.segment.cuts import cut_page

    areas = Areas(page)
    if not areas.root or not page.blocks:
        return Segmentation()
    cuts, last = cut_page(areas, areas.root, glyph)
    column = cuts[-1].taken if cuts else areas.root
    pieces = [(p, _region(p.box, column.box)) for cut in cuts for p in cut.pieces if p is not cut.taken]
    pieces += [(piece, "main") for piece in (last.pieces if last else [column])]

    owners: list[Candidate | None] = [None] * len(page.blocks)
    for piece, region in pieces:
        candidate = Candidate(piece.box, region)
        for start, end in _block_ranges(piece, areas):
            owners[start:end] = [candidate] * (end - start)

    result = Segmentation(column.box, [*cuts, last] if last else cuts)
    positions: dict[int, int] = {}
    # A block that is not drawn, and lies in no piece, goes with the one before it.
    candidate = next(filter(None, owners), Candidate(column.box, "main"))
    for index, owner in enumerate(owners):
        candidate = owner or candidate
        if not candidate.blocks:
            positions[id(candidate)] = len(result.candidates)
            result.candidates.append(candidate)
        candidate.blocks.append(index)
        result.candidate_of[index] = positions[id(candidate)]
        result.region_of[index] = candidate.region
    return result


def _region(box: Box, column: Box) -> str:
    middle = box[1] + box[3] / 2
    return "above" if middle < column[1] else "below" if middle > column[1] + column[3] else "beside"


def _block_ranges(area: Area, areas: Areas) -> Iterator[tuple[int, int]]:
    if area.node:
        yield area.node.start, area.node.end
    elif area.parts:
        for part in area.parts:
            yield from _block_ranges(part, areas)
    elif (leaf := areas.leaves[area.span.start]).is_text:
        yield leaf.position, leaf.position + 1

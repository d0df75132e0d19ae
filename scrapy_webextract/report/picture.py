"""The page as it was drawn, under a choice of layers. Radio buttons and CSS switch them."""

import struct
from base64 import b64encode
from collections.abc import Iterator

from scrapy_webextract.core.article import MAIN_FIELDS
from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.core.options import Glyph
from scrapy_webextract.core.page import Block, Box, Page
from scrapy_webextract.core.segment import Segmentation
from scrapy_webextract.core.segment.areas import Areas, around
from scrapy_webextract.report.cuts import glyph_path
from scrapy_webextract.report.markup import Markup, rectangle, section, shortened, tag

_LARGEST_OUTLINE = (2600, 16_000)  # pixels
_PADDING = 4
_TAG_HEIGHT, _TAG_LETTER = 24, 11


def picture_section(analysis: Analysis, screenshot: bytes | None, glyph: Glyph) -> Markup | None:
    page = analysis.page
    drawn = [block for block in page.blocks if block.box]
    if not (screenshot or drawn):
        return None
    width, height, ground = _photograph(screenshot) if screenshot else _outline(drawn)
    layers = {"fields": list(_field_boxes(analysis, drawn, width))}
    if analysis.segmentation and analysis.segmentation.column:
        layers |= {"glyphs": _glyphs(page, glyph, width, height), "cuts": list(_pieces(analysis.segmentation, width))}
    switches = [
        tag("label", tag("input", type="radio", name="layer", value=name, **{"checked": ""} if first else {}), name)
        for name, first in zip((*layers, "plain"), (True, False, False, False), strict=False)
    ]
    picture = tag(
        "svg",
        ground,
        (tag(f"g.layer.{name}", shapes) for name, shapes in layers.items()),
        viewBox=f"0 0 {width} {height}",
        role="img",
        aria_label="The page, with boxes around its fields",
    )
    note = "As the browser drew it." if screenshot else "No screenshot was taken: grey boxes stand for the text."
    return section("Page", note, tag("div.switches", switches), tag("div.picture", tag("div", picture)))


def _photograph(png: bytes) -> tuple[int, int, Markup]:
    width, height = struct.unpack_from(">II", png, 16)  # the IHDR chunk comes first
    address = "data:image/png;base64," + b64encode(png).decode()
    return width, height, tag("image", href=address, width=width, height=height)


def _outline(drawn: list[Block]) -> tuple[int, int, Markup]:
    left, top, width, height = around([block.box for block in drawn if block.box])
    right, bottom = (
        max(1, min(pair)) + 20 for pair in zip((left + width, top + height), _LARGEST_OUTLINE, strict=True)
    )
    boxes = (rectangle("text", block.box, tag("title", shortened(block.text))) for block in drawn if block.box)
    return right, bottom, tag("g", boxes)


def _field_boxes(analysis: Analysis, drawn: list[Block], page_width: int) -> Iterator[Markup]:
    """One box around each unbroken run of a field's blocks."""
    tags = []
    for name in MAIN_FIELDS:
        runs: list[list[Box]] = [[]]
        own = set(analysis.blocks.get(name, ()))
        for block in drawn:
            if block.box and block.index in own:
                runs[-1].append(block.box)
            elif runs[-1]:
                runs.append([])
        boxes = [_padded(around(run)) for run in runs if run]
        yield from (rectangle(f"box.{name}", box) for box in boxes)
        if boxes:
            # A byline often holds the date too, so their tags take different sides.
            tags.append(_name_tag(name, name, boxes[0], page_width, prefer_left=name == "date"))
    yield from tags


def _glyphs(page: Page, glyph: Glyph, width: int, height: int) -> list[Markup]:
    shapes = [(leaf.box, leaf.lines) for leaf in Areas(page).leaves]
    return [rectangle("veil", (0, 0, width, height)), glyph_path(shapes, glyph)]


def _pieces(segmentation: Segmentation, page_width: int) -> Iterator[Markup]:
    for candidate in segmentation.candidates:
        yield rectangle(f"box.{candidate.region}", candidate.box, tag("title", candidate.region))
    if segmentation.column:
        yield rectangle("column", column := _padded(segmentation.column))
        yield _name_tag("main column", "main", column, page_width)


def _padded(box: Box) -> Box:
    left, top, width, height = box
    return left - _PADDING, top - _PADDING, width + 2 * _PADDING, height + 2 * _PADDING


def _name_tag(name: str, colour: str, box: Box, page_width: int, prefer_left: bool = False) -> Markup:
    """Beside the box where there is room, so that it hides none of the text; else above it."""
    width = _TAG_LETTER * len(name) + 12
    sides = [(box[0] + box[2], box[1]), (box[0] - width, box[1])][:: -1 if prefer_left else 1]
    above = max(box[0], 0), max(box[1] - _TAG_HEIGHT, 0)
    left, top = next((side for side in sides if 0 <= side[0] <= page_width - width), above)
    text = tag("text", name, x=left + width // 2, y=top + _TAG_HEIGHT - 6)
    return tag(f"g.tag.{colour}", rectangle("plate", (left, top, width, _TAG_HEIGHT)), text)

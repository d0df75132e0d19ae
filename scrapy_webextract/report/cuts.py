"""Method A: each node on the way to the main column, redrawn, with its orientation and its cut."""

from scrapy_webextract.core.options import Glyph
from scrapy_webextract.core.page import Box
from scrapy_webextract.core.segment import Segmentation
from scrapy_webextract.core.segment.cuts import Cut
from scrapy_webextract.core.segment.glyphs import redraw
from scrapy_webextract.report.markup import Markup, meter, rectangle, section, tag


def cuts_section(segmentation: Segmentation | None, glyph: Glyph) -> Markup | None:
    if not (segmentation and segmentation.cuts):
        return None
    cuts = segmentation.cuts
    ends_inside = cuts[-1].orientation.box == segmentation.column
    return section(
        "Method A: glyphs, orientations and cuts",
        f"Each node's children are redrawn as {glyph} glyphs and stretched to a square. The stronger of two "
        "log-Gabor filters says whether it is cut into bands or columns; the shaded piece is cut next.",
        tag("div.cuts", (_card(n, cut, glyph, ends_inside and cut is cuts[-1]) for n, cut in enumerate(cuts, 1))),
    )


def glyph_path(shapes: list[tuple[Box, int]], glyph: Glyph) -> Markup:
    strokes = redraw(shapes, glyph).tolist()
    return tag("path.glyph", d="".join(f"M{x:.0f} {y:.0f}L{to_x:.0f} {to_y:.0f}" for x, y, to_x, to_y, _ in strokes))


def _card(number: int, cut: Cut, glyph: Glyph, is_column: bool) -> Markup:
    orientation = cut.orientation
    pieces = (rectangle("piece.taken" if p is cut.taken and not is_column else "piece", p.box) for p in cut.pieces)
    drawing = tag(
        "svg",
        pieces,
        glyph_path(orientation.shapes, glyph),
        viewBox=" ".join(map(str, orientation.box)),
        preserveAspectRatio="none",
    )
    total = orientation.horizontal + orientation.vertical or 1
    return tag(
        "figure",
        drawing,
        tag(
            "figcaption",
            tag("h3", f"Cut {number}: {len(cut.pieces)} {orientation.direction}"),
            tag("p.note", "of the main column" if is_column else f"{orientation.box[2]} × {orientation.box[3]} px"),
            tag("p.energy", "horizontal", meter(orientation.horizontal / total)),
            tag("p.energy", "vertical", meter(orientation.vertical / total)),
        ),
    )

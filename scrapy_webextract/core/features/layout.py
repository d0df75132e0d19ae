"""Where and how blocks are drawn, and which of method A's candidates holds each."""

from typing import Final

import numpy as np

from scrapy_webextract.core.features.columns import Column, Columns, shifted
from scrapy_webextract.core.features.observations import Observation
from scrapy_webextract.core.segment import Segmentation

NOT_DRAWN: Final = -9999
REGIONS: Final = ("above", "main", "beside", "below")
_FIRST_SCREENS: Final = 1400  # pixels
_LEAST_HEADLINE: Final = 12  # characters
_AROUND_FIELDS: Final = (
    "below title", "indent from title", "indent from body", "overlap with body", "size beside body",
    "band has title", "bands after title", "band's share of body",
)  # fmt: skip
_DRAWN: Final = (
    "font size", "font of largest", "font of largest in column", "font beside last", "font beside next", "weight",
    "lines", "top", "width of column", "off centre", "gap above", "gap below", "region", "band number",
    "band's share of text", "band's blocks", "place in band", "font of largest in band", "bands before heaviest",
)  # fmt: skip


class Layout:
    def __init__(self, observations: list[Observation], segmentation: Segmentation | None) -> None:
        blocks = [seen.block for seen in observations]
        drawn = [(*(b.box or (0, 0, 0, 0)), b.font_size, b.font_weight, b.lines, len(b.text)) for b in blocks]
        self.left, self.top, self.width, height, self.size, weight, lines, length = np.array(drawn, np.float32).T
        self.is_drawn = self.width > 0
        length *= self.is_drawn
        candidates = segmentation.candidates if segmentation else []
        self.is_segmented = bool(candidates)
        band, region = np.zeros((2, len(blocks)), np.intp)
        if segmentation and candidates:
            # Bands are numbered as they are read: from above the main column, down it, and on to its sides.
            keys = [(REGIONS.index(one.region), one.box[1], one.box[0], n) for n, one in enumerate(candidates)]
            numbers = {key[3]: number for number, key in enumerate(sorted(keys))}
            holders = [segmentation.candidate_of[block.index] for block in blocks]
            band, region = np.array([(numbers[n], keys[n][0]) for n in holders]).T
        self.band = band
        self.order: Column = band.argsort(kind="stable")  # the positions, in reading order
        column = (segmentation.column if segmentation else None) or (0, 0, int(self.width.max()), 0)

        sizes = np.bincount(np.clip(self.size, 0, 200).astype(np.intp), length)
        may_head = (length >= _LEAST_HEADLINE) & (self.top < _FIRST_SCREENS)
        in_column = region <= REGIONS.index("main")
        largest_in_band = np.zeros(band.max() + 1, np.float32)
        np.maximum.at(largest_in_band, band, self.size)
        band_text = np.bincount(band, length * in_column)
        rank = self.order.argsort()
        size, top, bottom = (one[self.order] for one in (self.size, self.top, self.top + height))
        of_segments = (
            region, band - band[region == 1].min(initial=len(candidates)), band_text[band] / (band_text.sum() + 1),
            np.bincount(band)[band], rank - band[self.order].searchsorted(band),
            self.size / (largest_in_band[band] + 0.01), band_text.argmax() - band,
        )  # fmt: skip
        values = (
            self.size / (sizes.argmax() or 1), self.size / self.size[may_head].max(initial=1),
            self.size / self.size[may_head & in_column].max(initial=1),
            (size - shifted(size, 1))[rank], (size - shifted(size, -1))[rank], weight, lines, self.top,
            self.width / (column[2] or 1), abs(self.left + self.width / 2 - column[0] - column[2] / 2),
            (top - shifted(bottom, 1))[rank], (shifted(top, -1) - bottom)[rank],
            *[one if candidates else NOT_DRAWN for one in of_segments],
        )  # fmt: skip
        self.columns: Columns = self._where_drawn(_DRAWN, values)

    def around_fields(self, title: int, body_text: Column) -> Columns:
        """How each block lies to the likeliest title and the heaviest paragraph."""
        left, width, band, heaviest = self.left, self.width, self.band, int(body_text.argmax())
        overlap = np.minimum(left + width, left[heaviest] + width[heaviest]) - np.maximum(left, left[heaviest])
        of_bands = (band == band[title], band - band[title], np.bincount(band, body_text)[band] / (body_text.sum() + 1))
        values = (
            self.top - self.top[title], abs(left - left[title]), abs(left - left[heaviest]), overlap / (width + 1),
            self.size - self.size[heaviest], *[one if self.is_segmented else NOT_DRAWN for one in of_bands],
        )  # fmt: skip
        return self._where_drawn(_AROUND_FIELDS, values)

    def _where_drawn(self, names: tuple[str, ...], values: tuple[Column | int, ...]) -> Columns:
        return {name: np.where(self.is_drawn, one, NOT_DRAWN) for name, one in zip(names, values, strict=True)}


LAYOUT_FEATURES: Final = [*_DRAWN, *_AROUND_FIELDS]

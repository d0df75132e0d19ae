"""Everything that is known about a page before its blocks are labelled."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scrapy_webextract.core.label.clues import Clue, gather_clues
from scrapy_webextract.core.label.prelabels import ANY_LABEL, prelabels
from scrapy_webextract.core.language import page_locale
from scrapy_webextract.core.metadata import Metadata, read_metadata
from scrapy_webextract.core.metadata.claims import Claims
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.structure import Structure, find_structure
from scrapy_webextract.core.text.dates import DateReader
from scrapy_webextract.core.text.words import CUES

if TYPE_CHECKING:
    from scrapy_webextract.core.segment import Segmentation


@dataclass
class Evidence:
    page: Page
    metadata: Metadata
    claims: Claims
    structure: Structure
    segmentation: Segmentation | None
    clues: list[Clue]
    allowed: list[int]  # the pre-labels of each clue
    language: str | None
    dates: DateReader
    text_size: float  # of most of the text; 0 without layout
    is_scholarly: bool


def gather_evidence(page: Page, options: Options, without: str | None = None) -> Evidence:
    """`without` leaves out "segmentation", "structure" or "prelabels", to measure what it contributes."""
    metadata = read_metadata(page)
    claims = Claims(page, metadata)
    structure = Structure({}, None, []) if without == "structure" else find_structure(page, options)
    segmentation = None
    sizes: Counter[float] = Counter()
    if page.has_layout:
        for block in page.blocks:
            sizes[block.font_size] += len(block.text) if block.box else 0
        if without != "segmentation":
            from scrapy_webextract.core.segment import segment  # plain HTML need not wait for scipy

            segmentation = segment(page, options.glyph)
    language, region = page_locale(page, metadata)
    clues = gather_clues(page, claims, structure.root, language)
    allowed = [ANY_LABEL] * len(clues) if without == "prelabels" else list(map(prelabels, clues))
    text_size = max(sizes, key=sizes.__getitem__, default=0.0)
    return Evidence(
        page,
        metadata,
        claims,
        structure,
        segmentation,
        clues,
        allowed,
        language,
        DateReader(language, region),
        text_size,
        claims.is_scholarly or _reads_as_paper(clues),
    )


def _reads_as_paper(clues: list[Clue]) -> bool:
    openings = 0
    for clue in clues:
        openings |= clue.opening
        if clue.is_label and clue.words == ["abstract"] and not clue.block.link_length:
            return True
    return bool(openings & CUES["abstract"]) and (
        bool(openings & CUES["keywords references history"]) or any("doi" in clue.words for clue in clues)
    )

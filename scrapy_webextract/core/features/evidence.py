"""Everything that is known about a page before a model looks at it."""

from typing import Final

from scrapy_webextract.core.features.claimed import Claimed
from scrapy_webextract.core.features.columns import Columns, bit_sets, measures
from scrapy_webextract.core.features.layout import Layout
from scrapy_webextract.core.features.locale import page_locale
from scrapy_webextract.core.features.observations import observe
from scrapy_webextract.core.features.pairs import Pairs
from scrapy_webextract.core.features.prelabels import ANY_LABEL, prelabels
from scrapy_webextract.core.features.reference_list import find_reference_list
from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.segment import Segmentation, segment
from scrapy_webextract.core.structure import Structure, find_structure
from scrapy_webextract.core.text.dates import DateReader

_DENSE_LANGUAGES: Final = ("zh", "ja")


class Evidence:
    """`without` leaves out "segmentation", "structure" or "prelabels", to measure what it contributes."""

    def __init__(self, page: Page, options: Options, without: str | None = None) -> None:
        self.page = page
        self.metadata = Metadata(page)
        self.claimed = Claimed(page, self.metadata)
        self.structure = Structure({}, None, []) if without == "structure" else find_structure(page, options)
        self.segmentation: Segmentation | None = None if without == "segmentation" else segment(page, options.glyph)
        language, region = page_locale(page, self.metadata)
        self.language = language
        self.dates = DateReader(language, region)
        self.references = find_reference_list(page)
        cited: set[int] = set(self.references.blocks) if self.references else set()
        self.pairs = Pairs(page, cited)
        # A block's position, everywhere in the core, is its place in this list; its index is its place in the page.
        self.seen = observe(page, self.claimed, self.pairs, self.structure.root, cited, language in _DENSE_LANGUAGES)
        self.allowed = [ANY_LABEL if without == "prelabels" else prelabels(seen) for seen in self.seen]
        self.measures: Columns = measures(self.seen)
        self.bits: Columns = bit_sets(self.seen)
        self.layout = Layout(self.seen, self.segmentation) if page.has_layout and self.seen else None

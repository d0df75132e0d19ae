"""Pages that are made up for training, on platforms and in languages that the corpus has too few of.

A page takes its material from one fold alone, and a family stays in one fold, so out-of-fold figures stay true.
None is ever scored.
"""

from itertools import chain
from pathlib import Path

from scrapy_webextract.training.composing.family import family_pages
from scrapy_webextract.training.composing.freehand import freehand_pages
from scrapy_webextract.training.composing.stock import gather_stock
from scrapy_webextract.training.examples import Example

COMPOSED = "composed"
WEIGHT = 0.7  # beside a real page


def compose(examples: list[Example], folder: Path) -> list[Example]:
    """Writes the pages into the folder. Their number grows with the corpus."""
    folder.mkdir(parents=True, exist_ok=True)
    stocks = gather_stock(examples)
    composed = []
    for html, expected in chain(family_pages(stocks, len(examples)), freehand_pages(stocks, len(examples))):
        file = folder / f"{expected['id']}.html"
        file.write_text(html, encoding="utf-8")
        composed.append(Example(file, expected | {"set": COMPOSED, "site": f"{COMPOSED}-{expected['site']}"}))
    return composed

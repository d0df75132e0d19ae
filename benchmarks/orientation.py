"""How often method A's orientation agrees with the boxes, and how well its main column holds the article.

    python benchmarks/orientation.py CORPUS/styled CAPTURES/styled

CAPTURES holds one saved page, ID.page.json.gz, for each row of the set's gold.jsonl.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean
from time import process_time
from typing import get_args

from scrapy_webextract.options import Glyph
from scrapy_webextract.page import Box, Document, Page, build_page
from scrapy_webextract.page.document import SUFFIX
from scrapy_webextract.segment import segment
from scrapy_webextract.segment.areas import Areas
from scrapy_webextract.segment.orientation import WAVELENGTH, orient
from scrapy_webextract.text import squeezed

Children = list[tuple[Box, int]]


def apart(children: Children, axis: int) -> bool:
    spans = sorted((box[axis], box[axis] + box[axis + 2]) for box, _ in children)
    return all(end <= start + 1 for (_, end), (start, _) in pairwise(spans))


def unambiguous_nodes(page: Page) -> Iterator[tuple[str, Children]]:
    """Nodes whose children follow one another along one axis, and overlap along the other."""
    areas = Areas(page)
    pending = [areas.root] if areas.root else []
    while pending:
        parts = areas.parts(pending.pop())
        pending += parts
        children = [(part.box, part.lines) for part in parts]
        if apart(children, 0) != apart(children, 1):
            yield "columns" if apart(children, 0) else "bands", children


def print_orientation(pages: list[Page], glyph: Glyph, wavelength: float) -> None:
    right: dict[str, list[bool]] = {"bands": [], "columns": []}
    for page in pages:
        for truth, children in unambiguous_nodes(page):
            right[truth].append(orient(children, glyph, wavelength).direction == truth)
    right["all"] = right["bands"] + right["columns"]
    shares = "  ".join(f"{kind} {mean(hits):.3f} of {len(hits)}" for kind, hits in right.items() if hits)
    print(f"{glyph:8} wavelength {wavelength:<4g} {shares}")


def print_column(pages: list[Page], rows: list[dict]) -> None:
    held, left_out, seconds = [], [], 0.0
    for page, row in zip(pages, rows, strict=True):
        start = process_time()
        segmentation = segment(page)
        seconds += process_time() - start
        article = squeezed((row.get("abstract") or "") + (row.get("body") or ""))
        letters: Counter[tuple[bool, bool]] = Counter()
        for block in page.blocks:
            if block.box and segmentation:
                text = squeezed(block.text)
                in_article = len(text) > 40 and text[10:40] in article
                letters[in_article, segmentation.region_of.get(block.index) == "main"] += len(text)
        if total := letters[True, True] + letters[True, False]:
            held.append(letters[True, True] / total >= 0.9)
            left_out.append(letters[False, False] / (letters[False, False] + letters[False, True] or 1))
    print(f"main column holds 90% of abstract and body on {mean(held):.3f} of {len(held)} pages")
    print(f"and leaves out {mean(left_out):.3f} of the other text; {1000 * seconds / len(pages):.1f} ms a page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a set's folder, with gold.jsonl")
    parser.add_argument("captures", type=Path, help="a folder of saved pages")
    parser.add_argument("--wavelengths", type=float, nargs="+", default=[WAVELENGTH], help="scales to compare")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in (arguments.corpus / "gold.jsonl").read_bytes().splitlines()]
    pages = [build_page(Document.load(arguments.captures / (row["id"] + SUFFIX))) for row in rows]
    for glyph in get_args(Glyph):
        for wavelength in arguments.wavelengths:
            print_orientation(pages, glyph, wavelength)
    print_column(pages, rows)


if __name__ == "__main__":
    main()

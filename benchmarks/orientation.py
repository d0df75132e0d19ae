"""How often method A's orientation agrees with the boxes, and how well its main column holds the article.

    python benchmarks/orientation.py CORPUS/styled CAPTURES/styled

CAPTURES holds one saved page, ID.page.json.gz, for each row of the set's gold.jsonl.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from random import Random
from runpy import run_path
from statistics import mean
from time import process_time
from typing import get_args

from scrapy_webextract.core.extraction import extract_document
from scrapy_webextract.core.options import Glyph, Options
from scrapy_webextract.core.page import Box, Document, Page, build_page
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.core.segment import segment
from scrapy_webextract.core.segment.areas import Areas
from scrapy_webextract.core.segment.orientation import WAVELENGTH, orient
from scrapy_webextract.core.text import squeezed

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


def synthetic_nodes() -> list[tuple[str, Children]]:
    """The tests' random layouts."""
    random_children = run_path(str(Path(__file__).parents[1] / "tests" / "layouts.py"))["random_children"]
    rng = Random(0)
    return [(truth, random_children(rng, truth)) for truth in ("bands", "columns") * 1000]


def print_orientation(name: str, nodes: list[tuple[str, Children]], glyph: Glyph, wavelength: float) -> None:
    right: dict[str, list[bool]] = {"bands": [], "columns": []}
    for truth, children in nodes:
        right[truth].append(orient(children, glyph, wavelength).direction == truth)
    right["all"] = right["bands"] + right["columns"]
    shares = "  ".join(f"{kind} {mean(hits):.3f} of {len(hits)}" for kind, hits in right.items() if hits)
    print(f"{name:10} {glyph:8} wavelength {wavelength:<4g} {shares}")


def print_cost(documents: list[Document]) -> None:
    whole = segmenting = 0.0
    extract_document(documents[0], Options())  # loads the model
    for document in documents:
        start = process_time()
        extract_document(document, Options())
        whole += process_time() - start
        page = build_page(document)
        start = process_time()
        segment(page)
        segmenting += process_time() - start
    own, rest = (1000 * seconds / len(documents) for seconds in (segmenting, whole - segmenting))
    print(f"segmentation takes {own:.1f} ms a page, and adds {own / rest:.0%} to the other {rest:.1f} ms")


def print_column(pages: list[Page], rows: list[dict]) -> None:
    held, left_out = [], []
    for page, row in zip(pages, rows, strict=True):
        segmentation = segment(page)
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
    print(f"and leaves out {mean(left_out):.3f} of the other text")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a set's folder, with gold.jsonl")
    parser.add_argument("captures", type=Path, help="a folder of saved pages")
    parser.add_argument("--wavelengths", type=float, nargs="+", default=[WAVELENGTH], help="scales to compare")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in (arguments.corpus / "gold.jsonl").read_bytes().splitlines()]
    documents = [Document.load(arguments.captures / (row["id"] + SUFFIX)) for row in rows]
    print_cost(documents)
    pages = list(map(build_page, documents))
    real = [node for page in pages for node in unambiguous_nodes(page)]
    for name, nodes in (("synthetic", synthetic_nodes()), ("real", real)):
        for glyph, wavelength in product(get_args(Glyph), arguments.wavelengths):
            print_orientation(name, nodes, glyph, wavelength)
    print_column(pages, rows)


if __name__ == "__main__":
    main()

"""Pages together with their right fields."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX

# Field -> its right value. A field that is absent is not known; one that is None is known to be empty.
# `date` is a list of acceptable dates. `with` and `without` are snippets that the body must and must not hold.
Expected = dict[str, Any]


def is_paper(gold: Expected) -> bool:
    """Whether a page is of the scholarly literature, or of a site for it."""
    if "work_type" in gold:
        return bool(gold["work_type"] != "web-article")
    if gold["kind"] != "article":
        return bool(
            "lang" in gold or gold["set"] == "composed"
        )  # the sets that name a language hold journals' other pages
    return (
        "citation_meta" in gold or gold.get("genre") == "journal" or bool(gold.get("abstract") and "lead" not in gold)
    )


@dataclass(frozen=True)
class Example:
    file: Path  # a saved page, or HTML in UTF-8
    expected: Expected
    url: str | None = None

    def document(self) -> Document:
        if self.file.name.endswith(SUFFIX):
            saved = Document.load(self.file)
            return Document(self.url or saved.url, saved.html, saved.capture)
        data = self.file.read_bytes()
        return Document(self.url, (gzip.decompress(data) if self.file.suffix == ".gz" else data).decode())


def read_corpus(folder: Path) -> dict[str, list[Example]]:
    """Its sets, by name. One that has no folds is for testing alone."""
    sets = {gold.parent.name: list(read_set(gold.parent)) for gold in sorted(folder.glob("*/gold.jsonl"))}
    return {name: examples for name, examples in sets.items() if examples and "fold" in examples[0].expected}


def read_set(folder: Path) -> Iterator[Example]:
    """One set of a corpus: gold.jsonl beside pages/ID.html, which may be gzipped."""
    with (folder / "gold.jsonl").open(encoding="utf-8") as lines:
        for gold in map(json.loads, lines):
            if "lead" in gold:
                gold["abstract"] = gold["lead"] or None
            if gold.get("type") in ("preprint", "thesis"):
                gold["work_type"] = gold["type"]
            file = folder / "pages" / f"{gold['id']}.html"
            yield Example(file if file.exists() else Path(f"{file}.gz"), gold | {"set": folder.name}, gold["url"])

"""Whole pages that were written for training, each site in a design of its own."""

import json
import lzma
from pathlib import Path

from scrapy_webextract.training.examples import Example, read_set

INVENTED = "invented"


def unpack(archive: Path, work: Path) -> list[Example]:
    """Each line of the archive is a label with its page's `html`. They become a set like those of the corpus."""
    folder = work / INVENTED
    (folder / "pages").mkdir(parents=True, exist_ok=True)
    with (
        lzma.open(archive, "rt", encoding="utf-8") as lines,
        (folder / "gold.jsonl").open("w", encoding="utf-8") as out,
    ):
        for gold in map(json.loads, lines):
            (folder / "pages" / f"{gold['id']}.html").write_text(gold.pop("html"), encoding="utf-8")
            out.write(json.dumps(gold) + "\n")
    return list(read_set(folder))

"""Precision and recall of the citation fields on pages without meta, script and title tags.

    python benchmarks/citation.py CORPUS/journals

The truth is what the removed citation_* tags said. A page counts for a field only if it had the tag, whether or not
its text states the value.
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from scrapy_webextract import Article, extract
from scrapy_webextract.fields.names import same_person
from scrapy_webextract.metadata import Metadata, clean, read_metadata
from scrapy_webextract.page import Document, build_page
from scrapy_webextract.text import tokens

MACHINE_READABLE = re.compile(
    r"""<meta\b(?:[^>"']|"[^"]*"|'[^']*')*>|<script\b.*?</script\s*>|<title\b.*?</title\s*>""", re.I | re.S
)
TAGS = {
    "doi": "citation_doi", "journal": "citation_journal_title", "volume": "citation_volume",
    "issue": "citation_issue", "pages": "citation_firstpage", "issn": "citation_issn",
    "publisher": "citation_publisher", "keywords": "citation_keywords", "pdf_url": "citation_pdf_url",
}  # fmt: skip
FILLERS = {"the", "and", "of", "ltd", "inc", "llc", "gmbh", "limited"}
GROUPS = {"folds 0-2": (0, 1, 2), "folds 3-4": (3, 4)}


def word_set(*texts: str) -> set[str]:
    return {word.lstrip("0") for text in texts for word in tokens(text)} - FILLERS


def overlap(one: set[str], other: set[str]) -> float:
    """The share of the smaller set that is in the larger."""
    return len(one & other) / (min(len(one), len(other)) or 1)


def is_right(field: str, got: Any, wanted: list[str], url: str) -> bool:
    match field:
        case "doi":
            return wanted[0].lower().endswith(got.lower())
        case "pages":
            return word_set(got.split("-")[0]) == word_set(re.split("[-–]", wanted[0])[0])
        case "issn":
            return bool({issn.replace("-", "") for issn in got} & {issn.replace("-", "").upper() for issn in wanted})
        case "publisher":
            return overlap(word_set(got), word_set(wanted[0])) == 1
        case "keywords" | "affiliations":
            return overlap(word_set(*got), word_set(*wanted)) >= 0.8
        case "pdf_url":
            return unquote(urlsplit(got).path) == unquote(urlsplit(urljoin(url, wanted[0])).path)
        case "orcid":
            return got in wanted[0]
    return word_set(got) == word_set(wanted[0])


def comparisons(article: Article, tags: Metadata) -> Iterator[tuple[str, Any, list[str]]]:
    """Field, our value and the tags' values. Authors' fields count once for each author whom we found."""
    for field, tag in TAGS.items():
        if wanted := tags.all(tag):
            yield field, getattr(article, field), wanted
    people: list[tuple[str, dict[str, list[str]]]] = []
    for tag, content in tags.pairs:
        if tag == "citation_author":
            people.append((clean(content), defaultdict(list)))
        elif people and clean(content):
            people[-1][1][tag].append(clean(content))
    # The first ten, so that one large collaboration does not outweigh the other pages.
    for (name, own), author in zip(people[:10], article.author_details, strict=False):
        if same_person(name, author["name"]):
            if "," in name:
                yield "family", author["family"], [name.partition(",")[0]]
            for field, tag in (("affiliations", "citation_author_institution"), ("orcid", "citation_author_orcid")):
                if own[tag]:
                    yield field, author[field], own[tag]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a set's folder, with gold.jsonl and pages/")
    parser.add_argument("--misses", nargs="+", default=[], metavar="FIELD", help="list the misses in folds 0-2")
    arguments = parser.parse_args()
    counts: Counter[tuple[str, str, str]] = Counter()
    for row in map(json.loads, (arguments.corpus / "gold.jsonl").read_bytes().splitlines()):
        if row["kind"] != "article":
            continue
        html = gzip.decompress((arguments.corpus / "pages" / f"{row['id']}.html.gz").read_bytes()).decode()
        tags = read_metadata(build_page(Document(row["url"], html)))
        article = extract(MACHINE_READABLE.sub("", html), row["url"], assume_article=True)
        group = next(name for name, folds in GROUPS.items() if row["fold"] in folds)
        for field, got, wanted in comparisons(article, tags):
            right = bool(got) and is_right(field, got, wanted, row["url"])
            counts.update(
                {(field, group, "tagged"): 1, (field, group, "given"): bool(got), (field, group, "right"): right}
            )
            if not right and field in arguments.misses and row["fold"] < 3:
                print(f"{field} {row['id']}: got {got!r:.100}, want {wanted!r:.100}")
    print(f"{'':13}", *(f"{group + ': precision':>21} recall     of" for group in GROUPS))
    for field in (*TAGS, "family", "affiliations", "orcid"):
        print(f"{field:13}", end="")
        for group in GROUPS:
            tagged, given, right = (counts[field, group, kind] for kind in ("tagged", "given", "right"))
            print(f" {right / (given or 1):21.2f} {right / (tagged or 1):6.2f} {tagged:6}", end="")
        print()


if __name__ == "__main__":
    main()

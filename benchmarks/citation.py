"""Precision and recall of the citation fields on pages without meta, script and title tags.

    python benchmarks/citation.py CORPUS/journals --models MODELS

MODELS holds without-fold-N.model for each fold. The truth is what the removed citation_* tags said. A page counts for a
field if it had the tag, whether or not its text states the value.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from scrapy_webextract import Article
from scrapy_webextract.core.extraction import analyse_evidence
from scrapy_webextract.core.metadata import Metadata, clean
from scrapy_webextract.core.model.files import load_model
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import build_page
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.dates import DateReader
from scrapy_webextract.core.text.identifiers import find_issns
from scrapy_webextract.core.text.names import same_person
from scrapy_webextract.training.examples import Expected, read_set
from scrapy_webextract.training.stages import model_file
from scrapy_webextract.training.variations import varied

TAGS = {
    "doi": "citation_doi", "journal": "citation_journal_title", "volume": "citation_volume",
    "issue": "citation_issue", "pages": "citation_firstpage", "issn": "citation_issn",
    "publisher": "citation_publisher", "keywords": "citation_keywords", "pdf_url": "citation_pdf_url",
    "language": "citation_language", "online_date": "citation_online_date",
    "issue_date": "citation_cover_date citation_publication_date citation_date",
}  # fmt: skip
FILLERS = {"the", "and", "of", "ltd", "inc", "llc", "gmbh", "limited"}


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
            return not set(got).isdisjoint(find_issns(wanted))
        case "publisher":
            initials = "".join(word[0] for word in wanted[0].split() if word[0].isupper())
            return overlap(word_set(got), word_set(wanted[0])) == 1 or got.split()[0] == initials
        case "keywords" | "affiliations":
            return overlap(word_set(*got), word_set(*wanted)) >= 0.8
        case "pdf_url":
            return unquote(urlsplit(got).path) == unquote(urlsplit(urljoin(url, wanted[0])).path)
        case "journal":
            return word_set(got) in map(word_set, wanted)
        case "language":
            return wanted[0].lower().startswith(got)
        case "online_date" | "issue_date":
            # As far as both go: tags pad a month with its first day.
            found = DateReader("en", "US").read(wanted[0])
            return bool(found and (found.value.startswith(got) or got.startswith(found.value.removesuffix("-01"))))
        case "orcid":
            return got in wanted[0]
    return word_set(got) == word_set(wanted[0])


def comparisons(article: Article, tags: Metadata) -> Iterator[tuple[str, Any, list[str]]]:
    """Field, our value and the tags' values. Authors' fields count once for each author whom we found."""
    for field, tag in TAGS.items():
        if wanted := tags.all(*tag.split()):
            wanted += tags.all("citation_journal_abbrev") if field == "journal" else []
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
                    yield field, author.get(field), own[tag]


def bare_articles(corpus: Path, models: Path) -> Iterator[tuple[Expected, Article, Metadata]]:
    """Each article as the model that never saw its site reads it from the bare page, and the tags that were removed."""
    for example in read_set(corpus):
        if (row := example.expected)["kind"] == "article":
            model = load_model(model_file(models, row["fold"]))
            article = analyse_evidence(varied(example, ("bare",), set()), Options(assume_article=True), model).article
            yield row, article, Metadata(build_page(example.document()))


def print_scores(articles: Iterable[tuple[Expected, Article, Metadata]], misses: list[str]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for row, article, tags in articles:
        for field, got, wanted in comparisons(article, tags):
            agrees = bool(got) and is_right(field, got, wanted, row["url"])
            counts.update({(field, "tagged"): 1, (field, "given"): bool(got), (field, "right"): agrees})
            if not agrees and field in misses:
                print(f"{field} {row['id']}: got {got!r:.100}, want {wanted!r:.100}")
    print(f"{'':13} precision recall   tags")
    for field in (*TAGS, "family", "affiliations", "orcid"):
        tagged, given, right = (counts[field, kind] for kind in ("tagged", "given", "right"))
        print(f"{field:13} {right / (given or 1):9.2f} {right / (tagged or 1):6.2f} {tagged:6}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a set's folder, with gold.jsonl and pages/")
    parser.add_argument("--models", type=Path, required=True, help="the folder of out-of-fold models")
    parser.add_argument("--misses", nargs="+", default=[], metavar="FIELD", help="list these fields' misses")
    arguments = parser.parse_args()
    print_scores(bare_articles(arguments.corpus, arguments.models), arguments.misses)


if __name__ == "__main__":
    main()

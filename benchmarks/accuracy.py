"""Writes out-of-fold items for the corpus's scorer, and checks confidence, doubts and empty fields.

    python benchmarks/accuracy.py CORPUS WORK

WORK is the folder of `python -m scrapy_webextract.training`. Each page is read by the model that left out its site,
and the items go to WORK/items/SET[+CHANGE...].jsonl. training/variations.py defines the changes.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from statistics import mean

from scrapy_webextract.core.article import MAIN_FIELDS, Article
from scrapy_webextract.core.extraction import analyse_evidence
from scrapy_webextract.core.model.files import load_model
from scrapy_webextract.core.options import Options
from scrapy_webextract.training.examples import Example, read_corpus
from scrapy_webextract.training.invented import INVENTED
from scrapy_webextract.training.judging import is_right
from scrapy_webextract.training.parallel import in_parallel
from scrapy_webextract.training.samples import Sample, rendered
from scrapy_webextract.training.stages import model_file

PARTS = ("layout", "segmentation", "structure", "prelabels")
PAPERS = ("journals", "recent", "sealed")
SURE = 0.9


def predict(
    examples: list[Example], changes: tuple[str, ...], work: Path, **options: str
) -> list[tuple[Sample, Article]]:
    def read(number: int) -> tuple[Sample, Article]:
        sample = Sample(examples[number], changes).planned()
        model = load_model(model_file(work / "models", sample.fold))
        return sample, analyse_evidence(sample.evidence(), Options(**options), model).article

    return list(in_parallel(read, range(len(examples)), " ".join(changes)))


def export(name: str, examples: list[Example], changes: tuple[str, ...], work: Path) -> list[tuple[Sample, Article]]:
    results = predict(examples, changes, work)
    lines = (json.dumps({"id": sample.expected["id"], **asdict(article)}) + "\n" for sample, article in results)
    (work / "items" / f"{'+'.join((name, *changes))}.jsonl").write_text("".join(lines))
    return results


def write_markdown(examples: list[Example], work: Path) -> None:
    results = predict(examples, (), work, body_format="markdown")
    lines = (json.dumps({"id": sample.expected["id"], "markdown": article.body}) + "\n" for sample, article in results)
    (work / "items" / "journals-markdown.jsonl").write_text("".join(lines))


def report_confidence(name: str, results: list[tuple[Sample, Article]]) -> None:
    judged = defaultdict(list)
    for sample, article in results:
        for field in MAIN_FIELDS:
            if field in sample.expected and (value := getattr(article, field)):
                judged[field].append((article.confidence[field] >= SURE, is_right(field, value, sample.expected)))
    judged["all"] = [pair for pairs in judged.values() for pair in pairs]
    cells = (
        f"{field} {mean([right for sure, right in pairs if sure] or [1]):.3f}"
        f"/{mean([sure for sure, right in pairs if right] or [0]):.2f}"
        for field, pairs in judged.items()
    )
    print(f"{name}: right of the sure / sure of the right:", *cells)


def report_doubts(name: str, results: list[tuple[Sample, Article]]) -> None:
    articles = [(sample.expected, article) for sample, article in results if sample.is_article]
    undoubted = [
        all(is_right(field, getattr(article, field), expected) for field in MAIN_FIELDS[:4] if field in expected)
        for expected, article in articles
        if article.status == "ok" and not article.doubts
    ]
    print(f"{name}: without doubts {len(undoubted) / len(articles):.2f}, record right of those {mean(undoubted):.3f}")


def report_empty_fields(examples: list[Example], work: Path) -> None:
    for field in ("author", "date", "abstract"):
        having = [example for example in examples if example.expected.get(field)]
        empty = defaultdict(list)
        for sample, article in predict(having, ("bare", f"no-{field}"), work):
            if not sample.expected.get(field, True):
                empty[sample.expected["set"]].append(not getattr(article, field))
        empty["all"] = [one for results in empty.values() for one in results]
        print(f"{field} taken out, empty:", *(f"{name} {mean(results):.3f}" for name, results in empty.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", choices=("items", "parts", "empty"))
    arguments = parser.parse_args()
    work, sets = arguments.work, read_corpus(arguments.corpus)
    invented = read_corpus(work).get(INVENTED, [])
    (work / "items").mkdir(exist_ok=True)
    with_layout = {name: [rendered(one, work / "captures") or one for one in sets[name]] for name in sets}
    if arguments.only in (None, "items"):
        everything = []
        for name, examples in (sets | {"styled": with_layout["styled"]}).items():
            report_confidence(name, results := export(name, examples, (), work))
            export(name, examples, ("bare",), work)
            everything += results
        report_confidence("all sets", everything)
        papers = [result for result in everything if result[0].expected["set"] in PAPERS]
        for name in PAPERS:
            report_doubts(name, [result for result in papers if result[0].expected["set"] == name])
        report_doubts("all papers", papers)
        write_markdown(sets["journals"], work)
        export("journals-rendered", with_layout["journals"], (), work)
        export(INVENTED, invented, (), work)
    if arguments.only in (None, "parts"):
        styled = [capture for one in invented if (capture := rendered(one, work / "captures"))]
        for changes in ((), *[(f"no-{part}",) for part in PARTS]):
            export(f"{INVENTED}-styled", styled, changes, work)
        for part in PARTS:
            export("styled", with_layout["styled"], ("bare", f"no-{part}"), work)
            export("styled", with_layout["styled"], ("bare", "nameless", f"no-{part}"), work)
        export("styled", with_layout["styled"], ("bare", "nameless"), work)
    if arguments.only in (None, "empty"):
        report_empty_fields([example for examples in sets.values() for example in examples], work)


if __name__ == "__main__":
    main()

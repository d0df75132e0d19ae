"""`auto` beside `always`, against each set's labels.

    python benchmarks/auto.py CORPUS WORK

WORK is the folder of `python -m scrapy_webextract.training`, and each page is read by the model that left out its site.
Each set is one crawl, whose decisions are replayed over stored captures. Saved pages have lost their scripts, so this
shows what `auto` loses by reading pages without their layout.
"""

import argparse
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy_webextract.browser.crawl.decision import Decision
from scrapy_webextract.browser.crawl.templates import Memory
from scrapy_webextract.core.article import MAIN_FIELDS, Article
from scrapy_webextract.core.extraction import analyse_evidence
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.model.files import load_model
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import build_page
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.training.captures import render_missing
from scrapy_webextract.training.examples import Example, Expected, read_corpus
from scrapy_webextract.training.judging import is_right, overlap, runs
from scrapy_webextract.training.parallel import in_parallel
from scrapy_webextract.training.samples import rendered
from scrapy_webextract.training.stages import model_file
from scrapy_webextract.workers.task import Effect, Outcome
from scrapy_webextract.workers.worker import assessed, effect_of

HEADER = (
    "| Set | Pages | Rendered by `auto` | record: `always` | `auto` | `never` | body: `always` | `auto` | `never` |\n"
    + "|---" * 9
    + "|"
)


class Readings(NamedTuple):
    plain: Outcome
    rendered: Article
    effect: Effect


def read_both_ways(examples: list[Example], work: Path) -> list[Readings]:
    trained_on, others = work / "captures", work / "other-captures"  # training takes every capture in its folder
    render_missing([example for example in examples if not rendered(example, trained_on)], others)

    def read(number: int) -> Readings:
        example = examples[number]
        model = load_model(model_file(work / "models", example.expected["fold"]))
        documents = (
            example.document(),
            (rendered(example, trained_on) or rendered(example, others) or example).document(),
        )
        before, after = (analyse_evidence(Evidence(build_page(one), Options()), Options(), model) for one in documents)
        return Readings(assessed(before), after.article, effect_of(after, documents[0], before.article))

    return list(in_parallel(read, range(len(examples)), "Reading"))


def replay(examples: list[Example], readings: list[Readings]) -> list[bool]:
    """Which pages `auto` renders."""
    memory, renders = Memory(), []
    for example, page in zip(examples, readings, strict=True):
        decision = Decision(memory, urlsplit(example.url or "").netloc, page.plain)
        renders.append(bool(decision.take()))
        if renders[-1]:
            decision.learn(page.effect)
    return renders


def record_score(article: Article, expected: Expected) -> float | None:
    names = [name for name in MAIN_FIELDS[:4] if name in expected and (name != "abstract" or "lead" not in expected)]
    return all(is_right(name, getattr(article, name), expected) for name in names) if len(names) >= 3 else None


def body_score(article: Article, expected: Expected) -> float | None:
    if expected.get("body"):
        return overlap(runs(tokens(article.body or ""), 4), runs(tokens(expected["body"]), 4))
    text = squeezed(" ".join(filter(None, (article.title, article.abstract, article.body))))
    right = [(squeezed(one) in text) == (key == "with") for key in ("with", "without") for one in expected.get(key, ())]
    return mean(right) if right else None


def row(name: str, examples: list[Example], readings: list[Readings]) -> str:
    renders = replay(examples, readings)
    cells = [f"`{name}`", str(len(examples)), str(sum(renders))]
    for score in (record_score, body_score):
        for mode in ([True] * len(examples), renders, [False] * len(examples)):
            scores = [
                score(page.rendered if is_rendered else page.plain.article, example.expected)
                for example, page, is_rendered in zip(examples, readings, mode, strict=True)
                if example.expected["kind"] == "article"
            ]
            judged = [one for one in scores if one is not None]
            cells.append(f"{mean(judged):.3f}" if judged else "")
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    print(HEADER)
    for name, examples in read_corpus(arguments.corpus).items():
        print(row(name, examples, read_both_ways(examples, arguments.work)), flush=True)


if __name__ == "__main__":
    main()

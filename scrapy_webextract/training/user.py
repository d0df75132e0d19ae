"""Teaching a model from a user's corrected items, and measuring one against them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tqdm import tqdm

from scrapy_webextract.article import MAIN_FIELDS, Article
from scrapy_webextract.extraction import analyse_evidence, extract_document
from scrapy_webextract.label.crf import Crf
from scrapy_webextract.label.evidence import gather_evidence
from scrapy_webextract.label.labelling import Labelling
from scrapy_webextract.label.lessons import lesson_attributes, likeness, template_of
from scrapy_webextract.label.model import Lesson, Model, load_model
from scrapy_webextract.label.prelabels import ABSTRACT, BODY, BYLINE, DATE, TITLE
from scrapy_webextract.options import Options
from scrapy_webextract.page import build_page
from scrapy_webextract.training.alignment import align
from scrapy_webextract.training.corrections import load_examples
from scrapy_webextract.training.examples import Example, Expected
from scrapy_webextract.training.fitting import Sequence, fit_crf
from scrapy_webextract.training.judging import is_right

__all__ = ["Evaluation", "Example", "evaluate", "load_examples", "teach"]

_SHOWN_BY = {"title": {TITLE}, "author": {BYLINE}, "date": {DATE, BYLINE}, "abstract": {ABSTRACT}, "body": {BODY}}


@dataclass
class Evaluation:
    scores: dict[str, tuple[float, int]]  # field -> the share that is right, and the pages judged
    misses: list[tuple[str | None, str, Any, Any]]  # URL, field, what came out, what was wanted


@dataclass
class _Group:
    """The examples of one template."""

    template: frozenset[str]
    sequences: list[Sequence] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)


def teach(examples: list[Example], output: Path, base: str | None = None) -> None:
    """Write a model that is `base`, or the shipped one, with a lesson for each template that it gets wrong."""
    model = load_model(base)
    untaught = Model(model.crf, model.lexicon, model.trees)
    groups: list[_Group] = []
    for example in tqdm(examples, "Reading pages", disable=None):
        evidence = gather_evidence(build_page(example.document()), Options())
        if not evidence.clues:
            continue
        template, expected = template_of(evidence.page), example.expected
        group = next(
            (group for group in groups if likeness(group.template, template) or likeness(template, group.template)),
            None,
        )
        if group is None:
            groups.append(group := _Group(template))
        group.template &= template
        labels = align(evidence, expected)
        group.sequences.append((lesson_attributes(Labelling(evidence, untaught)), labels))
        # A field that the model already reads right is left to it, and one that no block shows cannot be taught.
        for name, right in _judge(analyse_evidence(evidence, Options(), untaught).article, expected).items():
            if not right and (name == "status" or not expected[name] or _SHOWN_BY[name] & set(labels)):
                group.fields.add(name)
    lessons = [
        Lesson(
            group.template, sorted(group.fields), Crf(fit_crf(group.sequences, "lbfgs", c2=0.02, max_iterations=200))
        )
        for group in tqdm(groups, "Fitting", disable=None)
        if group.fields
    ]
    Model(model.crf, model.lexicon, model.trees, [*model.lessons, *lessons]).save(output)


def evaluate(examples: list[Example], options: Options) -> Evaluation:
    results: dict[str, list[bool]] = {name: [] for name in ("status", *MAIN_FIELDS, "record")}
    misses = []
    for example in tqdm(examples, "Extracting", disable=None):
        article = extract_document(example.document(), options)
        judged = _judge(article, example.expected)
        for name, right in judged.items():
            results[name].append(right)
            if not right:
                wanted = example.expected[name]
                misses.append(
                    (article.url, name, getattr(article, name), wanted[0] if name == "date" and wanted else wanted)
                )
        if record := [right for name, right in judged.items() if name not in ("status", "body")]:
            results["record"].append(all(record))
    return Evaluation(
        {name: (sum(rights) / len(rights), len(rights)) for name, rights in results.items() if rights}, misses
    )


def _judge(article: Article, expected: Expected) -> dict[str, bool]:
    fields = {name: is_right(name, getattr(article, name), expected) for name in MAIN_FIELDS if name in expected}
    return {"status": (article.status == "ok") == (expected["status"] == "ok"), **fields}

"""Teaching a model from a user's corrected items, and measuring one against them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from scrapy_webextract.core.article import MAIN_FIELDS, Article
from scrapy_webextract.core.extraction import analyse_evidence, extract_document
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.taught import date_parts, name_parts
from scrapy_webextract.core.label.crf import Crf
from scrapy_webextract.core.label.evidence import Evidence, gather_evidence
from scrapy_webextract.core.label.labelling import Labelling
from scrapy_webextract.core.label.lessons import lesson_attributes, likeness, template_of
from scrapy_webextract.core.label.model import Lesson, Model, load_model
from scrapy_webextract.core.label.prelabels import BEFORE, BYLINE, DATE
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import build_page
from scrapy_webextract.training.alignment import align
from scrapy_webextract.training.examples import Example, Expected
from scrapy_webextract.training.fitting import Sequence, fit_crf
from scrapy_webextract.training.judging import is_named, is_right


@dataclass
class Evaluation:
    scores: dict[str, tuple[float, int]]  # field -> the share that is right, and the pages judged
    misses: list[tuple[str | None, str, Any, Any]]  # URL, field, what came out, what was wanted


@dataclass
class Group:
    """The examples of one template."""

    template: frozenset[str]
    examples: list[Example] = field(default_factory=list)
    sequences: list[Sequence] = field(default_factory=list)
    faults: Counter[str] = field(default_factory=Counter)  # of the untaught model, by field
    lesson: Lesson | None = None


def teach(examples: list[Example], output: Path, base: str | None = None) -> list[Group]:
    """Write a model that is `base`, or the shipped one, with a lesson for each template that it gets wrong."""
    model = load_model(base)
    untaught = replace(model, lessons=[])
    groups: list[Group] = []
    for example in tqdm(examples, "Reading pages", disable=None, leave=False):
        if (evidence := _evidence(example)).clues:
            group = _group_for(template_of(evidence.page), groups)
            group.examples.append(example)
            group.sequences += _sequences(Labelling(evidence, untaught), example.expected)
            group.faults.update(_faults(evidence, untaught, example.expected))
    for group in tqdm(groups, "Fitting", disable=None, leave=False):
        group.lesson = _lesson(group, untaught) if group.faults else None
    replace(model, lessons=[*model.lessons, *(group.lesson for group in groups if group.lesson)]).save(output)
    return groups


def evaluate(examples: list[Example], options: Options) -> Evaluation:
    results: dict[str, list[bool]] = {name: [] for name in ("status", *MAIN_FIELDS, "record")}
    misses = []
    for example in tqdm(examples, "Extracting", disable=None, leave=False):
        article = extract_document(example.document(), options)
        judged = _judge(article, example.expected)
        for name, right in judged.items():
            results[name].append(right)
            if not right:
                wanted = example.expected[name]
                wanted = wanted[0] if name == "date" and wanted else wanted
                misses.append((article.url, name, getattr(article, name), wanted))
        if record := [right for name, right in judged.items() if name not in ("status", "body")]:
            results["record"].append(all(record))
    scores = {name: (sum(rights) / len(rights), len(rights)) for name, rights in results.items() if rights}
    return Evaluation(scores, misses)


def _evidence(example: Example) -> Evidence:
    return gather_evidence(build_page(example.document()), Options())


def _group_for(template: frozenset[str], groups: list[Group]) -> Group:
    for group in groups:
        if likeness(group.template, template) or likeness(template, group.template):
            group.template &= template
            return group
    groups.append(Group(template))
    return groups[-1]


def _sequences(labelling: Labelling, expected: Expected) -> list[Sequence]:
    """The page's blocks as one chain, and each of its names and dates as another."""
    labels, reading = align(labelling.evidence, expected), Reading(labelling)
    sequences = [(lesson_attributes(labelling), labels)]
    for name in name_parts(reading, [position for position, label in enumerate(labels) if label == BYLINE]):
        is_author = any(is_named(name.value, author) for author in expected["author"])
        sequences.append(([name.attributes], [BYLINE if is_author else BEFORE]))
    for date in date_parts(reading) if "date" in expected else ():
        sequences.append(([date.attributes], [DATE if is_right("date", date.value, expected) else BEFORE]))
    return sequences


def _lesson(group: Group, untaught: Model) -> Lesson | None:
    """It decides only the fields that it reads better than the untaught model does."""
    crf = Crf(fit_crf(group.sequences, "lbfgs", c2=0.02, max_iterations=200))
    fields = sorted(group.faults)
    while fields:  # again after each one is dropped, since a title or abstract is kept out of the body
        taught = replace(untaught, lessons=[lesson := Lesson(group.template, fields, crf)])
        faults = Counter(name for one in group.examples for name in _faults(_evidence(one), taught, one.expected))
        fields = [name for name in fields if faults[name] < group.faults[name]]
        if fields == lesson.fields:
            return lesson
    return None


def _faults(evidence: Evidence, model: Model, expected: Expected) -> list[str]:
    article = analyse_evidence(evidence, Options(), model).article
    if article.status != "ok":  # a wrong verdict hides fields that may be right
        fields = analyse_evidence(evidence, Options(assume_article=True), model).article
        article = replace(fields, status=article.status)
    return [name for name, right in _judge(article, expected).items() if not right]


def _judge(article: Article, expected: Expected) -> dict[str, bool]:
    fields = {name: is_right(name, getattr(article, name), expected) for name in MAIN_FIELDS if name in expected}
    return {"status": (article.status == "ok") == (expected["status"] == "ok"), **fields}

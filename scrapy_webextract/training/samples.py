"""Which forms of which corpus pages the shipped model is trained on."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.training.alignment import UNKNOWN, align
from scrapy_webextract.training.composing import COMPOSED, WEIGHT
from scrapy_webextract.training.examples import Example, Expected, is_paper
from scrapy_webextract.training.invented import INVENTED
from scrapy_webextract.training.variations import plan_changes, varied

Changes = tuple[str, ...]
_LONG_TAIL = 2.5  # the weight of a page of the small journals, of which there are few
_STYLED = 1.5  # of a page with real layout
_PAGES_A_SITE = 5  # more pages of one site count for less each


@dataclass(frozen=True)
class Sample:
    example: Example
    changes: tuple[str, ...] = ()
    weight: float = 1.0
    # Known once it is settled:
    gone: set[int] = field(default_factory=set)
    expected: Expected = field(default_factory=dict)
    labels: dict[int, int] = field(default_factory=dict)  # by block index

    @property
    def fold(self) -> int:
        return int(self.example.expected["fold"])

    @property
    def site(self) -> str:
        return str(self.example.expected["site"])

    @property
    def is_composed(self) -> bool:
        return bool(self.example.expected["set"] == COMPOSED)

    @property
    def is_rendered(self) -> bool:
        return self.example.file.name.endswith(SUFFIX)

    @property
    def is_article(self) -> bool:
        return bool(self.expected["kind"] == "article")

    @property
    def is_paper(self) -> bool:
        return bool(self.expected["paper"])

    def evidence(self) -> Evidence:
        return varied(self.example, self.changes, self.gone)

    def planned(self) -> Self:
        gone, expected = plan_changes(self.example, self.changes)
        return replace(self, gone=gone, expected=expected)

    def settled(self) -> tuple[Self, Evidence]:
        """This sample with its labels, which cost as much to find as the page does to extract."""
        if self.labels:
            return self, self.evidence()
        sample = self.planned()
        evidence = sample.evidence()
        indices = [seen.block.index for seen in evidence.seen]
        return replace(sample, labels=dict(zip(indices, align(evidence, sample.expected), strict=True))), evidence

    def labels_of(self, evidence: Evidence) -> list[int]:
        return [self.labels.get(seen.block.index, UNKNOWN) for seen in evidence.seen]


def is_to_be_rendered(example: Example) -> bool:
    """Pages with their CSS teach layout; the other scarce ones teach that a plain column says little."""
    expected = example.expected
    return bool(expected.get("styled")) if expected["set"] in (COMPOSED, INVENTED) else "lang" in expected


def _is_scarce(expected: Expected) -> bool:
    """The large sets of blogs need fewer forms than the small ones of papers, news and Chinese."""
    return "abstract" in expected or "lang" in expected


def capture_file(example: Example, captures: Path) -> Path:
    return captures / str(example.expected["set"]) / f"{example.expected['id']}{SUFFIX}"


def rendered(example: Example, captures: Path) -> Example | None:
    file = capture_file(example, captures)
    return replace(example, file=file) if file.exists() else None


def choose_samples(examples: list[Example], captures: Path) -> list[Sample]:
    pages_of = Counter((example.expected["set"], example.expected["site"]) for example in examples)
    samples = []
    for example in examples:
        expected = example.expected
        chance = random.Random(expected["id"])
        if expected["set"] == COMPOSED:
            weight, forms = WEIGHT, _composed_forms(expected, chance)
        elif expected["set"] == INVENTED:
            weight, forms = 1, _invented_forms(expected, chance)
        else:
            weight = min(1, _PAGES_A_SITE / pages_of[expected["set"], expected["site"]]) ** 0.5
            weight, forms = weight * (_LONG_TAIL if "work_type" in expected else 1), _forms(expected, chance)
        samples += [Sample(example, changes, weight) for changes in forms]
        if capture := rendered(example, captures):
            samples += [
                Sample(capture, changes, weight * (_STYLED if expected.get("styled") else 1))
                for changes in _rendered_forms(expected, chance)
            ]
    return samples


def _forms(expected: Expected, chance: random.Random) -> list[Changes]:
    is_scarce, is_article = _is_scarce(expected), expected["kind"] == "article"
    lacking = _lacking(chance)
    likelihoods: dict[Changes, float] = {
        (): 1,
        ("bare",): 1 if is_scarce else 0.4,
        ("untagged",): 0.5 * is_paper(expected),
        ("bare", "nameless", *["no-structure"] * (chance.random() < 0.3)): 0.25 if is_scarce else 0.08,
        ("bare", "no-h1"): 0.4 if "visible" in expected else 0.2 * is_scarce,
        ("bare", *lacking): is_article * (0.6 if is_scarce else 0.25),
        ("small", *[one for one in ("bare", "nameless") if chance.random() < 0.7]): is_article * (0.3),
        (chance.choice(("bare", "untagged")), "nameless", "unheaded"): 0.4 * (is_article and is_paper(expected)),
        ("hollow", "bare"): is_article * (0.15 if is_scarce else 0.03),
        ("unfilled",): is_article * 0.2 * bool(expected.get("citation_meta")),
    }
    return [changes for changes, likelihood in likelihoods.items() if chance.random() < likelihood]


def _lacking(chance: random.Random) -> list[str]:
    return [f"no-{name}" for name in ("author", "date", "abstract") if chance.random() < 0.6] or ["no-author"]


def _invented_forms(expected: Expected, chance: random.Random) -> list[Changes]:
    stripped: list[Changes] = [("bare",), ("bare",), ("bare", "nameless"), ("nameless", "no-h1")]
    lacks_fields = expected["kind"] == "article" and chance.random() < 0.25
    return [(), chance.choice(stripped), *[("bare", *_lacking(chance))] * lacks_fields]


def _composed_forms(expected: Expected, chance: random.Random) -> list[Changes]:
    if not is_paper(expected):
        return [(), *[("bare", "nameless")] * (chance.random() < 0.5)]
    stripped: list[list[Changes]] = [[], [("bare",)], [("bare",)], [("bare", "nameless", "unheaded")]]
    return [chance.choice([(), (), ("untagged",)]), *chance.choice(stripped)]


def _rendered_forms(expected: Expected, chance: random.Random) -> list[Changes]:
    if not expected.get("styled"):
        return chance.choice([[()], [("bare",)], []])
    if expected["set"] in (COMPOSED, INVENTED):
        return [chance.choice([(), ("bare",)]), ("bare", "nameless", "no-h1")]
    return [(), ("bare",), ("bare", "nameless"), ("bare", "nameless", "no-h1"), ("bare", "no-segmentation")]

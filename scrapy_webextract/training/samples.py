"""Which forms of which corpus pages the shipped model is trained on."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from scrapy_webextract.core.label.evidence import Evidence
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.training.alignment import UNKNOWN, align
from scrapy_webextract.training.examples import Example, Expected
from scrapy_webextract.training.variations import plan_changes, varied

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

    def evidence(self) -> Evidence:
        return varied(self.example, self.changes, self.gone)

    def planned(self) -> Self:
        gone, expected = plan_changes(self.example, self.changes)
        return replace(self, gone=gone, expected=expected)

    def settled(self) -> tuple[Self, Evidence]:
        """This sample with its labels, which cost as much to find as the page does to extract."""
        sample = self.planned()
        evidence = sample.evidence()
        indices = [clue.block.index for clue in evidence.clues]
        return replace(sample, labels=dict(zip(indices, align(evidence, sample.expected), strict=True))), evidence

    def labels_of(self, evidence: Evidence) -> list[int]:
        return [self.labels.get(clue.block.index, UNKNOWN) for clue in evidence.clues]


def is_to_be_rendered(example: Example) -> bool:
    """Pages with their CSS teach layout; the other scarce ones teach that a plain column says little."""
    return _is_scarce(example.expected) and "lead" not in example.expected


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
        weight = min(1, _PAGES_A_SITE / pages_of[expected["set"], expected["site"]]) ** 0.5
        is_scarce = _is_scarce(expected)
        forms: list[tuple[Example, tuple[str, ...]]] = [(example, ())]
        if is_scarce or chance.random() < 0.5:
            forms.append((example, ("bare",)))
        if chance.random() < (0.5 if is_scarce else 0.1):
            forms.append((example, ("bare", "nameless", *["no-structure"] * (chance.random() < 0.3))))
        if chance.random() < (0.6 if "visible" in expected else 0.2 * is_scarce):
            forms.append((example, ("bare", "no-h1")))
        if expected["kind"] == "article":
            if chance.random() < (0.8 if is_scarce else 0.35):
                fields = [f"no-{name}" for name in ("author", "date", "abstract") if chance.random() < 0.6]
                forms.append((example, ("bare", *(fields or ["no-author"]))))
            if chance.random() < (0.5 if is_scarce else 0.15):
                forms.append((example, ("small", *[one for one in ("bare", "nameless") if chance.random() < 0.7])))
            if chance.random() < (0.2 if is_scarce else 0.03):
                forms.append((example, ("hollow", "bare")))
            if expected.get("citation_meta") and chance.random() < 0.2:
                forms.append((example, ("unfilled",)))
        if capture := rendered(example, captures):
            if expected.get("styled"):
                forms += [
                    (capture, ()),
                    (capture, ("bare",)),
                    (capture, ("bare", "nameless")),
                    (capture, ("bare", "no-segmentation")),
                ]
            else:
                forms.append((capture, ("bare",) if chance.random() < 0.4 else ()))
        samples += [Sample(form, changes, weight) for form, changes in forms]
    return samples

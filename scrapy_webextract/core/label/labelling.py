"""A page's blocks as the model labels them, and the model's choice among candidates for a field."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

import numpy as np

from scrapy_webextract.core.label.attributes import block_attributes
from scrapy_webextract.core.label.context import context_matrix
from scrapy_webextract.core.label.crf import Floats
from scrapy_webextract.core.label.evidence import Evidence
from scrapy_webextract.core.label.model import Model
from scrapy_webextract.core.label.prelabels import ABSTRACT, BODY, TITLE
from scrapy_webextract.core.label.trees import named_columns
from scrapy_webextract.core.label.wording import read_wording

Value = TypeVar("Value")
# The second pass does not reconsider a label whose probability, times the length of the block, is less than this.
_UNLIKELY = 0.003


@dataclass
class Candidate(Generic[Value]):
    value: Value
    source: str
    features: dict[str, float]
    positions: list[int] = field(default_factory=list)  # of the clues that show it, the most telling first
    probability: float = 0.0


class Labelling:
    """Needs at least one clue."""

    def __init__(self, evidence: Evidence, model: Model) -> None:
        self.evidence = evidence
        self.model = model
        self.clues = evidence.clues
        self.lengths = np.array([len(clue.block.text) for clue in self.clues])
        self.wording = read_wording(evidence, model.lexicon)
        self.marginals = model.crf.marginals(block_attributes(evidence, self.wording), evidence.allowed)
        self.title_position = int(self.marginals[:, TITLE].argmax())
        self.matrix = context_matrix(evidence, self.wording, self.marginals)

    @cached_property
    def body(self) -> Floats:
        return self._second_pass("body", BODY)

    @cached_property
    def abstract(self) -> Floats:
        return self._second_pass("abstract_block", ABSTRACT)

    def open_to(self, label: int) -> np.typing.NDArray[np.intp]:
        """The positions at which the second pass decides on a label."""
        return np.flatnonzero(self.marginals[:, label] * self.lengths > _UNLIKELY)

    def block_rows(self, candidates: list[Candidate[Value]]) -> Floats:
        positions = np.array([candidate.positions[0] if candidate.positions else -1 for candidate in candidates])
        rows: Floats = self.matrix[positions]
        rows[positions < 0] = -1
        return rows

    def rank(self, name: str, candidates: list[Candidate[Value]]) -> list[Candidate[Value]]:
        """The candidates with their probabilities set, likeliest first."""
        if candidates:
            trees = self.model.trees[name]
            named = named_columns([candidate.features for candidate in candidates], trees.column_of)
            probabilities = trees.probabilities(np.hstack((named, self.block_rows(candidates))))
            for candidate, probability in zip(candidates, probabilities.tolist(), strict=True):
                candidate.probability = probability
        return sorted(candidates, key=lambda candidate: -candidate.probability)

    def _second_pass(self, name: str, label: int) -> Floats:
        probabilities = self.marginals[:, label].copy()
        positions = self.open_to(label)
        probabilities[positions] = self.model.trees[name].probabilities(self.matrix[positions])
        return probabilities


@lru_cache(maxsize=4096)
def bit_features(prefix: str, bits: int) -> dict[str, float]:
    return {f"{prefix}{bit}": 1 for bit in range(bits.bit_length()) if bits >> bit & 1}

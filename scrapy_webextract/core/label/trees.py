"""Boosted trees, evaluated with numpy alone.

Each split rules out the leaves on its left when it is passed on the right, and a tree's answer is its first leaf
that is not ruled out. That takes a few operations on whole arrays instead of a walk for each row and tree.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scrapy_webextract.core.label.crf import Floats

LEAVES = 16  # one bit each
_ROWS_AT_ONCE = 256


@dataclass
class Trees:
    names: list[str]  # of the features that come before a block's columns
    columns: NDArray[np.int32]  # of each distinct test
    thresholds: Floats
    tests: NDArray[np.int32]  # split x tree
    ruled_out: NDArray[np.uint16]  # split x tree
    leaves: Floats  # tree x leaf

    def probabilities(self, rows: Floats) -> Floats:
        scores = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            passed = rows[start : start + _ROWS_AT_ONCE].T[self.columns] > self.thresholds[:, None]
            out = np.bitwise_or.reduce(passed[self.tests] * self.ruled_out[:, :, None], axis=0)
            first_left = np.bitwise_count(out & ~(out + np.uint16(1)))
            scores[start : start + _ROWS_AT_ONCE] = self.leaves.take(first_left + self._offsets).sum(axis=0)
        return np.asarray(1 / (1 + np.exp(-scores.clip(-30, 30))), np.float32)

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def _offsets(self) -> NDArray[np.intp]:
        return np.arange(len(self.leaves))[:, None] * LEAVES


def named_columns(features: Sequence[Mapping[str, float]], column_of: Mapping[str, int]) -> Floats:
    """Features by name as a matrix. One that is absent is 0; one that is unknown is dropped."""
    matrix = np.zeros((len(features), len(column_of) + 1), np.float32)
    for row, named in zip(matrix, features, strict=True):
        row[[column_of.get(name, -1) for name in named]] = list(named.values())
    return matrix[:, :-1]

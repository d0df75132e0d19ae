"""Boosted trees, evaluated with numpy alone.

Each split rules out the leaves on its left when it is passed on the right, and a tree's answer is its first leaf
that is not ruled out. That takes a few operations on whole arrays instead of a walk for each row and tree.
"""

from itertools import repeat
from typing import Final

import numpy as np

from scrapy_webextract.core.features.columns import Column, Features

LEAVES: Final = 16  # one bit each
ARRAYS: Final = ("columns", "thresholds", "ruled_out", "leaves")
RIVALS: Final = ("author",)  # trees whose candidates share one probability, with the chance that none is right
_ROWS_AT_ONCE: Final = 32  # more would not fit the processor's cache


class Trees:
    def __init__(self, names: list[str], columns: Column, thresholds: Column, ruled_out: Column, leaves: Column):
        """The first three arrays are split by tree, and the last is tree by leaf."""
        self.names = names  # of a candidate's own features, which come before those of its block
        self.columns = columns.astype(np.intp)
        self.thresholds = thresholds
        self.ruled_out = ruled_out
        self.leaves = leaves
        self._column_of = {name: column for column, name in enumerate(names)}
        self._first_leaves = np.arange(len(leaves)) * LEAVES

    def probabilities(self, rows: Column) -> Column:
        probabilities: Column = 1 / (1 + np.exp(-np.maximum(self._scores(rows), -30)))
        return probabilities

    def shares(self, rows: Column) -> Column:
        odds = np.exp(np.minimum(self._scores(rows), 30))
        shares: Column = odds / (1 + odds.sum())
        return shares

    def judge(self, features: list[Features], block_rows: Column, as_rivals: bool = False) -> list[float]:
        rows = np.concatenate((named_columns(features, self._column_of), block_rows), axis=1)
        probabilities: list[float] = (self.shares(rows) if as_rivals else self.probabilities(rows)).tolist()
        return probabilities

    def _scores(self, rows: Column) -> Column:
        scores = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            passed = rows[start : start + _ROWS_AT_ONCE].take(self.columns, axis=1, mode="wrap") > self.thresholds
            out = np.bitwise_or.reduce(passed * self.ruled_out, axis=1)
            first_left = np.bitwise_count(out & ~(out + np.uint16(1)))
            scores[start : start + _ROWS_AT_ONCE] = self.leaves.take(first_left + self._first_leaves).sum(axis=1)
        return scores


def named_columns(features: list[Features], column_of: dict[str, int]) -> Column:
    """Features by name as a matrix. One that is absent is 0; one that training never saw is dropped."""
    width = len(column_of)
    columns: list[int] = []
    values: list[float] = []
    for named in features:
        columns += map(column_of.get, named, repeat(width))
        values += named.values()
    matrix = np.zeros((len(features), width + 1), np.float32)
    rows = np.arange(len(features)).repeat([len(named) for named in features])
    matrix[rows, np.fromiter(columns, np.intp, len(columns))] = np.fromiter(values, np.float32, len(values))
    return matrix[:, :width]

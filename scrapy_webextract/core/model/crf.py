"""A linear-chain CRF, as weights by the names of attributes, asked for marginals."""

import struct
from itertools import repeat
from typing import Final

import numpy as np

from scrapy_webextract.core.features.attributes import MOST_CODES, Attributes
from scrapy_webextract.core.features.columns import Column
from scrapy_webextract.core.features.prelabels import LABELS

NEVER: Final = -30.0  # the weight of a label that training did not see
_STEPS_UNSCALED: Final = 8
_BLOCKS_AT_ONCE: Final = 32  # for a larger product, numpy wakes threads that then spin on every core
_FEATURE: Final = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])


class Crf:
    def __init__(self, names: list[str], weights: Column, transitions: Column) -> None:
        """`weights` has a row for each name and a column for each of LABELS."""
        if weights.shape != (len(names), len(LABELS)) or transitions.shape != (len(LABELS), len(LABELS)):
            raise ValueError("the CRF's weights do not fit its attributes")
        self.names = names
        self.weights = weights
        self.transitions = transitions
        self._rows = np.vstack((np.zeros(len(LABELS), np.float32), weights))  # the first is for what is unknown
        self._row_of = {name: row for row, name in enumerate(names, 1)}
        self._by_value: dict[str, dict[str, int]] = {}
        for name, row in self._row_of.items():
            kind, _, value = name.partition("=")
            self._by_value.setdefault(kind, {})[value] = row
        self._by_code: dict[str, Column] = {}
        self._of_flags: Column | None = None
        # Forward and backward in one product, since each step costs its call and not its arithmetic.
        self._both_ways = np.kron([[1, 0], [0, 0]], np.exp(transitions)) + np.kron(
            [[0, 0], [0, 1]], np.exp(transitions.T)
        )

    def scores(self, attributes: Attributes) -> Column:
        """For each block and label, the sum of its attributes' weights."""
        if self._of_flags is None:
            self._of_flags = self._rows[[self._row_of.get(name, 0) for name in attributes.flag_names]]
        count = attributes.flags.shape[1]
        codes = np.array(list(attributes.codes.values())).astype(np.intp)
        coded = np.take_along_axis(np.array([self._rows_by_code(name) for name in attributes.codes]), codes, axis=1)
        worded: list[int] = []
        for kind, words in attributes.words:
            worded += map(self._by_value.get(kind, {}).get, words, repeat(0))
        rows = np.concatenate((coded, np.array(worded).reshape(-1, count)))
        scores: Column = self._rows.take(rows, axis=0).sum(axis=0)
        for start in range(0, count, _BLOCKS_AT_ONCE):
            part = slice(start, start + _BLOCKS_AT_ONCE)
            scores[part] += attributes.flags[:, part].T @ self._of_flags
        return scores

    def scores_of_names(self, sequence: list[list[str]]) -> Column:
        return np.array([self._rows[[self._row_of.get(name, 0) for name in names]].sum(axis=0) for names in sequence])

    def marginals(self, scores: Column) -> Column:
        """For each block of a chain, the probability of each label."""
        count, width = scores.shape
        evidence = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), NEVER).astype(float))
        messages = np.hstack((evidence, evidence[::-1]))
        last, both_ways = messages[0], self._both_ways
        for step, message in enumerate(messages[1:], 1):
            message *= last.dot(both_ways)
            if not step % _STEPS_UNSCALED:
                message[:width] /= message[:width].sum()
                message[width:] /= message[width:].sum()
            last = message
        forward, backward = messages[:, :width], messages[::-1, width:]
        joint = (
            forward / forward.max(axis=1, keepdims=True) * (backward / backward.max(axis=1, keepdims=True)) / evidence
        )
        marginals: Column = (joint / joint.sum(axis=1, keepdims=True)).reshape(count, width)
        return marginals

    def _rows_by_code(self, name: str) -> Column:
        if name not in self._by_code:
            self._by_code[name] = np.array([self._row_of.get(f"{name}={code}", 0) for code in range(MOST_CODES)])
        return self._by_code[name]


def within_prelabels(marginals: Column, allowed: list[int]) -> Column:
    """A label counts only if it is among the block's pre-labels."""
    masked = (marginals + 1e-9) * (np.array(allowed)[:, None] >> np.arange(len(LABELS)) & 1)
    return np.asarray(masked / masked.sum(axis=1, keepdims=True), np.float32)


def read_crfsuite(data: bytes) -> Crf:
    """From crfsuite's own format, whose reader trusts its input. Raises ValueError or struct.error if it is damaged."""
    magic, size, features_at, labels_at, attributes_at = struct.unpack_from("<4sI20x3I", data)
    if magic != b"lCRF" or size != len(data):
        raise ValueError("not a whole CRF")
    columns = np.array([LABELS.index(label) for label in _strings(data, labels_at)], np.intp)
    names = _strings(data, attributes_at)
    features = np.frombuffer(data, _FEATURE, struct.unpack_from("<I", data, features_at + 8)[0], features_at + 12)
    states, moves = features[features["is_transition"] == 0], features[features["is_transition"] == 1]
    weights = np.zeros((len(names), len(LABELS)), np.float32)
    weights[states["source"], columns[states["label"]]] = states["weight"]
    transitions = np.zeros((len(LABELS), len(LABELS)), np.float32)
    transitions[columns[moves["source"]], columns[moves["label"]]] = moves["weight"]
    unseen = np.setdiff1d(np.arange(len(LABELS)), columns)
    transitions[unseen, :] = transitions[:, unseen] = NEVER
    return Crf(names, weights, transitions)


def _strings(data: bytes, start: int) -> list[str]:
    count, table_at = struct.unpack_from("<2I", data, start + 16)
    strings = []
    for offset in struct.unpack_from(f"<{count}I", data, start + table_at):
        (length,) = struct.unpack_from("<I", data, start + offset + 4)
        strings.append(data[start + offset + 8 : start + offset + 7 + length].decode())
    return strings

"""A linear-chain CRF in crfsuite's format, asked for marginals."""

import threading

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from scrapy_webextract.core.label.prelabels import LABELS

Floats = NDArray[np.float32]


class Crf:
    def __init__(self, weights: bytes) -> None:
        self.weights = weights  # crfsuite reads from this memory without copying it
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(weights)
        self._known = set(self._tagger.labels())
        self._lock = threading.Lock()

    def marginals(self, sequence: list[list[str]], allowed: list[int]) -> Floats:
        """For each block, the probability of each label. A label counts only if it is among the block's pre-labels."""
        marginals = np.zeros((len(sequence), len(LABELS)), np.float32)
        if not sequence:
            return marginals
        positions = range(len(sequence))
        with self._lock:
            self._tagger.set(sequence)
            marginal = self._tagger.marginal
            for column, label in enumerate(LABELS):
                if label in self._known:
                    marginals[:, column] = [marginal(label, position) for position in positions]
        marginals = (np.nan_to_num(marginals) + 1e-9) * (np.array(allowed)[:, None] >> np.arange(len(LABELS)) & 1)
        return np.asarray(marginals / marginals.sum(axis=1, keepdims=True), np.float32)

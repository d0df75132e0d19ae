"""Fitting a CRF to sequences and trees to rows."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite

from scrapy_webextract.core.label.crf import Floats
from scrapy_webextract.core.label.prelabels import LABELS
from scrapy_webextract.core.label.trees import LEAVES, Trees
from scrapy_webextract.training.alignment import UNKNOWN

Sequence = tuple[list[list[str]], list[int]]  # the attributes and the label of each block


def fit_crf(sequences: Iterable[Sequence], algorithm: str, **parameters: float) -> bytes:
    """The weights, in crfsuite's format. Blocks whose label is unknown are left out of their chain."""
    trainer = pycrfsuite.Trainer(algorithm, {"feature.possible_transitions": True, **parameters}, verbose=False)
    for attributes, labels in sequences:
        if known := [position for position, label in enumerate(labels) if label != UNKNOWN]:
            trainer.append(
                [attributes[position] for position in known], [LABELS[labels[position]] for position in known]
            )
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(file := Path(folder) / "weights"))
        return file.read_bytes()


def fit_trees(
    names: list[str], rows: Floats, right: Floats, weights: Floats, rounds: int, **parameters: float
) -> Trees:
    import lightgbm  # only the shipped model's training needs it

    settings = {
        "objective": "binary", "num_leaves": LEAVES, "learning_rate": 0.08, "max_bin": 31, "feature_fraction": 0.3,
        "lambda_l2": 10, "min_data_in_leaf": 20, "num_threads": 1, "force_col_wise": True, "deterministic": True,
        "seed": 0, "verbose": -1, "use_missing": False,
    }  # fmt: skip
    booster = lightgbm.train(settings | parameters, lightgbm.Dataset(rows, right, weight=weights), rounds)
    return trees_from([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], names)


def trees_from(roots: list[dict[str, Any]], names: list[str]) -> Trees:
    """LightGBM's nested trees as the arrays that `Trees` evaluates."""
    distinct: dict[tuple[int, float], int] = {(0, 0.0): 0}
    tests = np.zeros((LEAVES - 1, len(roots)), np.int32)
    ruled_out = np.zeros((LEAVES - 1, len(roots)), np.uint16)
    leaves = np.zeros((len(roots), LEAVES), np.float32)

    def walk(node: dict[str, Any], tree: int, first_leaf: int) -> int:
        if "leaf_value" in node:
            leaves[tree, first_leaf] = node["leaf_value"]
            return first_leaf + 1
        middle = walk(node["left_child"], tree, first_leaf)
        split = node["split_index"]
        tests[split, tree] = distinct.setdefault((node["split_feature"], node["threshold"]), len(distinct))
        ruled_out[split, tree] = (1 << middle) - (1 << first_leaf)
        return walk(node["right_child"], tree, middle)

    for tree, root in enumerate(roots):
        walk(root, tree, 0)
    columns, thresholds = zip(*distinct, strict=True)
    return Trees(names, np.array(columns, np.int32), np.array(thresholds, np.float32), tests, ruled_out, leaves)

"""Fitting a CRF to chains and trees to rows."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite

from scrapy_webextract.core.features.columns import Column
from scrapy_webextract.core.features.prelabels import LABELS
from scrapy_webextract.core.model.crf import Crf, read_crfsuite
from scrapy_webextract.core.model.trees import LEAVES, Trees
from scrapy_webextract.training.alignment import UNKNOWN

Chain = tuple[list[list[str]], list[int]]  # the attributes and the label of each block

_BOOSTING = {
    "objective": "binary", "num_leaves": LEAVES, "learning_rate": 0.08, "max_bin": 31, "feature_fraction": 0.3,
    "lambda_l2": 10, "min_data_in_leaf": 20, "num_threads": 1, "force_col_wise": True, "deterministic": True,
    "seed": 0, "verbose": -1, "use_missing": False, "bin_construct_sample_cnt": 30_000,
}  # fmt: skip


def fit_crf(chains: Iterable[Chain], **parameters: float) -> Crf:
    """Blocks whose label is unknown are left out of their chain."""
    trainer = pycrfsuite.Trainer("lbfgs", {"feature.possible_transitions": True, **parameters}, verbose=False)
    for attributes, labels in chains:
        if known := [position for position, label in enumerate(labels) if label != UNKNOWN]:
            trainer.append([attributes[position] for position in known], [LABELS[labels[p]] for p in known])
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(file := Path(folder) / "weights"))
        return read_crfsuite(file.read_bytes())


def fit_trees(
    names: list[str],
    rows: Column,
    right: Column,
    weights: Column,
    subsets: list[Column],
    rounds: int,
    pages: Column | None = None,
    **settings: float,
) -> list[Trees]:
    """A set of trees for each subset of the rows. With each row's number in `pages`, those of a page are rivals."""
    import lightgbm  # only the shipped model's training needs it

    parameters = _BOOSTING | settings
    whole = lightgbm.Dataset(rows, right, weight=weights, params=parameters).construct()
    fitted = []
    for subset in subsets:
        loss = {} if pages is None else {"objective": _rivalry(pages[subset], right[subset], weights[subset])}
        booster = lightgbm.train(parameters | loss, whole.subset(subset.tolist()), rounds)
        fitted.append(trees_from([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], names))
    return fitted


def _rivalry(pages: Column, right: Column, weights: Column) -> Callable[[Column, object], tuple[Column, Column]]:
    """The slopes of the loss for `Trees.shares`: minus the log of the right rows' share, or of what all rows leave."""

    def slopes(scores: Column, _: object) -> tuple[Column, Column]:
        odds = np.exp(np.clip(scores, -25, 25))
        shares = odds / (1 + np.bincount(pages, odds)[pages])
        wanted = odds * right / np.maximum(np.bincount(pages, odds * right)[pages], 1e-30)
        return weights * (shares - wanted), weights * np.maximum(shares * (1 - shares), 1e-4)

    return slopes


def trees_from(roots: list[dict[str, Any]], names: list[str]) -> Trees:
    """LightGBM's nested trees as the arrays that `Trees` evaluates."""
    columns, thresholds, ruled_out = (np.zeros((LEAVES - 1, len(roots)), kind) for kind in ("i8", "f4", "u2"))
    leaves = np.zeros((len(roots), LEAVES), np.float32)

    def walk(node: dict[str, Any], tree: int, first_leaf: int) -> int:
        if "leaf_value" in node:
            leaves[tree, first_leaf] = node["leaf_value"]
            return first_leaf + 1
        middle = walk(node["left_child"], tree, first_leaf)
        split = node["split_index"]
        columns[split, tree], thresholds[split, tree] = node["split_feature"], node["threshold"]
        ruled_out[split, tree] = (1 << middle) - (1 << first_leaf)
        return walk(node["right_child"], tree, middle)

    for tree, root in enumerate(roots):
        walk(root, tree, 0)
    return Trees(names, columns, thresholds, ruled_out, leaves)

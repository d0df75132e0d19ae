"""Training the shipped model, stage by stage.

Each stage learns from what the earlier ones say about sites that they were not trained on. So there is a model
that leaves out each fold, beside the one that is shipped, and those give the out-of-fold figures too.
"""

import gc
import multiprocessing
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from scrapy_webextract.core.garbage import paused_collection
from scrapy_webextract.core.label.attributes import block_attributes
from scrapy_webextract.core.label.crf import Crf
from scrapy_webextract.core.label.evidence import Evidence
from scrapy_webextract.core.label.labelling import Labelling
from scrapy_webextract.core.label.lexicon import LEAST_SITES, Lexicon, Usage
from scrapy_webextract.core.label.model import Model, load_model
from scrapy_webextract.core.label.prelabels import AFTER, BEFORE, BETWEEN, BODY
from scrapy_webextract.core.label.trees import Trees, named_columns
from scrapy_webextract.core.label.wording import read_wording, topic_of, topic_passages
from scrapy_webextract.training.composing import COMPOSED
from scrapy_webextract.training.examples import is_paper
from scrapy_webextract.training.fitting import fit_crf, fit_trees
from scrapy_webextract.training.rows import TASKS, Rows
from scrapy_webextract.training.samples import Sample

Job = TypeVar("Job")
Result = TypeVar("Result")
FOLDS = range(5)
ALL = -1  # the model that leaves out no fold
_NOT_FOR_CRF = frozenset(("no-author", "no-date", "no-abstract", "unfilled"))
_work: Callable[[Any], Any]


def model_file(folder: Path, fold: int) -> Path:
    return folder / ("all-folds.model" if fold == ALL else f"without-fold-{fold}.model")


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], description: str) -> Iterator[Result]:
    """Forked workers inherit `work` with all that it refers to, so nothing large is pickled."""
    global _work
    _work = work
    gc.freeze()
    with multiprocessing.get_context("fork").Pool() as pool:
        yield from tqdm(pool.imap(_do, jobs, 1 + len(jobs) // 300), description, len(jobs), disable=None)


def _do(job: Any) -> Any:
    with paused_collection():
        return _work(job)


def train_crfs(samples: list[Sample], folder: Path) -> list[Sample]:
    """Start a model for each fold in the folder. Returns the samples, settled."""
    samples, lexicons = _settle(samples)

    def describe(number: int) -> tuple[list[str], list[int]]:
        sample = samples[number]
        # A page with no article would teach the chain to find none on an unusual page.
        if sample.expected["kind"] != "article" or not _NOT_FOR_CRF.isdisjoint(sample.changes):
            return [], []
        evidence = sample.evidence()
        attributes = block_attributes(evidence, read_wording(evidence, lexicons[sample.fold]))
        return ["\t".join(one) for one in attributes], sample.labels_of(evidence)

    sequences = []
    attributes_of: dict[tuple[str, int], set[str]] = defaultdict(set)
    described = in_parallel(describe, range(len(samples)), "Describing blocks")
    for sample, (lines, labels) in zip(samples, described, strict=True):
        attributes = [list(map(sys.intern, line.split("\t"))) for line in lines]
        sequences.append((attributes, labels))
        attributes_of[sample.site, sample.fold].update(*attributes)

    def fit(fold: int) -> None:
        sites = Counter(name for (_, own), names in attributes_of.items() if own != fold for name in names)
        common = {name for name, count in sites.items() if count >= LEAST_SITES}
        chosen = (
            ([[name for name in one if name in common] for one in attributes], labels)
            for sample, (attributes, labels) in zip(samples, sequences, strict=True)
            if sample.fold != fold
        )
        Model(Crf(fit_crf(chosen, "lbfgs", c2=3, max_iterations=70)), lexicons[fold]).save(model_file(folder, fold))

    list(in_parallel(fit, [ALL, *FOLDS], "Fitting CRFs"))
    return samples


def _settle(samples: list[Sample]) -> tuple[list[Sample], dict[int, Lexicon]]:
    def settle(number: int) -> tuple[Sample, Usage]:
        sample, evidence = samples[number].settled()
        return sample, Usage() if sample.changes or COMPOSED in sample.site else _usage(sample, evidence)

    settled = []
    usages: dict[tuple[str, int], Usage] = defaultdict(Usage)
    for sample, usage in in_parallel(settle, range(len(samples)), "Aligning labels"):
        settled.append(sample)
        usages[sample.site, sample.fold].merge(usage)
    return settled, {
        fold: Lexicon.count([one for (_, own), one in usages.items() if own != fold]) for fold in (ALL, *FOLDS)
    }


def _usage(sample: Sample, evidence: Evidence) -> Usage:
    usage, expected = Usage(), sample.expected
    usage.add(evidence.page, expected.get("author") or ())
    for clue, label in zip(evidence.clues, sample.labels_of(evidence), strict=True):
        if label in (BEFORE, BETWEEN, AFTER, BODY) and len(clue.block.text) > 20 > clue.block.link_length:
            usage.sides["wording"][label == BODY].update(clue.words[:30])
            usage.sides["naming"][label == BODY].update(clue.place.words, clue.place.outer_words)
    usage.sides["topic"][is_paper(expected)].update(topic_of(topic_passages(evidence.clues)))
    return usage


def train_trees(samples: list[Sample], folder: Path, names: Sequence[str]) -> None:
    """Add the trees of these tasks to every model in the folder."""
    models = {fold: load_model(str(model_file(folder, fold))) for fold in (ALL, *FOLDS)}

    def collect(number: int) -> dict[str, Rows]:
        sample = samples[number]
        evidence = sample.evidence()
        if not evidence.clues:
            return {}
        labelling = Labelling(evidence, models[sample.fold])
        return {name: rows for name in names if (rows := TASKS[name].rows(labelling, sample)) and rows.right}

    collected = list(in_parallel(collect, range(len(samples)), "Collecting rows"))
    tables = {
        name: _Table([(s, rows[name]) for s, rows in zip(samples, collected, strict=True) if name in rows])
        for name in names
    }
    jobs = [(name, fold) for name in names for fold in models]
    for (name, fold), trees in zip(
        jobs, in_parallel(lambda job: tables[job[0]].fit(*job), jobs, "Fitting trees"), strict=True
    ):
        models[fold].trees[name] = trees
    for fold, model in models.items():
        model.save(model_file(folder, fold))


class _Table:
    def __init__(self, parts: list[tuple[Sample, Rows]]) -> None:
        self.names = sorted({name for _, rows in parts for features in rows.features for name in features})
        column_of = {name: column for column, name in enumerate(self.names)}
        self.matrix = np.vstack(
            [np.hstack((named_columns(rows.features, column_of), rows.blocks)) for _, rows in parts]
        )
        self.right = np.concatenate([rows.right for _, rows in parts]).astype(np.float32)
        self.weights = np.concatenate([sample.weight * np.array(rows.weights) for sample, rows in parts]).astype(
            np.float32
        )
        self.folds = np.concatenate([[sample.fold] * len(rows.right) for sample, rows in parts])

    def fit(self, name: str, fold: int) -> Trees:
        chosen = self.folds != fold
        rows, right, weights, task = self.matrix[chosen], self.right[chosen], self.weights[chosen], TASKS[name]
        return fit_trees(self.names, rows, right, weights, task.rounds, **task.settings)

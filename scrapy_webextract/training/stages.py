"""Training the shipped model, stage by stage.

Each stage learns from what the earlier ones say about sites that they were not trained on. So there is a model
that leaves out each fold, beside the one that is shipped, and those give the out-of-fold figures too.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from scrapy_webextract.core.features.columns import Column
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.prelabels import LABELS, TITLE
from scrapy_webextract.core.features.spelling import Spelling
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.title import read_around_title
from scrapy_webextract.core.model.crf import Crf
from scrapy_webextract.core.model.files import Model
from scrapy_webextract.core.model.labelling import Labelling, Overview
from scrapy_webextract.core.model.trees import RIVALS, Trees, named_columns
from scrapy_webextract.core.options import Options
from scrapy_webextract.training.alignment import UNKNOWN
from scrapy_webextract.training.fitting import fit_crf, fit_trees
from scrapy_webextract.training.lexicon import LEAST_SITES, Usage, count_lexicon, thinned, usage_of
from scrapy_webextract.training.parallel import in_parallel
from scrapy_webextract.training.samples import Sample
from scrapy_webextract.training.spelling import Specimen, fit_spelling, specimens_of
from scrapy_webextract.training.tasks import SMOOTH, STAGES, Rows, Task

Result = TypeVar("Result")
FOLDS = range(5)
ALL = -1  # the model that leaves out no fold
_NOT_FOR_CRF = frozenset(("no-author", "no-date", "no-abstract", "unfilled"))
_RUN_ENDS = 6  # blocks
_STRIPPED_PAPER = 0.2  # its weight
_GENRE_ROUNDS = 150
_GENRE_ERRORS = 0.03  # the share of pages that the CRF is shown with the wrong genre
_MENDED_TITLES = 0.7  # the share of wrong first guesses
_Chain = tuple[list[str], list[int]]  # for each block its attributes, parted by tabs, and its label


def model_file(folder: Path, fold: int) -> Path:
    return folder / ("all-folds.model" if fold == ALL else f"without-fold-{fold}.model")


class Training:
    def __init__(self, samples: list[Sample]) -> None:
        self.samples = samples
        self.models: dict[int, Model] = {}

    def run(self) -> None:
        self.count_lexicons()
        self.fit_genre_and_crfs()
        for tasks in STAGES:
            self.fit_trees(tasks)

    def save(self, folder: Path) -> None:
        for fold, model in self.models.items():
            model.save(model_file(folder, fold))

    def count_lexicons(self) -> None:
        real = [sample for sample in self.samples if not (sample.changes or sample.is_composed or sample.is_rendered)]

        def count(number: int) -> tuple[Usage, list[Specimen]]:
            sample, evidence = real[number].settled()
            labels = sample.labels_of(evidence)
            return usage_of(evidence, labels, sample.expected), specimens_of(evidence, labels, sample.expected)

        usages: dict[tuple[str, int], Usage] = defaultdict(lambda: defaultdict(set))
        specimens: dict[tuple[str, int], set[Specimen]] = defaultdict(set)
        for sample, (usage, texts) in zip(real, in_parallel(count, range(len(real)), "Counting words"), strict=True):
            specimens[sample.site, sample.fold].update(texts)
            for way, words in usage.items():
                usages[sample.site, sample.fold][way] |= words

        def fit(fold: int) -> Column:
            texts = (text for (_, own), texts in specimens.items() if own != fold for text in texts)
            return fit_spelling(Counter(texts)).weights

        untrained = Crf([], np.zeros((0, len(LABELS))), np.zeros((len(LABELS), len(LABELS))))
        for fold, weights in zip((ALL, *FOLDS), in_parallel(fit, (ALL, *FOLDS), "Fitting spelling"), strict=True):
            lexicon = count_lexicon((usage for (_, own), usage in usages.items() if own != fold), Spelling(weights))
            self.models[fold] = Model(lexicon, untrained, {}, [])

    def fit_genre_and_crfs(self) -> None:
        def describe(sample: Sample, model: Model) -> tuple[Sample, dict[str, Rows], _Chain]:
            sample, evidence = sample.settled()
            if not evidence.seen:
                return sample, {}, ([], [])
            overview = Overview(evidence, model.lexicon)
            # What is left of a stripped paper would teach that any bare page may be one.
            weight = _STRIPPED_PAPER if sample.is_paper and _is_stripped(sample) else 1
            genres = [overview.genre]
            if (title := _corrected_title(sample, evidence, overview.headline.position)) >= 0:
                genres.append((overview := Overview(evidence, model.lexicon, title)).genre)
            count = len(genres)
            rows = Rows(genres, np.empty((count, 0), np.float32), [sample.is_paper] * count, [weight / count] * count)
            return sample, {"paper": rows}, _chain(sample, overview)

        described = [one for one in self._map(describe, "Aligning labels") if one[1]]
        self.samples = [sample for sample, _, _ in described]
        self._fit([rows for _, rows, _ in described], {"paper": Task(lambda *_: None, _GENRE_ROUNDS, SMOOTH)})
        self._fit_crfs([chain for _, _, chain in described])

    def _fit_crfs(self, chains: list[_Chain]) -> None:
        attributes_of: dict[tuple[str, int], set[str]] = defaultdict(set)
        for sample, (lines, _) in zip(self.samples, chains, strict=True):
            attributes_of[sample.site, sample.fold].update("\t".join(lines).split("\t"))

        def fit(fold: int) -> tuple[list[str], Any, Any]:
            sites = Counter(name for (_, own), names in attributes_of.items() if own != fold for name in names)
            is_common = {name for name, count in sites.items() if count >= LEAST_SITES}.__contains__
            chosen = (
                ([list(filter(is_common, line.split("\t"))) for line in lines], labels)
                for sample, (lines, labels) in zip(self.samples, chains, strict=True)
                if sample.fold != fold
            )
            crf = fit_crf(chosen, c2=4, max_iterations=60)
            return crf.names, crf.weights, crf.transitions

        for model, fitted in zip(
            self.models.values(), in_parallel(fit, list(self.models), "Fitting CRFs"), strict=True
        ):
            model.crf = Crf(*fitted)

    def fit_trees(self, tasks: Mapping[str, Task]) -> None:
        def rows(sample: Sample, model: Model) -> dict[str, Rows]:
            evidence = sample.evidence()
            if "title" in tasks:
                first = later = Reading(Labelling(evidence, model), Options())
                if (title := _corrected_title(sample, evidence, first.labelling.guessed_title)) >= 0:
                    later = Reading(Labelling(evidence, model, title), Options())
            else:
                first = later = read_around_title(evidence, model, Options())
            found = {name: task.rows(first if name == "title" else later, sample) for name, task in tasks.items()}
            return {name: one for name, one in found.items() if one}

        names = Labelling(self.samples[0].evidence(), self.models[ALL]).features.names
        for model in self.models.values():
            model.block_features = names
        self._fit(self._map(rows, "Collecting rows"), tasks)

    def _map(self, work: Callable[[Sample, Model], Result], description: str) -> list[Result]:
        """Each sample is read by the model that leaves out its fold."""
        for_composed = {
            fold: Model(thinned(model.lexicon), model.crf, model.trees, model.block_features)
            for fold, model in self.models.items()
        }

        def do(number: int) -> Result:
            sample = self.samples[number]
            return work(sample, (for_composed if sample.is_composed else self.models)[sample.fold])

        return list(in_parallel(do, range(len(self.samples)), description))

    def _fit(self, collected: list[dict[str, Rows]], tasks: Mapping[str, Task]) -> None:
        tables = {
            name: Table(
                [(sample, rows[name]) for sample, rows in zip(self.samples, collected, strict=True) if name in rows]
            )
            for name in tasks
        }

        def fit(name: str) -> list[tuple[Any, ...]]:
            fitted = tables[name].fit(list(self.models), tasks[name], name in RIVALS)
            return [(one.names, one.columns, one.thresholds, one.ruled_out, one.leaves) for one in fitted]

        largest_first = sorted(tables, key=lambda name: -tables[name].matrix.size * tasks[name].rounds)
        for name, fitted in zip(largest_first, in_parallel(fit, largest_first, "Fitting trees"), strict=True):
            for model, arrays in zip(self.models.values(), fitted, strict=True):
                model.trees[name] = Trees(*arrays)


def _corrected_title(sample: Sample, evidence: Evidence, guess: int) -> int:
    """Where the title is, if the guess is wrong and the title's trees would mend that; else -1."""
    labels = sample.labels_of(evidence)
    is_mended = TITLE in labels and labels[guess] != TITLE and random.Random(len(labels)).random() < _MENDED_TITLES
    return labels.index(TITLE) if is_mended else -1


def _is_stripped(sample: Sample) -> bool:
    return "freehand" in sample.site or not {"small", "hollow"}.isdisjoint(sample.changes)


def _chain(sample: Sample, overview: Overview) -> _Chain:
    # A page with no article would teach the chain to find none on an unusual page.
    if not (sample.is_article and _NOT_FOR_CRF.isdisjoint(sample.changes)):
        return [], []
    is_mistaken = random.Random(len(sample.labels)).random() < _GENRE_ERRORS
    attributes, labels = (
        overview.attributes(sample.is_paper != is_mistaken).spelt_out(),
        sample.labels_of(overview.evidence),
    )
    chain = _shortened([p for p in overview.headline.rank.argsort().tolist() if labels[p] != UNKNOWN], labels)
    return ["\t".join(attributes[position]) for position in chain], [labels[position] for position in chain]


def _shortened(chain: list[int], labels: list[int]) -> list[int]:
    """The middle of a long run of one label teaches little, and would take most of the time."""
    runs = (list(run) for _, run in groupby(chain, labels.__getitem__))
    return [p for run in runs for n, p in enumerate(run) if min(n, len(run) - n) < _RUN_ENDS or not n % 3]


class Table:
    """The rows of one task, from all pages."""

    def __init__(self, parts: list[tuple[Sample, Rows]]) -> None:
        self.names = sorted({name for _, rows in parts for features in rows.features for name in features})
        column_of = {name: column for column, name in enumerate(self.names)}
        self.matrix = np.vstack(
            [np.hstack((named_columns(rows.features, column_of), rows.blocks)) for _, rows in parts]
        )
        self.right = np.array([right for _, rows in parts for right in rows.right], np.float32)
        self.weights = np.array([sample.weight * one for sample, rows in parts for one in rows.weights], np.float32)
        self.folds = np.array([sample.fold for sample, rows in parts for _ in rows.right])
        self.pages = np.arange(len(parts)).repeat([len(rows.right) for _, rows in parts])

    def fit(self, left_out: list[int], task: Task, as_rivals: bool) -> list[Trees]:
        pages = self.pages if as_rivals else None
        subsets = [np.flatnonzero(self.folds != fold) for fold in left_out]
        return fit_trees(
            self.names, self.matrix, self.right, self.weights, subsets, task.rounds, pages, **task.settings
        )

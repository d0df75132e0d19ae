"""What each set of trees learns from one page."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from scrapy_webextract.core.fields.abstract import abstract_candidates
from scrapy_webextract.core.fields.authors import claimed_lists, list_candidates
from scrapy_webextract.core.fields.dates import date_candidates
from scrapy_webextract.core.fields.people import name_candidates
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.title import title_candidates
from scrapy_webextract.core.label.crf import Floats
from scrapy_webextract.core.label.labelling import Candidate, Labelling
from scrapy_webextract.core.label.prelabels import ABSTRACT, BODY
from scrapy_webextract.core.text.names import name_key
from scrapy_webextract.training.alignment import UNKNOWN
from scrapy_webextract.training.judging import is_named, is_right
from scrapy_webextract.training.samples import Sample

_SMOOTH = {"extra_trees": True, "learning_rate": 0.12, "feature_fraction": 0.4}  # splits at random thresholds
_EASY = 0.02  # the CRF is this close to the right answer
_MOST_ROWS = 60  # of one page, or long pages would drown the others


@dataclass
class Rows:
    features: list[dict[str, float]]
    blocks: Floats
    right: list[bool]
    weights: list[float]


class Task(NamedTuple):
    rows: Callable[[Labelling, Sample], Rows | None]
    rounds: int
    settings: Mapping[str, float] = {}


def _block_rows(label: int, labelling: Labelling, sample: Sample) -> Rows | None:
    if sample.expected.get("kind", "article") != "article":
        return None
    labels = sample.labels_of(labelling.evidence)
    known = [position for position in labelling.open_to(label).tolist() if labels[position] != UNKNOWN]
    chance = random.Random(len(known))
    positions, weights = [], []
    for position in known:
        is_easy = abs(labelling.marginals[position, label] - (labels[position] == label)) < _EASY
        share = min(1, _MOST_ROWS / len(known)) * (0.5 if is_easy else 1) ** 2
        if chance.random() < share:
            positions.append(position)
            # Long blocks count for more, as they do for a reader.
            weights.append(
                (4 if is_easy else 1) * min(max(len(labelling.clues[position].block.text) / 150, 0.15), 3) ** 0.6
            )
    return Rows([{}] * len(positions), labelling.matrix[positions], [labels[p] == label for p in positions], weights)


def _choice_rows(
    labelling: Labelling, candidates: list[Candidate[Any]], right: Callable[[Any], bool], weight: float = 1
) -> Rows | None:
    if not candidates:
        return None
    features = [{name: float(value) for name, value in one.features.items()} for one in candidates]
    return Rows(
        features, labelling.block_rows(candidates), [right(one.value) for one in candidates], [weight] * len(candidates)
    )


def _field_rows(
    name: str, find: Callable[[Labelling], list[Candidate[Any]]]
) -> Callable[[Labelling, Sample], Rows | None]:
    def rows(labelling: Labelling, sample: Sample) -> Rows | None:
        if name not in sample.expected or sample.expected.get("kind", "article") != "article":
            return None
        return _choice_rows(
            labelling, find(labelling), lambda value: is_right(name, getattr(value, "value", value), sample.expected)
        )

    return rows


def _abstract_rows(labelling: Labelling, sample: Sample) -> Rows | None:
    if "abstract" in sample.expected:
        return _field_rows("abstract", abstract_candidates)(labelling, sample)
    if labelling.evidence.is_scholarly:
        return None
    # Standfirsts are not labelled here, but the whole of a short report is none, and nor is a long opening.
    body = sample.expected.get("body") or ""
    labels = sample.labels_of(labelling.evidence)
    wrong = [
        one
        for one in abstract_candidates(labelling)
        if len(one.value) > min(0.5 * len(body), 600) and one.positions and labels[one.positions[-1]] == BODY
    ]
    return _choice_rows(labelling, wrong, lambda _: False, 0.5)


def _name_rows(labelling: Labelling, sample: Sample) -> Rows | None:
    if "author" not in sample.expected:
        return None
    authors = sample.expected["author"] or []
    keys = set(map(name_key, authors))
    candidates = name_candidates(labelling, claimed_lists(labelling))[: 3 * _MOST_ROWS]
    weight = min(1, 20 / (len(candidates) or 1)) ** 0.5
    return _choice_rows(
        labelling,
        candidates,
        lambda name: name_key(name) in keys or any(is_named(name, one) for one in authors[:100]),
        weight,
    )


def _lists(labelling: Labelling) -> list[Candidate[list[str]]]:
    reading = Reading(labelling)
    return list_candidates(labelling, reading.claimed_authors, reading.names)


def _article_rows(labelling: Labelling, sample: Sample) -> Rows | None:
    is_article = sample.expected["kind"] == "article"
    is_rare = not is_article and "hollow" not in sample.changes and "lang" in sample.example.expected
    return _choice_rows(labelling, [Reading(labelling).page], lambda _: is_article, 3 if is_rare else 1)


TASKS = {
    "body": Task(lambda labelling, sample: _block_rows(BODY, labelling, sample), 260),
    "abstract_block": Task(lambda labelling, sample: _block_rows(ABSTRACT, labelling, sample), 120),
    "title": Task(_field_rows("title", title_candidates), 180),
    "date": Task(_field_rows("date", date_candidates), 280, _SMOOTH),
    "name": Task(_name_rows, 300, _SMOOTH),
    "article": Task(_article_rows, 180),
    "author": Task(_field_rows("author", _lists), 180),
    "abstract": Task(_abstract_rows, 160),
}
# The tasks of a stage build on those of the stages before it.
STAGES = (("body", "abstract_block", "title", "date", "name"), ("author", "abstract", "article"))

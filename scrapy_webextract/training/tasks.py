"""What each set of trees learns from one page."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.columns import Column, Features
from scrapy_webextract.core.features.prelabels import ABSTRACT, BODY
from scrapy_webextract.core.fields.abstract.candidates import abstract_candidates
from scrapy_webextract.core.fields.authors.lists import list_candidates
from scrapy_webextract.core.fields.authors.names import name_candidates
from scrapy_webextract.core.fields.body.choice import full_texts
from scrapy_webextract.core.fields.citation.journal import journal_candidates, read_journal
from scrapy_webextract.core.fields.citation.numbers import claimed_numbers, number_candidates, read_numbers
from scrapy_webextract.core.fields.citation.votes import stated
from scrapy_webextract.core.fields.date import date_candidates
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.status.whole_page import page_candidates
from scrapy_webextract.core.fields.title import title_candidates
from scrapy_webextract.core.fields.work_type import type_candidates
from scrapy_webextract.core.text.names import name_key
from scrapy_webextract.training.alignment import UNKNOWN
from scrapy_webextract.training.judging import is_named, is_right
from scrapy_webextract.training.samples import Sample

SMOOTH = {"extra_trees": True, "learning_rate": 0.1, "feature_fraction": 0.4}  # splits at random thresholds
_EASY = 0.02  # the CRF is this close to the right answer
_MOST_ROWS = 50  # of one page, or long pages would drown the others


@dataclass
class Rows:
    features: list[Features]
    blocks: Column
    right: list[bool]
    weights: list[float]


class Task(NamedTuple):
    rows: Callable[[Reading, Sample], Rows | None]
    rounds: int
    settings: Mapping[str, float] = {}


def _block_rows(label: int, reading: Reading, sample: Sample) -> Rows | None:
    if not sample.is_article:
        return None
    labelling, labels = reading.labelling, sample.labels_of(reading.evidence)
    known = [position for position in labelling.open_to(label).tolist() if labels[position] != UNKNOWN]
    chance = random.Random(len(known))
    positions, weights = [], []
    for position in known:
        is_easy = abs(labelling.marginals[position, label] - (labels[position] == label)) < _EASY
        rarity = 5 if is_easy else 1
        if chance.random() < min(1, _MOST_ROWS / len(known)) / rarity:
            positions.append(position)
            # Long blocks count for more, as they do for a reader.
            weights.append(rarity * min(max(reading.seen[position].length / 150, 0.15), 3) ** 0.6)
    right = [labels[position] == label for position in positions]
    return Rows([{}] * len(positions), labelling.features.rows[positions], right, weights)


def _rows(reading: Reading, candidates: list[Candidate[Any]], right: Callable[[Any], bool], weight: float = 1) -> Rows:
    features, judged = [one.features for one in candidates], [right(one.value) for one in candidates]
    return Rows(features, reading.block_rows(candidates), judged, [weight] * len(candidates))


def _field_rows(
    name: str, propose: Callable[[Reading], list[Candidate[Any]]], reading: Reading, sample: Sample
) -> Rows | None:
    if name not in sample.expected or not sample.is_article:
        return None
    return _rows(
        reading, propose(reading), lambda value: is_right(name, getattr(value, "value", value), sample.expected)
    )


def _abstract_rows(reading: Reading, sample: Sample) -> Rows | None:
    if "abstract" in sample.expected or reading.is_paper:
        return _field_rows("abstract", abstract_candidates, reading, sample)
    # Standfirsts are not labelled here, but the whole of a short report is none, and nor is a long opening.
    longest, labels = min(0.5 * len(sample.expected.get("body") or ""), 600), sample.labels_of(reading.evidence)
    shown = [one for one in abstract_candidates(reading) if one.positions]
    wrong = [one for one in shown if len(one.value) > longest and labels[one.positions[-1]] == BODY]
    return _rows(reading, wrong, lambda _: False, 0.5)


def _name_rows(reading: Reading, sample: Sample) -> Rows | None:
    if "author" not in sample.expected:
        return None
    authors = sample.expected["author"] or []
    keys = set(map(name_key, authors))
    candidates = name_candidates(reading)[: 2 * _MOST_ROWS]

    def is_author(name: str) -> bool:
        return name_key(name) in keys or any(is_named(name, one) for one in authors[:100])

    return _rows(reading, candidates, is_author, min(1, 20 / (len(candidates) or 1)) ** 0.5)


def _journal_rows(reading: Reading, sample: Sample) -> Rows | None:
    is_claimed = any(map(reading.evidence.metadata.claims, ("journal", "book", "meeting")))
    return None if is_claimed or not sample.is_paper else _field_rows("journal", journal_candidates, reading, sample)


def _number_rows(reading: Reading, sample: Sample) -> Rows | None:
    unclaimed = sample.expected.keys() & {"volume", "issue", "pages"} - claimed_numbers(reading).keys()
    if not (unclaimed and sample.is_paper):
        return None
    candidates = [one for one in number_candidates(reading) if one.value[0] in unclaimed]
    return _rows(reading, candidates, lambda number: is_right(number[0], number[1], sample.expected))


def _type_rows(reading: Reading, sample: Sample) -> Rows | None:
    if not (sample.is_paper and sample.is_article and "work_type" in sample.expected):
        return None
    read_journal(reading, article := Article())
    read_numbers(reading, article)
    candidates = type_candidates(reading, article, stated(reading))
    return _rows(reading, candidates, lambda kind: kind == sample.expected["work_type"])


def _full_text_rows(reading: Reading, sample: Sample) -> Rows | None:
    if not (reading.is_paper and sample.is_article and "body" in sample.expected):
        return None
    return _rows(reading, full_texts(reading), lambda _: bool(sample.expected["body"]))


def _article_rows(reading: Reading, sample: Sample) -> Rows | None:
    is_scarce = not sample.is_article and sample.is_paper and not sample.is_composed and "hollow" not in sample.changes
    return _rows(reading, page_candidates(reading), lambda _: sample.is_article, 3 if is_scarce else 1)


# The tasks of a stage build on those of the stage before it.
STAGES = (
    {
        "body": Task(partial(_block_rows, BODY), 170, {"learning_rate": 0.12}),
        "abstract block": Task(partial(_block_rows, ABSTRACT), 120),
        "title": Task(partial(_field_rows, "title", title_candidates), 400, SMOOTH),
        "date": Task(partial(_field_rows, "date", date_candidates), 380, SMOOTH),
        "name": Task(_name_rows, 380, SMOOTH),
        "journal": Task(_journal_rows, 300, SMOOTH),
        "number": Task(_number_rows, 220, SMOOTH),
    },
    {
        "author": Task(partial(_field_rows, "author", list_candidates), 380, SMOOTH),
        "abstract": Task(_abstract_rows, 400, SMOOTH),
        "article": Task(_article_rows, 300, SMOOTH),
        "type": Task(_type_rows, 150, SMOOTH),
        "full text": Task(_full_text_rows, 110, SMOOTH),
    },
)

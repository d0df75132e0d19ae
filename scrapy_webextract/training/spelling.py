"""Fitting the weights of letter runs: for each kind of text, a logistic regression against its likely rivals."""

import random
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import numpy as np

from scrapy_webextract.core.features.columns import Column
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.observations import SHORT
from scrapy_webextract.core.features.prelabels import ABSTRACT, AFTER, BEFORE, BETWEEN, BODY, BYLINE, DATE, TITLE
from scrapy_webextract.core.features.spelling import BUCKETS, KINDS, OPENING, STEP, Spelling, letter_runs, scales
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.bylines import split_names
from scrapy_webextract.core.text.names import is_group, name_parts, usual_form
from scrapy_webextract.training.alignment import UNKNOWN
from scrapy_webextract.training.examples import Expected

Specimen = tuple[str, bool, str]  # a kind, whether the text is of it, and the text

_FURNITURE = (BEFORE, BETWEEN, AFTER)
_MOST = 8  # texts for and against a kind, from one page
_NEAR = 8  # blocks on either side of the title
_LINE = 100  # characters
_LISTED_PEOPLE = 400  # of each locale
_LOOSENESS = 5.0  # the inverse of the regularisation


def specimens_of(evidence: Evidence, labels: list[int], expected: Expected) -> list[Specimen]:
    chance = random.Random(len(labels))
    return [
        (kind, is_so, text[:OPENING])
        for kind, is_so, texts in _all_specimens(evidence, labels, expected)
        for text in chance.sample(texts, min(len(texts), _MOST))
    ]


def _all_specimens(evidence: Evidence, labels: list[int], expected: Expected) -> Iterator[tuple[str, bool, list[str]]]:
    seen, texts = evidence.seen, [one.block.text for one in evidence.seen]
    headings = [one.block.text for one in seen if one.block.node.tag == "h1"][:2]
    yield "listing", expected["kind"] != "article", [text for text in (*headings, evidence.page.title) if text]
    if TITLE not in labels:
        return
    at, is_paper = labels.index(TITLE), expected["paper"]
    furniture = [p for p, label in enumerate(labels) if label in _FURNITURE]
    near = [p for p, label in enumerate(labels) if abs(p - at) <= _NEAR and label != UNKNOWN]
    unlinked = [p for p in furniture if not seen[p].block.link_length]
    lines = [p for p in unlinked if seen[p].length < _LINE and (p < at or seen[p].is_heading())]
    long = [p for p, label in enumerate(labels) if seen[p].length > _LINE and label != UNKNOWN]

    def labelled(label: int) -> list[str]:
        return [text for text, own in zip(texts, labels, strict=True) if own == label]

    yield "title", True, [seen[at].value]
    rivals = [texts[p] for p in sorted({*near, *lines}) if labels[p] not in (TITLE, ABSTRACT, BODY)]
    yield "title", False, _without(seen[at].value, rivals)
    yield "byline", True, labelled(BYLINE)
    yield "byline", False, [texts[p] for p in near if labels[p] != BYLINE and seen[p].length < SHORT]
    yield "byline", False, [texts[p] for p in lines[::3]]
    yield "date", True, labelled(DATE)
    yield "date", False, [texts[p] for p in furniture if seen[p].has_date]
    yield "body", True, labelled(BODY)[::2]
    yield "body", False, [texts[p] for p in unlinked if p > at and seen[p].length > _LINE // 4]
    if is_paper:
        yield "abstract", True, labelled(ABSTRACT)
        yield "abstract", False, [texts[p] for p in long if labels[p] != ABSTRACT][:_MOST]
    if journal := expected.get("journal"):
        yield "journal", True, [journal]
        yield "journal", False, _without(journal, [texts[p] for p in near if seen[p].length < _LINE])
    if authors := expected.get("author"):
        yield "name", True, [usual_form(name) for name in authors if not is_group(name)]
        words = {word for name in authors for word in name_parts(name) if len(word) > 1}
        pieces = [one.text for p in near for one in split_names(texts[p][:_LINE], evidence.dates, evidence.language)]
        yield "name", False, [piece for piece in pieces if words.isdisjoint(name_parts(piece))]


def _without(right: str, texts: list[str]) -> list[str]:
    """Those that are neither a part of the right text nor hold it."""
    key = squeezed(right)
    return [text for text in texts if key[:20] not in (own := squeezed(text)) and own not in key]


def fit_spelling(sites_of: Mapping[Specimen, int]) -> Spelling:
    """Takes the number of sites that have each specimen."""
    counts = dict.fromkeys([("name", True, name) for name in listed_people()], 0.3) | dict(sites_of)
    weights = np.zeros((BUCKETS, len(KINDS)))
    for column, kind in enumerate(KINDS):
        own = sorted(specimen for specimen in counts if specimen[0] == kind)
        if len({is_so for _, is_so, _ in own}) == 2:
            weights[:, column] = _regression(own, np.sqrt([counts[specimen] for specimen in own]))
    return Spelling(np.clip(np.round(weights / STEP), -127, 127).astype(np.int8))


def _regression(specimens: list[Specimen], weights: Column) -> Column:
    from scipy.sparse import csr_matrix  # only the shipped model's training needs these
    from sklearn.linear_model import LogisticRegression

    buckets, ranges = letter_runs([text for _, _, text in specimens])
    places = np.concatenate([np.arange(start, end) for start, end in ranges])
    runs = (ranges[:, 1] - ranges[:, 0]) * len(buckets)
    matrix = csr_matrix((scales(ranges).repeat(runs), buckets[:, places].T.ravel(), [0, *runs.cumsum()]))
    matrix.resize(len(specimens), BUCKETS)
    matrix.sum_duplicates()
    regression = LogisticRegression(solver="newton-cg", fit_intercept=False, class_weight="balanced")
    regression.fit(matrix, [is_so for _, is_so, _ in specimens], _LOOSENESS * weights)
    fitted: Column = regression.coef_[0]
    return fitted


@cache
def listed_people() -> list[str]:
    """Whole names that Faker makes up, in all its locales."""
    people, names = import_module("faker.providers.person"), []
    for locale in iter_modules(people.__path__):
        with warnings.catch_warnings(action="ignore"):  # some locales are deprecated
            maker = import_module("faker").Faker(locale.name, providers=[people.__name__])
        maker.seed_instance(0)
        is_one_piece = locale.name.startswith(("zh", "ja", "ko"))
        names += [
            maker.name() if is_one_piece else f"{maker.first_name()} {maker.last_name()}" for _ in range(_LISTED_PEOPLE)
        ]
    return names

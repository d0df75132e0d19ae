"""Fields from the blocks, names and dates that a user's lesson picks."""

from dataclasses import dataclass
from typing import Generic

from scrapy_webextract.core.fields.abstract import abstract_text
from scrapy_webextract.core.fields.byline_markup import Byline
from scrapy_webextract.core.fields.dates import Mention
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.title import title_text
from scrapy_webextract.core.label.clues import SHORT
from scrapy_webextract.core.label.labelling import Candidate, Value
from scrapy_webextract.core.label.lessons import lesson_attributes, place_of
from scrapy_webextract.core.label.model import Lesson
from scrapy_webextract.core.label.prelabels import ABSTRACT, ANY_LABEL, BEFORE, BODY, BYLINE, DATE, TITLE
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.bylines import split_names

_SOURCE = "page (taught)"
_LEAST_DATE = 0.25
_LEAST_NAME = 0.03  # of the probability that the shipped model gives the byline's likeliest name
_LEVELS = (0.02, 0.2, 0.5, 0.8)
_CONTEXT = 40  # characters


@dataclass
class Part(Generic[Value]):
    """A name or date. One block may hold several, so the lesson's CRF also judges each as a chain of its own."""

    value: Value
    positions: list[int]
    attributes: list[str]

    def probability(self, lesson: Lesson, label: int) -> float:
        return float(lesson.crf.marginals([self.attributes], [1 << label | 1 << BEFORE])[0, label])


def apply_lesson(reading: Reading, lesson: Lesson) -> None:
    """Replace the shipped model's choices for the fields that the lesson is about."""
    labelling = reading.labelling
    clues = labelling.clues
    marginals = lesson.crf.marginals(lesson_attributes(labelling), [ANY_LABEL] * len(clues))
    labels = marginals.argmax(axis=1).tolist()
    title, byline, abstract = (
        [p for p, one in enumerate(labels) if one == label] for label in (TITLE, BYLINE, ABSTRACT)
    )

    def chosen(value: Value, positions: list[int]) -> list[Candidate[Value]]:
        return _chosen(value, positions, float(marginals[positions].max(axis=1).mean())) if value else []

    if "status" in lesson.fields:
        reading.taught_as_article = bool(title)
    if "title" in lesson.fields:
        best = sorted(title, key=lambda position: -marginals[position, TITLE])[:1]
        reading.titles = chosen(title_text(clues[best[0]].block) if best else "", best)
    if "author" in lesson.fields:
        reading.authors = chosen(_authors(reading, lesson, byline), byline)
    if "date" in lesson.fields:
        scored = [(part.probability(lesson, DATE), part) for part in date_parts(reading)]
        probability, date = max(scored, key=lambda one: one[0], default=(0.0, None))
        is_found = probability > _LEAST_DATE
        reading.dates = _chosen(Mention(date.value), date.positions, probability) if date and is_found else []
    if "abstract" in lesson.fields:
        reading.abstracts = chosen(abstract_text([clues[position] for position in abstract]), abstract)
    if "body" in lesson.fields:
        labelling.body = marginals[:, BODY]
        reading.is_paper = False


def name_parts(reading: Reading, byline: list[int]) -> list[Part[str]]:
    evidence, parts = reading.labelling.evidence, []
    known = {(name.value, name.positions[0]): name.probability for name in reading.names}
    for position in byline:
        block = evidence.clues[position].block
        text = Byline(block).text
        for name in split_names(text, evidence.dates, evidence.language):
            facts = [f"text={name.text}", f"label={name.label}", f"trailer={name.trailer}", f"whole={name.whole}"]
            facts += [f"place={place_of(block)}", *_words_around(text, name.start, name.end)]
            facts += [f"known>{level}" for level in _LEVELS if known.get((name.text, position), 0) > level]
            parts.append(Part(name.text, [position], [f"name-{fact}" for fact in facts]))
    return parts


def date_parts(reading: Reading) -> list[Part[str]]:
    evidence = reading.labelling.evidence
    parts = [
        Part(one.value.value, [], ["date-any", f"date-source={one.source}:{one.value.kind}"])
        for one in reading.dates
        if not one.positions
    ]
    for position, clue in enumerate(evidence.clues):
        text, place = clue.block.text, place_of(clue.block)
        dates = list(evidence.dates.find(text)) if clue.has_date and len(text) <= SHORT else []
        heading = evidence.clues[position - 1].words[:2] if position else []
        for number, found in enumerate(dates):
            facts = ["any", f"place={place}", f"number={number}:{place}", f"left={len(dates) - number}:{place}"]
            facts += [f"length={len(found.value)}", f"heading={heading}", *_words_around(text, found.start, found.end)]
            # Where day and month could change places, the lesson is about the order in which they are written.
            for value in filter(None, (found.value, found.swapped)):
                order = [f"day-first={_is_day_first(value, text[found.start : found.end])}"] * bool(found.swapped)
                parts.append(Part(value, [position], [f"date-{fact}" for fact in (*facts, *order)]))
    return parts


def _is_day_first(value: str, written: str) -> bool:
    return tokens(written)[0].lstrip("0") == value[8:].lstrip("0")


def _words_around(text: str, start: int, end: int) -> list[str]:
    before, after = (
        ["0" if word.isdecimal() else word for word in tokens(part)]
        for part in (text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT])
    )
    return [f"before={before[-1:]}", f"two-before={before[-2:]}", f"after={after[:1]}"]


def _authors(reading: Reading, lesson: Lesson, byline: list[int]) -> list[str]:
    names = [part.value for part in name_parts(reading, byline) if part.probability(lesson, BYLINE) > 0.5]
    # Five pages do not show all that a byline may hold, and the shipped model knows a name from an institute.
    known = {name.value: name.probability for name in reading.names if name.value in names}
    least = _LEAST_NAME * max(known.values(), default=0)
    return [name for name in dict.fromkeys(names) if known.get(name, 1) >= least]


def _chosen(value: Value, positions: list[int], probability: float) -> list[Candidate[Value]]:
    return [Candidate(value, _SOURCE, {"marginal": 1}, positions, probability)]
